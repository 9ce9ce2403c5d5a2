"""A private Python with the locked wheels and the product in it."""

import compileall
import sys
from pathlib import Path
from py_compile import PycInvalidationMode

from installer.licences import collect_licences
from installer.pruning import prune_babel, prune_qt, remove
from installer.target import Platform
from installer.tools import NAME, PROJECT, Failure, build_wheel, conda, run, say

PYTHON = "3.12"


def assemble(target: Platform, tree: Path, scratch: Path) -> Path:
    """Fill `tree` with the folders `runtime` and `licences`, and return the first."""
    if not sys.version.startswith(f"{PYTHON}."):
        raise Failure(f"Run the build on Python {PYTHON}, whose byte code the installer carries.")
    runtime = tree / "runtime"
    say("Unpacking Python")
    # OpenSSL looks for its settings under the prefix, so that must not be a folder open to all.
    prefix = f"--relocate-prefix=/opt/{NAME}"
    conda(runtime, target.conda_platform, "--no-deps", prefix, *target.packages)
    say("Adding the locked wheels and the product")
    _add_wheels(target, target.site(runtime), scratch)
    say("Pruning, and collecting the licences")
    prune_qt(target, target.site(runtime))
    prune_babel(target.site(runtime))
    # micromamba adds pip to every Python, asked or not.
    remove(runtime, [*target.unused, "conda-meta/pip-*"])
    collect_licences(runtime, target.site(runtime), tree / "licences")
    remove(runtime, ["conda-meta"])
    say("Byte-compiling")
    # Unchecked, because installing or copying changes the times of the sources.
    if not compileall.compile_dir(
        runtime / target.library,
        quiet=1,
        workers=0,
        stripdir=str(tree),
        invalidation_mode=PycInvalidationMode.UNCHECKED_HASH,
    ):
        raise Failure("A module could not be compiled.")
    return runtime


def _add_wheels(target: Platform, site: Path, scratch: Path) -> None:
    locked = scratch / "requirements.txt"
    group = f"{target.name}-archive"
    groups = ["--group", group] if group in PROJECT["dependency-groups"] else []
    export = ("uv", "export", "--locked", "--no-default-groups", "--no-emit-project")
    locked.write_text(run(*export, *groups), encoding="utf-8")
    install = (
        *("uv", "pip", "install", "--no-deps", "--no-compile-bytecode", "--only-binary", ":all:"),
        *("--python-version", PYTHON, "--python-platform", target.wheel_platform),
        *("--target", str(site)),
    )
    run(*install, "--require-hashes", "--requirements", locked)
    run(*install, build_wheel(scratch / "wheel"))
