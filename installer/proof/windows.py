"""The proof of the Windows setup program, under Wine."""

from pathlib import Path

from engine.project.naming import SUFFIX
from installer.proof.job import Copy, check, display, hostile_python
from installer.proof.lifetime import FOLDER, live_through
from installer.proof.wine import Wine
from installer.target import target
from installer.tools import NAME, require, say

# Longer than any string that NSIS can hold.
_LONG_PATH = ";".join(f"C:\\Tools\\Program {number}" for number in range(70))


def prove(setup: Path, work: Path) -> None:
    require("wine", "wineserver", "Xvfb", "micromamba")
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

    # NSIS takes a folder only without quotation marks, which Wine would add around a space.
    wine.run(setup, "/S", *f"/D={wine.native(folder)}".split(" "))
    check((folder / "uninstall.exe").exists(), f"it installs silently into {FOLDER}")
    (user,) = (path for path in (wine.drive / "users").iterdir() if path.name != "Public")
    shortcuts = list(user.glob("AppData/Roaming/Microsoft/Windows/Start Menu/Programs/*.lnk"))
    check([path.stem for path in shortcuts] == ["精准监管"], "its Start menu entry is in Chinese")
    # Wine 8 cannot start a shortcut, so the proof starts its target.
    window = folder / "bin" / f"{NAME}-window.exe"
    target_path = wine.native(window).encode("gbk")
    check(target_path in shortcuts[0].read_bytes(), "the entry leads to the window's launcher")
    # Windows merges the user's file types with the machine's, and Wine 8 does not.
    wine.run("reg", "copy", "HKCU\\Software\\Classes", "HKLM\\Software\\Classes", "/s", "/f")
    check(f"{kept_path};C:\\\\{FOLDER}\\\\bin" in wine.registry(), "a long PATH gains its folder")

    def uninstall(status: int) -> None:
        # In place, so that it can be waited for. It then cannot delete itself.
        in_place = f"_?={wine.native(folder)}".split(" ")
        wine.run(folder / "uninstall.exe", "/S", *in_place, status=status)
        (folder / "uninstall.exe").unlink()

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
