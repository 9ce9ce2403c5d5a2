"""install.sh and uninstall.sh, on an archive of a few files."""

import shutil
import sys
from pathlib import Path

import pytest

from engine.project.naming import SUFFIX
from installer.linux.share import setup
from installer.pruning import files_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the archive is for Linux")


def unpacked(folder, *modules):
    share = Path(setup.__file__).parent
    shutil.copytree(share, folder / "share", ignore=shutil.ignore_patterns("__*"))
    for name in (f"bin/{setup.NAME}", f"share/{setup.NAME}.png", "share/files.txt", *modules):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(folder.name)
    names = [str(path.relative_to(folder)) for path in files_in(folder)]
    (folder / "share" / "files.txt").write_text("\n".join(names))
    return folder


@pytest.fixture(autouse=True)
def user(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "user"))
    monkeypatch.setenv("PATH", "")
    monkeypatch.delenv("XDG_DATA_HOME", raising=False)
    return tmp_path / "user"


def test_an_upgrade_and_uninstalling_leave_only_projects(tmp_path, user):
    folder = user / "环境 监管"
    setup.main(unpacked(tmp_path / "old", "runtime/gone.py"), ["install", str(folder)])
    project = folder / "runtime" / f"我的{SUFFIX}"
    project.write_text("work")

    setup.main(unpacked(tmp_path / "new", "runtime/added.py"), ["install"])
    assert files_in(folder / "runtime") == [folder / "runtime" / "added.py", project]
    assert (user / ".local" / "bin" / setup.NAME).read_text() == "new"
    share = user / ".local" / "share"
    entry = (share / "applications" / f"{setup.NAME}.desktop").read_text(encoding="utf-8")
    assert f'Exec="{folder}/bin/{setup.NAME}" %F' in entry
    kind = (share / "mime" / "packages" / f"{setup.NAME}.xml").read_text(encoding="utf-8")
    assert f'"*{SUFFIX}"' in kind

    setup.main(folder, ["uninstall"])
    assert files_in(user) == [project]


def test_another_programs_file_is_not_overwritten(tmp_path, user):
    theirs = user / "runtime" / "a.py"
    theirs.parent.mkdir(parents=True)
    theirs.write_text("theirs")
    with pytest.raises(SystemExit, match=str(setup.BAD_FOLDER)):
        setup.main(unpacked(tmp_path / "new", "runtime/a.py"), ["install", str(user)])
    assert files_in(user) == [theirs]
    assert theirs.read_text() == "theirs"


def test_uninstalling_one_copy_leaves_the_menu_entry_of_another(tmp_path, user):
    source = unpacked(tmp_path / "new")
    for name in ("first", "second"):
        setup.main(source, ["install", str(user / name)])
    setup.main(user / "first", ["uninstall"])
    assert setup.registered_folder() == user / "second"
    assert not (user / "first").exists()


def test_a_folder_that_cannot_be_made_is_named(tmp_path, capsys):
    (tmp_path / "file").touch()
    with pytest.raises(SystemExit, match=str(setup.BAD_FOLDER)):
        setup.main(unpacked(tmp_path / "new"), ["install", str(tmp_path / "file" / "inside")])
    assert "inside cannot be written" in capsys.readouterr().err


def test_a_desktop_entry_escapes_its_path():
    assert setup.exec_argument(Path('/a "b"/$c 100%')) == r'"/a \\"b\\"/\\$c 100%%"'
