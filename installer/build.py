"""Build an offline installer: `uv run installer/build.py windows --out DIR`, or `linux`."""

import shutil
import sys
from argparse import ArgumentParser
from pathlib import Path
from tempfile import TemporaryDirectory

from installer.linux import archive
from installer.runtime import assemble
from installer.target import target
from installer.tools import Failure, exit_on_failure, require, say
from installer.windows import program

_LIMIT_MIB = 200
_PACKERS = {"windows": program, "linux": archive}


def build(system: str, out: Path) -> None:
    if sys.platform != "linux":
        raise Failure("Both installers are built on Linux.")
    packer = _PACKERS[system]
    require("uv", "micromamba", "objdump", *packer.TOOLS)
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Failure(f"{out} cannot be made: {error.strerror}.") from error
    with TemporaryDirectory(prefix="build-") as name:
        scratch = Path(name)
        tree = scratch / "tree"
        assemble(target(system), tree, scratch)
        say("Packing")
        packed = packer.pack(tree, scratch)
        size = packed.stat().st_size / 2**20
        if size > _LIMIT_MIB:
            raise Failure(f"{packed.name} is {size:.0f} MiB, over the limit of {_LIMIT_MIB}.")
        shutil.move(packed, out / packed.name)
    say(f"Built {size:.1f} MiB")
    print(out / packed.name)


def main() -> None:
    parser = ArgumentParser(description="Build an offline installer from uv.lock.")
    parser.add_argument("system", choices=_PACKERS)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="where to put it")
    args = parser.parse_args()
    build(args.system, args.out)


if __name__ == "__main__":
    exit_on_failure(main)
