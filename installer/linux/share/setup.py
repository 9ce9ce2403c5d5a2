"""Behind the archive's install.sh and uninstall.sh. It runs on the bundled Python."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

from supervisor_app.folders import home
from supervisor_app.language import _, set_language, system_language

NAME = "precise-supervision"
_LISTING = "share/files.txt"
_COMMAND = f"bin/{NAME}"
STILL_OPEN, BAD_FOLDER = 3, 4


def install(source: Path, folder: Path) -> None:
    """Copy the files unless they are in place, and tell the desktop about them."""
    if folder != source:
        ours = set(_listed(folder))
        for name in _listed(source):
            if name not in ours and os.path.lexists(folder / name):
                text = _("{path} belongs to something else. Choose an empty folder.")
                _stop(BAD_FOLDER, text.format(path=folder / name))
        folder.mkdir(parents=True, exist_ok=True)
        _remove_files(folder)
        # The list comes first, so that an interrupted copy can be replaced or removed.
        for name in sorted(_listed(source), key=lambda name: name != _LISTING):
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(source / name, folder / name, follow_symlinks=False)
    link, entry, kind, icon = _registrations()
    for path in _registrations():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.unlink(missing_ok=True)
    link.symlink_to(folder / _COMMAND)
    template = (folder / "share" / entry.name).read_text(encoding="utf-8")
    text = template.replace(f"Exec={NAME}", f"Exec={exec_argument(folder / _COMMAND)}")
    entry.write_text(text, encoding="utf-8")
    for path in (kind, icon):
        shutil.copyfile(folder / "share" / path.name, path)
    _refresh_desktop()
    text = _("Precise Supervision is installed in {path}. Open it from the applications menu.")
    print(text.format(path=folder))


def uninstall(folder: Path) -> None:
    registered = registered_folder() == folder
    _remove_files(folder)
    if registered:
        for path in _registrations():
            path.unlink(missing_ok=True)
        _refresh_desktop()
    text = _(
        "Precise Supervision is removed. Your projects stay, with drafts and settings in {path}."
    )
    print(text.format(path=home()))


def registered_folder() -> Path | None:
    """Where the copy is that the menu opens. The command may also be that of `uv tool install`."""
    folder = _registrations()[0].resolve().parent.parent
    return folder if _listed(folder) else None


def exec_argument(path: Path) -> str:
    """A path in a desktop entry's Exec line, which is unescaped as a string and then unquoted."""
    quoted = re.sub(r'["`$\\]', r"\\\g<0>", str(path))
    return '"{}"'.format(quoted.replace("\\", "\\\\").replace("%", "%%"))


def _registrations() -> tuple[Path, Path, Path, Path]:
    data = user_data_path()
    return (
        Path.home() / ".local" / _COMMAND,
        data / "applications" / f"{NAME}.desktop",
        data / "mime" / "packages" / f"{NAME}.xml",
        data / "icons" / "hicolor" / "256x256" / "apps" / f"{NAME}.png",
    )


def _refresh_desktop() -> None:
    for tool, folder in (
        ("update-mime-database", "mime"),
        ("update-desktop-database", "applications"),
    ):
        if shutil.which(tool):
            subprocess.run([tool, user_data_path() / folder], capture_output=True)


def _listed(folder: Path) -> list[str]:
    listing = folder / _LISTING
    names = listing.read_text(encoding="utf-8").splitlines() if listing.is_file() else []
    return names if _COMMAND in names else []


def _remove_files(folder: Path) -> None:
    """Only what was installed. A folder stays if a user has saved something in it."""
    if _is_open(folder):
        _stop(STILL_OPEN, _("Precise Supervision is still open. Close it, then try again."))
    names = sorted(_listed(folder), key=lambda name: name == _LISTING)
    for name in names:
        (folder / name).unlink(missing_ok=True)
    for inner in sorted({each for name in names for each in Path(name).parents}, reverse=True):
        with suppress(OSError):
            (folder / inner).rmdir()


def _is_open(folder: Path) -> bool:
    for process in Path("/proc").glob("[0-9]*"):
        with suppress(OSError):
            program = (process / "exe").readlink()
            if program.parent == folder / "runtime" / "bin" and int(process.name) != os.getpid():
                return True
    return False


def _stop(status: int, text: str) -> None:
    print(text, file=sys.stderr)
    sys.exit(status)


def main(source: Path, arguments: list[str]) -> None:
    set_language(system_language())
    try:
        match arguments:
            case ["install"]:
                default = Path.home() / ".local" / "opt" / NAME
                install(source, registered_folder() or default.resolve())
            case ["install", folder] if not folder.startswith("-"):
                install(source, Path(folder).resolve())
            case ["uninstall"]:
                uninstall(source)
            case _:
                _stop(2, _("Usage: install.sh [FOLDER], or uninstall.sh"))
    except OSError as error:
        text = _("{path} cannot be written. Choose a folder of your own, on a disk with room.")
        _stop(BAD_FOLDER, text.format(path=error.filename2 or error.filename))


if __name__ == "__main__":
    main(Path(__file__).resolve().parent.parent, sys.argv[1:])
