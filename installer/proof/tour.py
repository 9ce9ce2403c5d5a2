"""The driver, which a proof copies into an installation and takes out again afterwards.

A .pth file loads it when the real launcher starts Python, so the product needs no hook. Once the
window's event loop runs, it clicks through the window and writes what it saw to report.json.
"""

import ast
import json
import os
import re
import sys
import time
import traceback
from functools import cache
from importlib import import_module
from importlib.metadata import version
from pathlib import Path
from typing import Any

from PySide6.QtCore import QTimer, QUrl, qVersion
from PySide6.QtGui import QAction, QKeySequence, QTextDocument
from PySide6.QtWidgets import QApplication, QFileDialog

_PATIENCE = 300
_BRIEFS = 10


class Tour:
    def __init__(self, folder: Path) -> None:
        from supervisor_app.window.notices import notices
        from supervisor_app.window.shell import MainWindow

        self.folder = folder
        self.hands = import_module("proof_hands")
        self.window = next(w for w in QApplication.topLevelWidgets() if isinstance(w, MainWindow))
        self.seen: dict[str, Any] = {"failures": []}
        notices().posted.connect(self._note)
        while not self.window.project_actions:
            self.settle()
        self.project_actions = self.window.project_actions
        self.settle()

    def settle(self) -> None:
        self.hands.settle(_PATIENCE)
        assert not self.seen["failures"], "\n".join(self.seen["failures"])

    def main_job(self) -> None:
        from supervisor_app.language import _
        from supervisor_app.window.rail import STOPS
        from supervisor_app.wording.plans_visits import explained_visits

        self._press(self.window, _("Try with sample data"))
        self._export(self.window.page("ranking"), _("Export"), "ranking.xlsx")
        plan = self.hands.visit(self.window, "plan")
        self._press(plan, _("Draw the plan"))
        self._export(plan, _("Export workbook"), "plan.xlsx")
        self._answer("briefs.pdf")
        plan.exports.briefs(explained_visits(plan.exports.exportable.plan)[:_BRIEFS])
        self.settle()
        self.seen["charts"] = {name: self._look_at(name) for name in STOPS}
        self.seen["manual"] = self._read_manual()
        self._answer(os.environ["PROOF_PROJECT"])
        self.project_actions.save_as()
        self.settle()
        self.seen["imports"] = _import_everything()

    def reopen(self) -> None:
        """The project file was named on the command line, so there is nothing to click."""

    def describe(self) -> None:
        workspace = self.project_actions.workspace
        assert workspace.assessment, "nothing is ranked"
        plan = workspace.project.fieldwork.plans[-1]
        self.seen |= {
            "enterprises": len(workspace.assessment.forecast.enterprises),
            "plan": plan.code,
            "visits": [visit.id for visit in plan.visits],
            "title": self.window.windowTitle(),
            "version": version("precise-supervision"),
            "platform": f"{QApplication.platformName()}, Qt {qVersion()}",
            "product": sys.modules["supervisor_app"].__file__,
        }

    def _look_at(self, name: str) -> int:
        """Show a page, keep a picture of it, and count the charts that it drew."""
        from supervisor_app.window.widgets.chart import ChartView

        self.hands.click(self.window.rail.buttons[name])
        for _paint in range(2):
            self.window.grab().save(str(self.folder / f"{name}.png"))
            self.settle()
        return sum(bool(each.rendering) for each in self.window.page(name).findChildren(ChartView))

    def _read_manual(self) -> list[int]:
        """Turn to every chapter, and return the width of each picture, which is 0 if it is lost."""
        from supervisor_app.window.manual import Manual

        actions = self.window.findChildren(QAction)
        next(each for each in actions if each.shortcut() == QKeySequence("F1")).trigger()
        self.settle()
        (manual,) = self.window.findChildren(Manual)
        manual.grab().save(str(self.folder / "manual.png"))
        document, widths = manual.text.document(), []
        for chapter in range(manual.contents.count()):
            manual.contents.setCurrentRow(chapter)
            for name in re.findall(r'<img src="([^"]+)"', document.toHtml()):
                picture = document.resource(QTextDocument.ResourceType.ImageResource, QUrl(name))
                widths.append(picture.width() if picture else 0)
        manual.close()
        return widths

    def _press(self, parent: object, text: str) -> None:
        self.hands.click(self.hands.named(parent, text))

    def _export(self, page: object, button: str, name: str) -> None:
        self._answer(name)
        self._press(page, button)

    def _answer(self, name: str) -> None:
        """The save dialog is the system's, and cannot be clicked from here."""
        answer = str(self.folder / name), ""
        QFileDialog.getSaveFileName = lambda *_asked: answer  # type: ignore[method-assign]

    def _note(self, notice: Any) -> None:
        if notice.failure:
            log = notice.file.read_text(encoding="utf-8") if notice.file else ""
            self.seen["failures"].append(f"{notice.text}\n{log}")


def _import_everything() -> int:
    """Every library that the product names, even inside a function, has survived the pruning."""
    names: set[str] = set()
    for package in ("engine", "supervisor_app"):
        for file in Path(import_module(package).__path__[0]).rglob("*.py"):
            for node in ast.walk(ast.parse(file.read_bytes())):
                if isinstance(node, ast.Import):
                    names.update(alias.name for alias in node.names)
                elif isinstance(node, ast.ImportFrom) and node.module:
                    names.add(node.module)
    wanted = [name for name in names if name.partition(".")[0] not in sys.stdlib_module_names]
    return len([import_module(name) for name in sorted(wanted)])


def _drive() -> None:
    folder = Path(os.environ["PROOF_FOLDER"])
    try:
        tour = Tour(folder)
        getattr(tour, os.environ["PROOF_TOUR"])()
        tour.describe()
        seen = tour.seen
    except Exception:
        seen = {"failures": [traceback.format_exc()]}
    (folder / "report.part").write_text(json.dumps(seen))
    (folder / "report.part").replace(folder / "report.json")
    # The window stays open until the proof has taken the report.
    deadline = time.monotonic() + _PATIENCE
    while (folder / "report.json").exists() and time.monotonic() < deadline:
        time.sleep(0.1)
    QApplication.closeAllWindows()


@cache
def attach() -> None:
    """Once only, though a virtual environment reads its .pth files twice."""
    event_loop = QApplication.exec

    def driven(*_application: object) -> int:
        QTimer.singleShot(0, _drive)
        return event_loop()

    QApplication.exec = driven  # type: ignore[method-assign]
