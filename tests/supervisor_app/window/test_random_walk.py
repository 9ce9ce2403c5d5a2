"""A seeded walk through the real window. The fixture fails it on any leak."""

import os
import random
from collections import Counter

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QDialog,
    QLineEdit,
    QSlider,
    QTabBar,
    QTableView,
    QWidget,
)

from engine.jobs.sample import sample_inspectors, sample_sources
from engine.problems import Refusal
from supervisor_app.window.errors import refuse
from supervisor_app.window.rail import STOPS
from supervisor_app.window.tasks import runner
from tests.window import pause, settle

ACTIONS = 2000
TYPED = ["", "a", "化工", "=1+1", "<b>x</b>", "0", "7", "-3", "1e999", "{x}", "$a$", "DEMO-0001"]
KEYS = [Qt.Key.Key_Down, Qt.Key.Key_End, Qt.Key.Key_Return, Qt.Key.Key_Escape, Qt.Key.Key_Tab]
USABLE = (QAbstractButton, QComboBox, QSlider, QAbstractSpinBox, QLineEdit, QTabBar, QTableView)


def use(widget, chance):
    if isinstance(widget, QAbstractButton):
        menu = getattr(widget, "menu", lambda: None)()
        if menu and menu.actions():
            chance.choice(menu.actions()).trigger()
        else:
            widget.click()
    elif isinstance(widget, QComboBox | QTabBar):
        widget.setCurrentIndex(chance.randrange(max(1, widget.count())))
        if isinstance(widget, QComboBox):
            widget.activated.emit(widget.currentIndex())
    elif isinstance(widget, QSlider):
        widget.setValue(chance.randint(widget.minimum(), widget.maximum()))
    elif isinstance(widget, QAbstractSpinBox):
        widget.stepBy(chance.choice([-1000, -3, -1, 1, 3, 40]))
    elif isinstance(widget, QLineEdit):
        widget.selectAll()
        widget.insert(chance.choice(TYPED))
        QTest.keyClick(widget, Qt.Key.Key_Return)
    else:
        spot = QPoint(chance.randrange(400), chance.randrange(200))
        target = chance.choice([widget.viewport(), widget.horizontalHeader().viewport()])
        QTest.mouseClick(target, Qt.MouseButton.LeftButton, pos=spot)
        QTest.keyClick(widget, chance.choice(KEYS))


@pytest.mark.qt_no_exception_capture
def test_two_thousand_actions_raise_nothing(window, tmp_path, saved, monkeypatch):
    chance = random.Random(os.environ.get("WALK_SEED", "0"))
    sources = sample_sources(enterprises=90, years=4)
    files = [tmp_path / each.name for each in (*sources, sample_inspectors())]
    for path, source in zip(files, (*sources, sample_inspectors()), strict=True):
        path.write_bytes(source.data)

    def any_file(*_arguments):
        return [str(chance.choice([*files, *(each for each in saved if each.exists())]))], ""

    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getOpenFileNames", any_file)
    monkeypatch.setattr("PySide6.QtGui.QDesktopServices.openUrl", lambda _url: True)
    monkeypatch.setattr(
        "supervisor_app.window.project_actions.sample_sources", lambda _language: sources
    )
    monkeypatch.setattr("supervisor_app.window.drafts.QFile.moveToTrash", lambda _file: False)
    errors = []

    def hook(_kind, error, _trace):
        """As in the application, a refusal of what the user asked for is shown as a notice."""
        refuse(error) if isinstance(error, Refusal) else errors.append(error)

    monkeypatch.setattr("sys.excepthook", hook)
    actions, used = window.project_actions, Counter()
    chores = {
        lambda: window.go(chance.choice(list(STOPS))): 100,
        actions.workspace.undo: 14,
        actions.workspace.redo: 8,
        lambda: window.status.cancel.click(): 8,
        lambda: window.resize(chance.randint(900, 1600), chance.randint(480, 900)): 8,
        lambda: window.open_paths(chance.sample(files[:3], 2)): 4,
        actions.open_sample: 4,
        lambda: window.page("plan").draw(): 6,
        actions.save: 3,
        actions.start_afresh: 1,
        lambda: window.choose_language(chance.choice(["en", "zh"])): 1,
        lambda: window.choose_theme(chance.choice(["light", "dark"])): 1,
    }
    actions.open_sample()
    for _action in range(ACTIONS):
        dialogs = [each for each in window.findChildren(QDialog) if each.isVisible()]
        scope = dialogs[-1] if dialogs else window.page(window.current)
        widgets = [
            each
            for each in scope.findChildren(QWidget)
            if isinstance(each, USABLE) and each.isVisible() and each.isEnabled()
        ]
        if popup := QApplication.activePopupWidget():
            popup.close()
        if dialogs and (not widgets or chance.random() < 0.2):
            dialogs[-1].reject()
        elif widgets and (dialogs or chance.random() < 0.88):
            used[window.current] += 1
            use(chance.choice(widgets), chance)
        else:
            chance.choices(list(chores), list(chores.values()))[0]()
        # Mostly wait for the ranking as a person would, and sometimes press on without it.
        patient = chance.random() < 0.85
        pause(0.001)
        while patient and actions.workspace.working:
            pause(0.004)
        if errors:
            raise errors[0]
        assessment = actions.workspace.assessment
        assert (
            assessment is None
            or assessment.rules.indicators == actions.workspace.project.rules.indicators
        )
    for run in runner().titled():
        runner().stop(run)
    for dialog in window.findChildren(QDialog):
        dialog.reject()
    settle()
    assert errors == []
    assert used.keys() == STOPS.keys()
