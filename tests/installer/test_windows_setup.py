"""The file lists and the PATH edit of the Windows setup program."""

from pathlib import PurePath

from hypothesis import given
from hypothesis import strategies as st

from installer.windows.program import file_commands
from installer.windows.user_path import edited

FOLDER = "C:\\环境 监管\\bin"


def test_the_uninstaller_names_each_file_and_empties_no_folder():
    adding, removing = file_commands([PurePath("runtime/Lib/os.py"), PurePath("bin/a.exe")])
    assert adding.splitlines() == [
        'SetOutPath "$INSTDIR\\bin"',
        'File "${TREE}/bin/a.exe"',
        'SetOutPath "$INSTDIR\\runtime\\Lib"',
        'File "${TREE}/runtime/Lib/os.py"',
    ]
    assert removing.splitlines() == [
        'Delete "$INSTDIR\\bin\\a.exe"',
        'Delete "$INSTDIR\\runtime\\Lib\\os.py"',
        'RMDir "$INSTDIR\\runtime\\Lib"',
        'RMDir "$INSTDIR\\runtime"',
        'RMDir "$INSTDIR\\bin"',
    ]


@given(st.text("ab%\\:; "))
def test_path_is_as_it_was_after_uninstalling(path):
    added = edited(path, FOLDER, wanted=True)
    assert added.split(";")[-1] == FOLDER
    assert edited(added, FOLDER, wanted=True) == added
    assert edited(added, FOLDER, wanted=False) == path


def test_path_entries_compare_as_windows_does():
    assert edited(f"C:\\a;{FOLDER.upper()}\\", FOLDER, wanted=False) == "C:\\a"
