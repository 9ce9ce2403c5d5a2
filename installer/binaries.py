"""What a compiled library asks of the others, as objdump reports it."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path

from installer.tools import run


def headers(*files: Path) -> str:
    return run("objdump", "--private-headers", *files)


def needed(report: str) -> set[str]:
    """The names of the linked libraries, in lower case, of a Linux or a Windows file."""
    return {name.lower() for name in re.findall(r"(?:NEEDED|DLL Name:)\s+(\S+)", report)}


def newest_version(report: str, library: str) -> str:
    """The highest symbol version that is asked of GLIBC or GLIBCXX, such as "2.28"."""
    versions: list[str] = re.findall(rf"\b{library}_(\d[\d.]*)", report)
    return max(versions, key=lambda version: [int(part) for part in version.split(".")])


def with_dependencies(
    roots: Iterable[Path], offered: Iterable[Path], read: Callable[[Path], str] = headers
) -> set[Path]:
    """The roots, and those of the offered files that they link to, directly or not."""
    by_name = {path.name.lower(): path for path in offered}
    found: set[Path] = set()
    waiting = list(roots)
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += [by_name[name] for name in needed(read(path)) & by_name.keys()]
    return found
