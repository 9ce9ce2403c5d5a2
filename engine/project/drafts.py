"""Drafts: where work is kept until the user gives it a name, and when its own file fails."""

import secrets
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from engine.project.naming import SUFFIX

_LONGEST_NAME = 50


@dataclass(frozen=True)
class Drafts:
    folder: Path

    def __contains__(self, path: Path) -> bool:
        return path.parent == self.folder

    def newest_first(self) -> list[Path]:
        return sorted(self.folder.glob(f"*{SUFFIX}"), key=lambda path: -path.stat().st_mtime)

    def new(self, project_name: str) -> Path:
        """A path for a draft of the project of this name, which is "" if it has never had one."""
        # If the folder cannot be made, the first save says why.
        with suppress(OSError):
            self.folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        return self.folder / f"{secrets.token_hex(6)} {project_name[:_LONGEST_NAME]}{SUFFIX}"

    def project_name(self, draft: Path) -> str:
        return draft.stem.partition(" ")[2]
