"""Finding and running the programs that a build or a proof needs."""

import shutil
import subprocess
import sys
import time
import tomllib
from collections.abc import Callable, Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))
NAME: str = PROJECT["project"]["name"]
VERSION: str = PROJECT["project"]["version"]

_SOURCES = {
    "git": "the git package",
    "makensis": "the nsis package",
    "micromamba": "the mamba project",
    "objdump": "the binutils package",
    "strip": "the binutils package",
    "uv": "the uv project",
    "wine": "the wine and wine64 packages",
    "wineserver": "the wine and wine64 packages",
    "Xvfb": "the xvfb package",
}
_STARTED = time.monotonic()


class Failure(Exception):
    """Why the build or the proof cannot go on, in words for the person who ran it."""


def require(*tools: str) -> None:
    missing = [tool for tool in tools if not shutil.which(tool)]
    if missing:
        raise Failure(
            "\n".join(f"{tool} is not on PATH. It comes with {_SOURCES[tool]}." for tool in missing)
        )


def run(
    *command: str | Path,
    env: Mapping[str, str] | None = None,
    cwd: Path = ROOT,
    status: int = 0,
) -> str:
    """Returns the standard output. Any exit status but the one expected is a Failure."""
    done = subprocess.run(
        command, env=env, cwd=cwd, capture_output=True, encoding="utf-8", errors="replace"
    )
    if done.returncode != status:
        said = (done.stdout + done.stderr)[-4000:]
        line = " ".join(map(str, command[:8]))
        raise Failure(f"{line} ended with status {done.returncode}, not {status}.\n{said}")
    return done.stdout


def conda(prefix: Path, platform: str, *arguments: str) -> Path:
    """Unpack packages of conda-forge into a new folder."""
    channel = ("--override-channels", "--channel", "conda-forge", "--platform", platform)
    run("micromamba", "create", "--yes", "--no-pyc", "--prefix", prefix, *channel, *arguments)
    return prefix


def build_wheel(folder: Path) -> Path:
    run("uv", "build", "--wheel", "--out-dir", folder)
    return next(folder.glob("*.whl"))


def say(text: str) -> None:
    print(f"{time.monotonic() - _STARTED:4.0f} s  {text}", file=sys.stderr, flush=True)


def exit_on_failure(work: Callable[[], None]) -> None:
    try:
        work()
    except Failure as failure:
        sys.exit(str(failure))
