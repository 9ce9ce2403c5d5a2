"""The proof of a plain Python installation, away from the checkout."""

import os
import sys
from pathlib import Path

from engine.project.naming import SUFFIX
from installer.proof.commands import use_commands
from installer.proof.job import Copy, check, reopened, use_window
from installer.tools import NAME, ROOT, build_wheel, require, run


def prove_wheel(work: Path) -> None:
    _prove(str(build_wheel(work / "wheel")), work)


def prove_git(work: Path) -> None:
    """Of the last commit."""
    require("git")
    _prove(f"git+{ROOT.as_uri()}", work)


def _prove(requirement: str, work: Path) -> None:
    """Its libraries are the newest that fit, as a user gets them, and not those of uv.lock."""
    env = os.environ | {
        "UV_TOOL_DIR": str(work / "tools"),
        "UV_TOOL_BIN_DIR": str(work / "bin"),
        "PRECISE_SUPERVISION_HOME": str(work / "home"),
        "QT_QPA_PLATFORM": "offscreen",
    }
    env.pop("PYTHONPATH", None)
    run("uv", "tool", "install", "--python", sys.executable, requirement, env=env, cwd=work)
    (site,) = (work / "tools" / NAME).glob("lib/*/site-packages")
    check(not any((site / name).exists() for name in ("tests", "installer")), "it installs alone")
    command = [work / "bin" / NAME]
    copy, project = Copy(site, command, command, command, env), work / f"project{SUFFIX}"
    plan = use_window(copy, work, project)
    use_commands(copy, work, project)
    with reopened(copy, work, project, plan):
        pass
