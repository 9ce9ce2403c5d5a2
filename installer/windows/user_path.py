"""Run by the setup program: `add` or `remove` the command's folder in the user's PATH.

NSIS cuts a string off at 1,024 characters, which would destroy a long PATH.
"""

import sys
from pathlib import Path, PureWindowsPath


def edited(path: str, folder: str, *, wanted: bool) -> str:
    """Every other entry stays exactly as it was."""
    entries = path.split(";") if path else []
    others = [each for each in entries if PureWindowsPath(each) != PureWindowsPath(folder)]
    return ";".join([*others, folder] if wanted else others)


if __name__ == "__main__" and sys.platform == "win32":
    import winreg

    with winreg.CreateKey(winreg.HKEY_CURRENT_USER, "Environment") as key:
        try:
            before, kind = winreg.QueryValueEx(key, "Path")
        except FileNotFoundError:
            before, kind = "", winreg.REG_EXPAND_SZ
        commands = str(Path(__file__).parent.with_name("bin"))
        after = edited(before, commands, wanted=sys.argv[1] == "add")
        winreg.SetValueEx(key, "Path", 0, kind, after)
