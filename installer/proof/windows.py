"""The proof of the Windows setup program, under Wine."""

import time
from pathlib import Path

from engine.project.naming import SUFFIX
from installer.proof.commands import small_sample
from installer.proof.job import Copy, check, display, hostile_python
from installer.proof.lifetime import FOLDER, live_through
from installer.proof.wine import Wine
from installer.target import target
from installer.tools import NAME, VERSION, require, say
from installer.windows.program import setup_program
from supervisor_app.cli.main import REFUSED

# Longer than any string that NSIS can hold.
_LONG_PATH = ";".join(f"C:\\Tools\\Program {number}" for number in range(70))
_UNINSTALL_SECONDS = 300
# Runs a command while its last argument is held open, as Excel holds a workbook.
_HOLDER = "import subprocess, sys; f = open(sys.argv[-1]); sys.exit(subprocess.call(sys.argv[1:]))"


def prove(setup: Path, work: Path) -> None:
    require("wine", "wineserver", "Xvfb", "micromamba", "makensis")
    with display() as screen:
        wine = Wine(work, screen)
        try:
            say("Preparing Wine")
            wine.prepare(work)
            _prove(wine, setup, work)
        finally:
            wine.stop()


def _prove(wine: Wine, setup: Path, work: Path) -> None:
    folder = wine.drive / FOLDER
    wine.env |= hostile_python(work / "python", wine.native)
    wine.run("reg", "add", "HKCU\\Environment", "/v", "Path", "/d", _LONG_PATH)
    kept_path = '"Path"="{}'.format(_LONG_PATH.replace("\\", "\\\\"))

    (user,) = (path for path in (wine.drive / "users").iterdir() if path.name != "Public")
    default = user / "AppData" / "Local" / "Programs" / "Precise Supervision"
    wine.run(_earlier_version(work / "earlier"), "/S")
    check((default / "uninstall.exe").exists(), "by default it goes into the user's own folder")

    # NSIS takes a folder only without quotation marks, which Wine would add around a space.
    wine.run(setup, "/S", *f"/D={wine.native(folder)}".split(" "))
    check((folder / "uninstall.exe").exists(), f"it installs silently into {FOLDER}")
    listed = f'"DisplayVersion"="{VERSION}"' in wine.registry()
    check(listed and not default.exists(), "it takes the place of an earlier version")
    shortcuts = list(user.glob("AppData/Roaming/Microsoft/Windows/Start Menu/Programs/*.lnk"))
    check([path.stem for path in shortcuts] == ["精准监管"], "its Start menu entry is in Chinese")
    # Wine 8 cannot start a shortcut, so the proof starts its target.
    window = folder / "bin" / f"{NAME}-window.exe"
    target_path = wine.native(window).encode("gbk")
    check(target_path in shortcuts[0].read_bytes(), "the entry leads to the window's launcher")
    # Windows merges the user's file types with the machine's, and Wine 8 does not.
    wine.run("reg", "copy", "HKCU\\Software\\Classes", "HKLM\\Software\\Classes", "/s", "/f")
    check(f"{kept_path};C:\\\\{FOLDER}\\\\bin" in wine.registry(), "a long PATH gains its folder")

    _write_over_an_open_file(wine, folder, work)

    def uninstall(status: int) -> None:
        wine.run(folder / "uninstall.exe", "/S", status=status)
        # It hands over to a copy of itself, whose last act is to delete its own registry key.
        deadline = time.monotonic() + _UNINSTALL_SECONDS
        while "QuietUninstallString" in wine.registry() and time.monotonic() < deadline:
            time.sleep(1)

    live_through(
        Copy(
            target("windows").site(folder / "runtime"),
            ["wine", folder / "bin" / f"{NAME}.exe"],
            ["wine", window],
            ["wine", "start", "/wait"],
            wine.env,
            wine.native,
        ),
        folder,
        user / "AppData" / "Local" / NAME,
        work,
        lambda status: wine.run(setup, "/S", status=status),
        uninstall,
    )
    registry = wine.registry()
    gone = not shortcuts[0].exists() and FOLDER not in registry and SUFFIX not in registry
    check(gone, "the Start menu entry, file association and registry keys are gone")
    check(f'{kept_path}"' in registry, "PATH is as it was")


def _write_over_an_open_file(wine: Wine, folder: Path, work: Path) -> None:
    held = work / "held.csv"
    held.write_text("earlier")
    command = wine.native(folder / "bin" / f"{NAME}.exe")
    rank = (command, "rank", wine.native(work / small_sample(work)), "--out", wine.native(held))
    wine.run(folder / "runtime" / "python.exe", "-I", "-B", "-c", _HOLDER, *rank, status=REFUSED)
    untouched = held.read_text() == "earlier" and not any(work.glob(".*.part"))
    wine.run(*rank)
    check(untouched and held.read_bytes() != b"earlier", "a file is replaced only when closed")


def _earlier_version(scratch: Path) -> Path:
    """A setup program from the same script, around a file that the present version lacks."""
    tree = scratch / "tree"
    (tree / "bin").mkdir(parents=True)
    for name in (f"{NAME}.exe", "stale.txt"):
        (tree / "bin" / name).touch()
    return setup_program(tree, scratch, "0.0.1")
