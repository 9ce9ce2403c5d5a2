"""The proof of the Linux archive, on X11, in a home folder of its own."""

import os
import shlex
import tarfile
from configparser import ConfigParser
from pathlib import Path

from installer.proof.job import Copy, check, display, hostile_python
from installer.proof.lifetime import FOLDER, live_through
from installer.pruning import files_in
from installer.target import target
from installer.tools import NAME, require, run


def prove(archive: Path, work: Path) -> None:
    require("Xvfb")
    with tarfile.open(archive) as packed:
        packed.extractall(work / "下载 files", filter="data")
    (source,) = (work / "下载 files").iterdir()
    user = work / "用户 home"
    folder, data = user / FOLDER, user / ".local" / "share"
    linux = target("linux")
    with display() as screen:
        env = {"HOME": str(user), "PATH": os.defpath, "LANG": "C.UTF-8", "LANGUAGE": "zh_CN"}
        env |= {"DISPLAY": screen, "QT_QPA_PLATFORM": "xcb", **hostile_python(work / "python")}
        check(run(source / "bin" / NAME, "--help", env=env), "it runs where it was unpacked")

        # The first installation is an older version, with a module that has since gone.
        stale = linux.site(source / "runtime") / "engine" / "stale.txt"
        listing = source / "share" / "files.txt"
        listed = listing.read_text(encoding="utf-8")
        stale.touch()
        listing.write_text(f"{listed}{stale.relative_to(source)}\n", encoding="utf-8")
        run(source / "install.sh", folder, env=env)
        old = folder / stale.relative_to(source)
        check(old.exists(), f"it installs into {FOLDER}")
        listing.write_text(listed, encoding="utf-8")
        run(source / "install.sh", env=env)
        check(not old.exists(), "an upgrade removes the earlier version's files")

        site = linux.site(folder / "runtime")
        methods = " ".join(map(str, site.glob(f"{linux.qt}/plugins/platforminputcontexts/*")))
        check("ibus" in methods and "compose" in methods, "IBus and Compose plug-ins are there")
        entry = ConfigParser(interpolation=None)
        entry.read(data / "applications" / f"{NAME}.desktop", encoding="utf-8")
        window = shlex.split(entry["Desktop Entry"]["Exec"].removesuffix("%F"))
        live_through(
            Copy(site, [user / ".local" / "bin" / NAME], window, window, env),
            folder,
            data / NAME,
            work,
            lambda status: run(source / "install.sh", env=env, status=status),
            lambda status: run(folder / "uninstall.sh", env=env, status=status),
        )
    left = [path for path in files_in(user / ".local") if NAME in path.name]
    check(not left, "the command, menu entry and file type are gone")
