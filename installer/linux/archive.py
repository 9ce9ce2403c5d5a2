"""Packing the runtime, its launcher and its install scripts into a relocatable archive."""

import shutil
import tarfile
from pathlib import Path

from installer.binaries import headers, newest_version
from installer.icon import icon
from installer.pruning import files_in, remove
from installer.target import target
from installer.tools import NAME, VERSION, run, say

TOOLS = ("strip",)
FOLDER_NAME = f"{NAME}-{VERSION}"
FILE_NAME = f"{FOLDER_NAME}-linux-x86_64.tar.gz"
_HERE = Path(__file__).parent
_SCRIPTS = {
    f"bin/{NAME}": ("/..", "-m supervisor_app"),
    "install.sh": ("", '"$root/share/setup.py" install'),
    "uninstall.sh": ("", '"$root/share/setup.py" uninstall'),
}


def pack(tree: Path, scratch: Path) -> Path:
    _arrange(tree / "runtime", scratch)
    report = headers(*filter(_is_binary, files_in(tree)))
    glibc = newest_version(report, "GLIBC")
    say(f"It needs glibc {glibc} and GLIBCXX {newest_version(report, 'GLIBCXX')}")

    (tree / "bin").mkdir()
    launcher = (_HERE / "launcher.sh").read_text(encoding="utf-8").replace("@GLIBC@", glibc)
    for name, (root, program) in _SCRIPTS.items():
        script = launcher.replace("@ROOT@", root).replace("@PROGRAM@", program)
        (tree / name).write_text(script, encoding="utf-8")
        (tree / name).chmod(0o755)
    shutil.copytree(_HERE / "share", tree / "share", ignore=shutil.ignore_patterns("__*"))
    icon(256).save(tree / "share" / f"{NAME}.png")
    listing = tree / "share" / "files.txt"
    listing.touch()
    names = "".join(f"{path.relative_to(tree)}\n" for path in files_in(tree))
    listing.write_text(names, encoding="utf-8")

    with tarfile.open(scratch / FILE_NAME, "w:gz", compresslevel=6) as archive:
        for path in files_in(tree):
            archive.add(path, f"{FOLDER_NAME}/{path.relative_to(tree)}", filter=_anonymous)
    return scratch / FILE_NAME


def _arrange(runtime: Path, scratch: Path) -> None:
    python = scratch / "python"
    run("strip", "-o", python, runtime / "bin" / "python3.12")
    remove(runtime, ["bin/*"])
    python.rename(runtime / "bin" / "python3.12")
    # Qt looks for libraries in its own folder, then among the system's.
    linux = target("linux")
    for library in (runtime / "lib").glob("libxcb-*"):
        library.rename(linux.site(runtime) / linux.qt / "lib" / library.name)


def _is_binary(path: Path) -> bool:
    if path.is_symlink():
        return False
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def _anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.mode = 0o755 if member.mode & 0o100 else 0o644
    member.uid, member.gid, member.uname, member.gname = 0, 0, "", ""
    member.mtime = int(member.mtime)
    return member
