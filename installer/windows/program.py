"""Packing the runtime, the launchers and an uninstaller into one setup program."""

import os
import shutil
from collections.abc import Iterable
from pathlib import Path, PurePath, PureWindowsPath

from engine.project.naming import SUFFIX
from installer.icon import write_ico, write_side_picture
from installer.pruning import files_in, remove
from installer.target import target
from installer.tools import NAME, VERSION, conda, run

TOOLS = ("makensis",)
FILE_NAME = f"{NAME}-{VERSION}-windows-x64-setup.exe"
_HERE = Path(__file__).parent


class Compiler:
    """A C compiler for Windows, from conda-forge."""

    def __init__(self, scratch: Path) -> None:
        self._bin = conda(scratch / "compiler", "linux-64", "gcc_impl_win-64=15.2.0") / "bin"

    def run(self, tool: str, *arguments: str | Path) -> None:
        env = os.environ | {"PATH": f"{self._bin}:{os.environ['PATH']}"}
        run(self._bin / f"x86_64-w64-mingw32-{tool}", *arguments, env=env)


def pack(tree: Path, scratch: Path) -> Path:
    _arrange(tree / "runtime")
    _build_launchers(tree / "bin", scratch)
    return setup_program(tree, scratch, VERSION)


def setup_program(tree: Path, scratch: Path, version: str) -> Path:
    """One that installs the files of `tree`, and calls them this version."""
    write_ico(scratch / "application.ico")
    write_side_picture(scratch / "side.bmp")
    files = [path.relative_to(tree) for path in files_in(tree)]
    adding, removing = file_commands(files)
    (scratch / "add.nsh").write_text(adding, encoding="utf-8")
    (scratch / "remove.nsh").write_text(removing, encoding="utf-8")
    defines = {
        "NAME": NAME,
        "VERSION": version,
        "SUFFIX": SUFFIX,
        "TREE": tree,
        "SCRATCH": scratch,
        "OUT": scratch / FILE_NAME,
        "LONGEST": max(len(str(file)) for file in files),
        "KIB": sum((tree / file).stat().st_size for file in files) // 1024,
    }
    options = [f"-D{name}={value}" for name, value in defines.items()]
    env = os.environ | {"LC_ALL": "C.UTF-8"}
    run("makensis", "-V2", "-WX", "-INPUTCHARSET", "UTF8", *options, _HERE / "setup.nsi", env=env)
    return scratch / FILE_NAME


def file_commands(files: Iterable[PurePath]) -> tuple[str, str]:
    """NSIS commands that add these files, and others that remove them and nothing else."""
    adding, removing = [], []
    folders: set[PurePath] = set()
    current = None
    for file in sorted(files, key=lambda file: (file.parent, file.name)):
        if file.parent != current:
            current = file.parent
            adding.append(f"SetOutPath {_installed(current)}")
            folders.update(file.parents[:-1])
        adding.append(f'File "${{TREE}}/{file.as_posix()}"')
        removing.append(f"Delete {_installed(file)}")
    # Without /r, a folder stays if a user has saved something in it.
    removing += [f"RMDir {_installed(folder)}" for folder in sorted(folders, reverse=True)]
    return "\n".join(adding) + "\n", "\n".join(removing) + "\n"


def _installed(path: PurePath) -> str:
    parts = (part.replace("$", "$$") for part in path.parts)
    return f'"{PureWindowsPath("$INSTDIR", *parts)}"'


def _arrange(runtime: Path) -> None:
    """Let Python find its libraries with no help from PATH, the registry or the environment."""
    for library in (runtime / "Library" / "bin").glob("*.dll"):
        if not (runtime / library.name).exists() and not library.name.startswith("vc"):
            library.rename(runtime / "DLLs" / library.name)
    remove(runtime, ["Library"])
    # The first copy of Microsoft's runtime to load serves everyone, so only the newest stays.
    site = target("windows").site(runtime)
    for package in ("PySide6", "shiboken6"):
        remove(site / package, ["concrt140*", "msvcp140*", "vc*140*"])
    paths = ["Lib", "DLLs", "Lib\\site-packages", "import site"]
    (runtime / "python312._pth").write_text("\n".join(paths) + "\n", encoding="ascii")
    shutil.copyfile(_HERE / "user_path.py", runtime / "user_path.py")


def _build_launchers(folder: Path, scratch: Path) -> None:
    folder.mkdir()
    write_ico(scratch / "application.ico")
    compiler, resources = Compiler(scratch), scratch / "launcher.o"
    (scratch / "version.h").write_text(
        f'#define VERSION "{VERSION}"\n#define NUMBERS {VERSION.replace(".", ",")},0\n'
    )
    includes = ("-I", scratch, "-I", _HERE)
    compiler.run("windres", "--codepage=65001", *includes, _HERE / "launcher.rc", resources)
    for name, subsystem in ((NAME, "-mconsole"), (f"{NAME}-window", "-mwindows")):
        # Python's own executable reserves a stack of this size, and its recursion limit assumes it.
        options = ("-Os", "-s", "-Wall", "-Werror", "-municode", subsystem, "-Wl,--stack,4000000")
        sources = (_HERE / "launcher.c", resources)
        compiler.run("gcc", *options, *sources, "-o", folder / f"{name}.exe")
