"""Take the manual's screenshots of the real window, on the invented sample, in each language.

xvfb-run -s "-screen 0 1366x768x24" python -m tests.pictures
"""

import os
import random
import tempfile

from PIL import Image, ImageOps
from PySide6.QtWidgets import QApplication

from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.results.reports import with_reports
from supervisor_app.palette import LIGHT
from supervisor_app.window.manual import MANUAL
from tests.window import close_window, open_window, settle, visit

SIZE = (1366, 768)


def invent_results(workspace, plan):
    """Two visits in three are made, and each finds a problem with its forecast chance."""
    chance, assessment, reports = random.Random(0), workspace.assessment, []
    for each in plan.visits[::3] + plan.visits[1::3]:
        found = chance.random() < assessment.forecast.finding_chance[assessment.row_of(each.id)]
        outcome = Outcome.PROBLEM if found else Outcome.NO_PROBLEM
        reports.append(VisitReport(plan.code, each.id, outcome, ("EVA",) if found else ()))
    workspace.edit("", fieldwork=with_reports(workspace.project.fieldwork, reports))


def tour(window):
    """Yields each picture's name when the window shows it."""
    yield "start"
    window.project_actions.open_sample()
    settle()
    yield "ranking"
    window.page("ranking").table.select(int(window.page("ranking").table.rows[3]))
    yield "enterprise"
    for name in ("data", "rules", "evidence", "esg"):
        visit(window, name)
        yield name
    page = visit(window, "plan")
    page.draw("sample")
    yield "plan"
    invent_results(window.project_actions.workspace, page.in_force)
    results = visit(window, "results")
    results.tabs.setCurrentWidget(results.progress)
    yield "results"


def save(window, path):
    """Framed, and with a palette of 256 colours, which is a third of the size."""
    window.grab().save(str(path))
    framed = ImageOps.expand(Image.open(path).convert("RGB"), 2, LIGHT.line)
    framed.quantize(dither=Image.Dither.NONE).save(path, optimize=True)


if __name__ == "__main__":
    app = QApplication([])
    for language in sorted(path.stem for path in MANUAL.glob("*.md")):
        with tempfile.TemporaryDirectory() as home:
            os.environ["PRECISE_SUPERVISION_HOME"] = home
            (MANUAL / language).mkdir(parents=True, exist_ok=True)
            window = open_window(language, SIZE)
            for name in tour(window):
                for _redrawn in range(3):
                    settle()
                save(window, MANUAL / language / f"{name}.png")
            close_window(window)
