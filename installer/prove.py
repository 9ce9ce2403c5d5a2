"""Install a build as a user would and do the main job in it: `uv run installer/prove.py --help`."""

import shutil
from argparse import ArgumentParser
from pathlib import Path
from tempfile import mkdtemp

from installer.linux import archive
from installer.proof import linux, source, windows
from installer.tools import Failure, exit_on_failure, require, say
from installer.windows import program

_BUILT = {"windows": (program.FILE_NAME, windows.prove), "linux": (archive.FILE_NAME, linux.prove)}
_FROM_SOURCE = {"wheel": source.prove_wheel, "git": source.prove_git}


def main() -> None:
    parser = ArgumentParser(description="Install a build, and do the main job in it.")
    parser.add_argument("kind", choices=[*_BUILT, *_FROM_SOURCE])
    parser.add_argument("folder", nargs="?", type=Path, metavar="DIR", help="the build's --out")
    parser.add_argument("--keep", action="store_true", help="keep the screenshots and exports")
    args = parser.parse_args()
    if args.kind in _BUILT:
        name, prove = _BUILT[args.kind]
        if not args.folder or not (args.folder / name).is_file():
            parser.error(f"name the folder that holds {name}")
    work = Path(mkdtemp(prefix="proof-")).resolve()
    try:
        if args.kind in _BUILT:
            prove((args.folder / name).resolve(), work)
        else:
            require("uv")
            _FROM_SOURCE[args.kind](work)
    except Failure as failure:
        raise Failure(f"{failure}\nThe proof's files are in {work}") from failure
    if args.keep:
        say(f"Proved. The files are in {work}")
    else:
        shutil.rmtree(work)
        say("Proved")


if __name__ == "__main__":
    exit_on_failure(main)
