"""What goes into an installer, what is left out, and the licences that it carries."""

import json
import shutil
import subprocess
import sys
from importlib.metadata import distribution
from pathlib import Path

import pytest

from installer.binaries import needed, newest_version, with_dependencies
from installer.licences import collect_licences, is_gpl
from installer.pruning import (
    files_in,
    prune_babel,
    qt_modules,
    qt_translations,
    remove,
    shipped_languages,
)
from installer.target import target
from installer.tools import Failure, require
from resources.catalogues import TRANSLATIONS


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")


def add_wheel(site, name, licence, text="The terms"):
    info = site / f"{name}-1.0.dist-info"
    write(info / "METADATA", f"Name: {name}\nVersion: 1.0\nLicense-Expression: {licence}\n")
    write(info / "RECORD", f"{info.name}/licenses/LICENSE,,\n")
    if text:
        write(info / "licenses" / "LICENSE", text)


@pytest.fixture
def site(tmp_path):
    record = {"name": "python", "version": "3.12", "license": "Python-2.0"}
    record["extracted_package_dir"] = str(tmp_path / "package")
    write(tmp_path / "conda-meta" / "python.json", json.dumps(record))
    write(tmp_path / "package" / "info" / "licenses" / "LICENSE", "Python's terms")
    write(tmp_path / "site" / "resources" / "fonts" / "LICENSE.txt", "The font's terms")
    return tmp_path / "site"


@pytest.mark.parametrize(
    ("licence", "refused"),
    [
        ("MIT", False),
        ("LGPL-3.0-only", False),
        ("LGPL-3.0-only OR GPL-2.0-only", False),
        ("GNU Lesser General Public License v2 or later (LGPLv2+)", False),
        ("MIT AND (BSD-3-Clause OR GPL-2.0-only)", False),
        ("GPL-3.0-or-later", True),
        ("AGPL-3.0-only", True),
        ("GNU General Public License v3 (GPLv3)", True),
        ("(MIT OR BSD-3-Clause) AND GPL-2.0-only", True),
    ],
)
def test_the_gpl_is_refused_unless_there_is_another_choice(licence, refused):
    assert is_gpl(licence) == refused


def test_every_licence_is_copied_and_listed(site, tmp_path):
    add_wheel(site, "sums", "MIT")
    out = tmp_path / "licences"
    collect_licences(tmp_path, site, out)
    assert (out / "wheels" / "sums" / "LICENSE").read_text() == "The terms"
    assert (out / "python" / "python" / "LICENSE").read_text() == "Python's terms"
    lines = (out / "README.txt").read_text(encoding="utf-8").splitlines()
    assert [line.split()[0] for line in lines[-3:]] == ["Fonts", "python", "sums"]


@pytest.mark.parametrize(
    ("licence", "text", "why"), [("GPL-3.0-only", "Terms", "GPL"), ("MIT", "", "no licence text")]
)
def test_a_library_that_cannot_be_bundled_stops_the_build(site, tmp_path, licence, text, why):
    add_wheel(site, "sums", licence, text)
    with pytest.raises(Failure, match=f"sums .*{why}"):
        collect_licences(tmp_path, site, tmp_path / "licences")


def test_a_library_is_kept_if_anything_kept_links_to_it():
    links = {"a.pyd": "DLL Name: B.dll", "b.dll": "NEEDED c.so\nNEEDED b.dll", "d.dll": ""}
    offered = [Path(name) for name in (*links, "c.so")]
    kept = with_dependencies([Path("a.pyd")], offered, lambda path: links.get(path.name, ""))
    assert {path.name for path in kept} == {"a.pyd", "b.dll", "c.so"}
    assert needed("DLL Name: Qt6Core.dll") == {"qt6core.dll"}


def test_library_versions_compare_as_numbers():
    assert newest_version("GLIBC_2.9 GLIBC_2.28 GLIBC_2.2.5 GLIBCXX_3.4.22", "GLIBC") == "2.28"


def test_a_qt_module_is_found_even_inside_a_function(tmp_path):
    write(tmp_path / "deep" / "page.py", "def show():\n    from PySide6.QtSvg import QSvgRenderer")
    assert qt_modules(tmp_path) == {"QtSvg"}


@pytest.mark.parametrize("system", ["windows", "linux"])
def test_pruning_takes_test_suites_and_spares_what_libraries_import(tmp_path, system):
    site = target(system).site(tmp_path)
    kept = [site / "numpy" / "testing" / "__init__.py", site / "resources" / "manual" / "en.md"]
    for path in (*kept, site / "numpy" / "linalg" / "tests" / "test_it.py", site / "pip" / "a.py"):
        write(path)
    remove(tmp_path, target(system).unused)
    assert files_in(tmp_path) == kept


def test_babel_keeps_the_locales_of_the_catalogues_and_its_licences(site, tmp_path):
    babel = distribution("babel")
    for name in ("babel", f"babel-{babel.version}.dist-info"):
        shutil.copytree(babel.locate_file(name), site / name)
    shutil.copytree(TRANSLATIONS, site / "resources" / "translations")
    # One inherits from another language, and the other is filed under a longer name.
    for code in ("nb", "zh_TW"):
        write(site / "resources" / "translations" / f"{code}.mo")
    prune_babel(site)

    kept = {path.stem for path in (site / "babel" / "locale-data").glob("*.dat")}
    assert kept >= {"root", "en", "zh", "nb", "no", "zh_Hant_TW"} and len(kept) < 20
    script = """if True:
        import os, babel.numbers
        assert babel.__file__.startswith(os.getcwd())
        for code in ("en", "zh", "nb", "zh_TW"):
            print(ascii(babel.numbers.format_compact_decimal(2e6, locale=code)))
    """
    said = subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True)
    assert said.split() == list(map(ascii, ["2M", "200万", "2\xa0mill.", "200萬"]))

    collect_licences(tmp_path, site, tmp_path / "licences")
    texts = files_in(tmp_path / "licences" / "wheels" / "babel")
    assert {path.name for path in texts} == {"LICENSE", "LICENSE.unicode"}


def test_a_missing_catalogue_stops_the_build(site):
    with pytest.raises(Failure, match=r"lacks the catalogues for: .*zh"):
        shipped_languages(site)


def test_qt_keeps_its_own_texts_in_the_shipped_languages(tmp_path):
    for name in ("qtbase_zh_CN", "qtbase_de", "qtbase_fr", "qtwebengine_de"):
        write(tmp_path / "translations" / f"{name}.qm")
    kept = qt_translations(tmp_path, ["en", "zh", "de_AT"])
    assert {path.stem for path in kept} == {"qtbase_zh_CN", "qtbase_de"}


def test_a_missing_tool_is_named_with_its_package(monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(Failure, match=r"makensis .* nsis package"):
        require("makensis")
