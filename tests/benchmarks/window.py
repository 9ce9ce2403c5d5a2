"""The window: start-up, each job with its longest stall, each quick action, and Cancel.

    python -m tests.benchmarks.window [start] [sample] [taiwan] [province]

A stall is the longest gap between ticks of a 2 ms timer on the window's thread. The peak is the
process's memory so far.
"""

import os
import resource
import sys
import tempfile
import time
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from supervisor_app.window.application import share_interpreter
from supervisor_app.window.rail import STOPS
from supervisor_app.window.shell import MainWindow
from supervisor_app.window.tasks import runner
from tests.benchmarks.inputs import invented, taiwan, timed
from tests.records import TAIWAN, WEIGHTS
from tests.window import close_window, named

_SHOWN_THEN_LEAVE = """
import os
from PySide6.QtWidgets import QApplication, QMainWindow
def leave():
    QApplication.processEvents()
    assert any(each.windowHandle() and each.isVisible() for each in QApplication.topLevelWidgets())
    os._exit(0)
QApplication.exec = staticmethod(leave)
"""
_EMPTY = """
app, window = QApplication([]), QMainWindow()
window.resize(1366, 768)
window.show()
app.exec()
"""
_OURS = "from supervisor_app.cli.main import run; run()"


def start_up():
    empty, ours = (
        min(timed(sys.executable, "-c", _SHOWN_THEN_LEAVE + script)[0] for _ in range(7))
        for script in (_EMPTY, _OURS)
    )
    print(f"start-up: empty window {empty:.3f} s, ours {ours:.3f} s, {ours / empty:.2f}x")


def watch(name, action, until=None):
    """Prints the time to the result, and the worst stall until all background work has ended."""
    loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)
    start = last = time.perf_counter()
    stall, quiet, finished = 0.0, 0, None

    def tick():
        nonlocal last, stall, quiet, finished
        now = time.perf_counter()
        stall, last = max(stall, now - last), now
        if finished is None and (until() if until else runner().idle):
            finished = now
        quiet = quiet + 1 if runner().idle else 0
        if quiet > 15 and finished:
            loop.quit()

    timer.timeout.connect(tick)
    QTimer.singleShot(0, lambda: (action(), timer.start()))
    loop.exec()
    timer.stop()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    figures = f"{finished - start:8.3f} s   stall {1000 * stall:4.0f} ms   peak {peak:.2f} GiB"
    print(f"  {name:26}{figures}", flush=True)


def at_once():
    return True


def rank(window, paths, weights):
    workspace = window.project_actions.workspace
    watch("read the files", lambda: window.open_paths(paths), lambda: workspace.panel)
    rules = workspace.project.rules
    for name, weight in weights.items():
        rules = rules.with_weight(name, weight)
    if weights:
        watch("forecast", lambda: workspace.edit("", rules=rules), lambda: workspace.assessment)
    watch("autosave", window.project_actions.autosave.save)


def browse(window):
    watch("open Ranking", lambda: window.go("ranking"), at_once)
    page = window.page("ranking")
    table, bar = page.table, page.table.verticalScrollBar()
    for name, action in {
        "scroll": lambda: bar.setValue(bar.maximum() // 2),
        "sort by name": lambda: table.sort_by(2),
        "sort by chance": lambda: table.sort_by(4),
        "search": lambda: page.filters.search.setText("s"),
        "clear the search": page.filters.search.clear,
        "select one": lambda: table.select(int(table.rows[5])),
        "select the next": lambda: table.select(int(table.rows[6])),
        "select all": table.selectAll,
        "open Rules": lambda: window.go("rules"),
        "move a weight": lambda: next(iter(window.page("rules").weights.sliders.values())).setValue(
            -30
        ),
        "back to Ranking": lambda: window.go("ranking"),
    }.items():
        watch(name, action, at_once)
    watch("export the ranking", page.export)


def cancel(window):
    """From pressing Cancel during a forward test to the end of its thread."""
    loop = QEventLoop()
    window.go("evidence")
    QTimer.singleShot(300, loop.quit)
    loop.exec()
    if runner().titled():
        watch("cancel", window.status.cancel.click)
        watch("evidence", named(window.page("evidence"), "Resume").click)


def plan(window):
    watch("open Plan", lambda: window.go("plan"))
    page = window.page("plan")
    watch("draw", page.draw)
    watch("export the plan", page.exports.workbook)
    watch("export the public file", page.exports.public)
    if len(page.in_force.visits) < 5000:
        watch("export the briefs", page.exports.briefs)
    watch("open Results", lambda: window.go("results"))


def year(title, paths, weights, folder):
    print(title)
    window = MainWindow("en")
    window.resize(1366, 768)
    watch("load the engine", window.show, lambda: len(window.pages) == len(STOPS))
    rank(window, paths, weights)
    watch("open Data", lambda: window.go("data"), at_once)
    browse(window)
    cancel(window)
    watch("export the evidence", window.page("evidence").export.click)
    watch("open ESG risk", lambda: window.go("esg"))
    plan(window)
    project = folder / f"{len(title)}.supervision"
    watch("save the project", lambda: window.project_actions.autosave.save_as(project))
    watch("close the project", window.project_actions.start_afresh)
    workspace = window.project_actions.workspace
    watch("open the project", lambda: window.open_paths([project]), lambda: workspace.assessment)
    close_window(window)


def main(names, folder):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ["PRECISE_SUPERVISION_HOME"] = str(folder)
    if "start" in names:
        start_up()
    share_interpreter(QApplication([]))
    QFileDialog.getSaveFileName = lambda _parent, _title, name, kinds: (
        str(folder / Path(name).name),
        kinds,
    )
    if "sample" in names:
        year("3,700 invented enterprises", [invented(3700, 5)], {}, folder)
    if "taiwan" in names and TAIWAN.exists():
        year("Taiwan, from a workbook", [taiwan()], WEIGHTS[TAIWAN], folder)
    if "province" in names:
        year("500,000 invented sites over ten years", [invented(500_000, 10, False)], {}, folder)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1:] or ["start", "sample", "taiwan", "province"], Path(scratch))
