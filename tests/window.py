"""Driving the real window in tests, screenshots and benchmarks."""

import time

from PySide6.QtCore import QCoreApplication, QEvent, QEventLoop, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from supervisor_app.window.shell import MainWindow
from supervisor_app.window.tasks import runner


def pause(seconds):
    """One turn of the event loop, then a rest in which working threads can run."""
    QApplication.processEvents(QEventLoop.ProcessEventsFlag.AllEvents)
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    time.sleep(seconds)


def settle(timeout=120):
    """Run the event loop until no background work is left."""
    deadline, quiet = time.monotonic() + timeout, 0
    while quiet < 4:
        assert time.monotonic() < deadline, "background work did not end"
        pause(0.001 if quiet else 0.005)
        quiet = quiet + 1 if runner().idle else 0


def open_window(language="en", size=(1366, 768)):
    window = MainWindow(language)
    window.resize(*size)
    window.show()
    deadline = time.monotonic() + 60
    while window.project_actions is None:
        assert time.monotonic() < deadline, "the engine did not load"
        settle()
    return window


def close_window(window):
    window.close()
    window.deleteLater()
    settle()


def load(window, project):
    """Open a Project, or files by their paths."""
    if isinstance(project, list):
        window.open_paths(project)
    else:
        window.project_actions.workspace.open(project)
    settle()
    return window.project_actions.workspace


def visit(window, name):
    click(window.rail.buttons[name])
    return window.page(name)


def named(parent, name, kind=QWidget):
    """The visible widget with this text or accessible name."""
    for each in parent.findChildren(kind):
        text = each.text().strip() if isinstance(each, QAbstractButton) else None
        if each.isVisible() and name in (text, each.accessibleName()):
            return each
    raise LookupError(name)


def click(widget):
    assert widget.isVisible() and widget.isEnabled()
    QTest.mouseClick(widget, Qt.MouseButton.LeftButton)
    settle()


def shown_text(parent):
    return "\n".join(each.text() for each in parent.findChildren(QLabel) if each.isVisible())
