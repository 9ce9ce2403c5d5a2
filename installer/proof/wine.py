"""A Wine prefix that stands in for Windows 10. Nothing in here goes into the installer."""

import os
import re
import shutil
import subprocess
from pathlib import Path

from installer.tools import conda, run
from installer.windows.program import Compiler

_OVERRIDES = "mscoree,mshtml,winedbg.exe,winemenubuilder.exe,propsys=;ucrtbase,mscms=n,b"
_LOCALE = "zh_CN.UTF-8"
_ICU = "78"
_COLOUR_FUNCTIONS = (
    "CloseColorProfile",
    "GetColorProfileFromHandle",
    "OpenColorProfileW",
    "WcsCreateIccProfile",
)
# Libraries written in Rust take their random numbers from here.
_RANDOM = """\
#include <windows.h>
#include <ntsecapi.h>
BOOL WINAPI ProcessPrng(PBYTE data, SIZE_T size) { return RtlGenRandom(data, size); }
"""


class Wine:
    def __init__(self, work: Path, screen: str) -> None:
        self.drive = work / "wine" / "drive_c"
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(work),
            "LANG": _LOCALE,
            "LOCPATH": str(work / "locales"),
            "DISPLAY": screen,
            "WINEPREFIX": str(self.drive.parent),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": _OVERRIDES,
        }

    def prepare(self, scratch: Path) -> None:
        """Add what Windows has and Wine 8 lacks: a full C runtime, and three libraries."""
        self.drive.parent.mkdir()
        # Wine takes its language from the locale's name, so any UTF-8 locale serves under it.
        locales = Path(self.env["LOCPATH"])
        locales.mkdir()
        (locales / _LOCALE).symlink_to("/usr/lib/locale/C.utf8")
        # Started apart, because the background processes would hold a captured output open.
        for command in (["wineserver", "--persistent"], ["wine", "winecfg", "-v", "win10"]):
            quiet = subprocess.DEVNULL
            subprocess.run(command, env=self.env, stdout=quiet, stderr=quiet, check=True)
        system = self.drive / "windows" / "system32"
        extras = conda(scratch / "extras", "win-64", "--no-deps", "ucrt", f"icu={_ICU}")
        for name in ("ucrtbase.dll", f"icuuc{_ICU}.dll", f"icudt{_ICU}.dll"):
            (system / name).unlink(missing_ok=True)
            shutil.copyfile(extras / "Library" / "bin" / name, system / name)

        compiler = Compiler(scratch)
        # Windows exports ICU's functions without the version in their names.
        icu = (system / f"icuuc{_ICU}.dll").read_bytes().decode("latin-1")
        names = sorted(set(re.findall(rf"\0((?:ucnv|UCNV)_\w+)_{_ICU}(?=\0)", icu)))
        forwards = "".join(f"{name} = icuuc{_ICU}.{name}_{_ICU}\n" for name in names)
        stubs = "".join(f"void *{name}(void) {{ return 0; }}\n" for name in _COLOUR_FUNCTIONS)
        sources = {
            "icuuc.def": f"EXPORTS\n{forwards}",
            "mscms.c": stubs,
            "bcryptprimitives.c": _RANDOM,
        }
        for name, text in sources.items():
            source = scratch / name
            source.write_text(text)
            library = system / f"{source.stem}.dll"
            library.unlink(missing_ok=True)
            compiler.run("gcc", "-shared", source, "-o", library)

    def native(self, path: Path) -> str:
        inside = path.is_relative_to(self.drive)
        name = f"C:/{path.relative_to(self.drive)}" if inside else f"Z:{path}"
        return name.replace("/", "\\")

    def run(self, *command: str | Path, status: int = 0) -> str:
        return run("wine", *command, env=self.env, cwd=self.drive, status=status)

    def registry(self) -> str:
        """All of the user's keys, as text."""
        self.run("reg", "export", "HKCU", "C:\\user.reg", "/y")
        return (self.drive / "user.reg").read_text(encoding="utf-16")

    def stop(self) -> None:
        subprocess.run(["wineserver", "--kill"], env=self.env, check=False)
