"""Leaving out what the product never loads."""

import re
import shutil
from collections.abc import Iterable
from pathlib import Path

from installer.binaries import with_dependencies
from installer.target import Platform
from installer.tools import Failure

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
    kept.add(qt / "translations" / "qtbase_zh_CN.qm")
    for path in everything:
        if path not in kept:
            path.unlink()
    remove(site / "shiboken6", ["include", "lib"])
