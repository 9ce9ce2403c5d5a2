"""Leaving out what the product never loads."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from babel import Locale
from babel.core import get_global

from installer.binaries import with_dependencies
from installer.target import Platform
from installer.tools import Failure
from resources.catalogues import ENGLISH, languages

# Qt offers these parts under the GPL only. Nothing that is kept may link to them.
_GPL_QT = re.compile(
    "Qt6?(Charts|DataVisualization|Graphs|Lottie|QmlCompiler|Quick3D|QuickTimeline"
    "|VirtualKeyboard|WaylandCompositor)"
)


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_symlink() or path.is_file())


def remove(folder: Path, patterns: Iterable[str]) -> None:
    for pattern in patterns:
        for path in list(folder.glob(pattern)):
            if path.is_dir() and not path.is_symlink():
                shutil.rmtree(path)
            else:
                path.unlink(missing_ok=True)


def qt_modules(package: Path) -> set[str]:
    """The Qt modules that a package's source names."""
    sources = (path.read_text(encoding="utf-8") for path in package.rglob("*.py"))
    return {name for text in sources for name in re.findall(r"PySide6\.(Qt\w+)", text)}


def shipped_languages(site: Path) -> list[str]:
    """The codes of the catalogues in the product as it was installed, which must be all of them."""
    installed = site / "resources" / "translations"
    codes = [ENGLISH, *sorted(path.stem for path in installed.glob("*.mo"))]
    if missing := [code for code in languages() if code not in codes]:
        raise Failure(f"The wheel lacks the catalogues for: {', '.join(missing)}")
    return codes


def qt_translations(qt: Path, codes: Iterable[str]) -> set[Path]:
    """Qt's own texts in these languages. It names some by region, such as `qtbase_zh_CN.qm`."""
    wanted = {code.partition("_")[0] for code in codes}
    files = (qt / "translations").glob("qtbase_*.qm")
    return {path for path in files if path.stem.split("_")[1] in wanted}


def prune_babel(site: Path) -> None:
    """Of Babel's thousand locales, keep those of the catalogues and those they inherit from."""
    kept = {"root"}
    for code in shipped_languages(site):
        name = str(Locale.parse(code))
        while name:
            kept.add(name)
            name = get_global("parent_exceptions").get(name) or name.rpartition("_")[0]
    for path in (site / "babel" / "locale-data").glob("*.dat"):
        if path.stem not in kept:
            path.unlink()


def prune_qt(target: Platform, site: Path) -> None:
    """Keep the modules that the product imports, the listed plug-ins, and what they link to."""
    pyside, qt = site / "PySide6", site / target.qt
    # QtTest is small, and lets the proof click in the very files that users get.
    modules = qt_modules(site / "supervisor_app") | {"QtTest"}
    everything = files_in(pyside)
    roots = [
        path
        for path in everything
        if path.suffix in (".so", ".pyd", ".dll")
        and (
            path.name.partition(".")[0] in modules
            or f"{path.parent.name}/{path.stem.removeprefix('lib')}" in target.plugins
        )
    ]
    kept = with_dependencies(roots, everything)
    if forbidden := [path.name for path in kept if _GPL_QT.search(path.name)]:
        raise Failure(f"These parts of Qt are under the GPL: {', '.join(forbidden)}")
    kept |= {*pyside.glob("*.py"), *pyside.glob("support/*.py")}
    kept |= qt_translations(qt, shipped_languages(site))
    for path in everything:
        if path not in kept:
            path.unlink()
    remove(site / "shiboken6", ["include", "lib"])
