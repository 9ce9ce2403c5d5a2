"""One battery over every page: its states, both languages, small screens and the keyboard."""

import re
import threading

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QScrollArea,
    QSlider,
    QTabBar,
    QTabWidget,
    QWidget,
)

from engine.jobs.sample import sample_sources
from engine.project.project import Project
from engine.tables.sources import Source
from resources.catalogues import TRANSLATIONS, languages
from supervisor_app.window.manual import MANUAL, Manual, chapters
from supervisor_app.window.rail import STOPS
from supervisor_app.window.tasks import Runner
from tests.translations import forms, read
from tests.window import close_window, load, open_window, settle, shown_text, visit

WORKING_PAGES = [name for name in STOPS if name not in ("start", "data")]
INPUTS = (QAbstractButton, QComboBox, QLineEdit, QAbstractSpinBox, QSlider, QPlainTextEdit)
# A 1366x768 laptop, and 1920x1080 at 150% and at 200%, less the title bar and the task bar.
MANUALS = [code for code in languages() if (MANUAL / f"{code}.md").exists()]
SCREENS = [(1366, 700), (1280, 650), (960, 480)]


def views(page):
    """The page with each of its tabs in front in turn."""
    yield page
    seen = set()
    while waiting := [t for t in page.findChildren(QTabWidget) if t.isVisible() and t not in seen]:
        seen.add(tabs := waiting[0])
        for at in range(tabs.count()):
            if tabs.isTabVisible(at):
                tabs.setCurrentIndex(at)
                settle()
                yield page


def visible(page, kind=QWidget):
    return [each for each in page.findChildren(kind) if each.isVisible()]


def clipped(page):
    for each in visible(page):
        if isinstance(each, QLabel) and each.wordWrap():
            cut = each.heightForWidth(each.width()) > each.height() + 2
        elif isinstance(each, QLabel | QAbstractButton):
            cut = bool(each.text()) and each.sizeHint().width() > each.width() + 2
        elif isinstance(each, QScrollArea):
            cut = each.horizontalScrollBar().maximum() > 0
        else:
            continue
        if cut:
            yield (
                each.text() if hasattr(each, "text") else f"{type(each.parent()).__name__} scrolls"
            )


def is_part_of_another(widget):
    return isinstance(widget.parent(), (*INPUTS, QTabBar, QAbstractItemView))


@pytest.mark.parametrize("name", WORKING_PAGES)
def test_a_page_says_what_to_do_when_empty_working_or_failed(window, name, monkeypatch):
    page, workspace = visit(window, name), window.project_actions.workspace
    assert "No data yet" in shown_text(page) and page.placeholder.button.isVisible()
    # So small a file could be read before the page is looked at, so the threads wait.
    looked, work = threading.Event(), Runner._work
    monkeypatch.setattr(Runner, "_work", lambda *args: looked.wait() and work(*args))
    try:
        workspace.open(Project((Source("firms.csv", b"id,EVA\na,1\nb,0"),)))
        assert "Reading the files" in shown_text(page)
    finally:
        looked.set()
    settle()
    assert "firms.csv" in shown_text(page) and page.placeholder.button.text() == "Go to Data"


@pytest.mark.parametrize("language", languages())
def test_every_view_fits_is_named_takes_the_keyboard_and_speaks_the_language(qapp, language):
    window, faults = open_window(language), set()
    load(window, Project(sample_sources(language, enterprises=200)))
    visit(window, "ranking").table.select(0)
    window.page("plan")
    for name in STOPS:
        for page in views(visit(window, name)):
            for size in SCREENS:
                window.resize(*size)
                settle()
                assert (window.width(), window.height()) == size
                faults |= {(name, size, text) for text in clipped(page)}
            for each in visible(page):
                is_input = isinstance(each, (*INPUTS, QAbstractItemView))
                if is_input and not isinstance(each, QHeaderView) and not is_part_of_another(each):
                    words = each.text() if isinstance(each, QAbstractButton) else ""
                    if not (words or each.accessibleName()):
                        faults.add((name, "unnamed", type(each).__name__))
                    if not each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value:
                        faults.add((name, "no keyboard", words or each.accessibleName()))
            text = shown_text(page)
            pattern = r"\b[a-z]+_[a-z]+\b|\{\w+\}|\bnan\b"
            pattern += r"|\b[a-z]{2,} [a-z]{2,}\b" if language == "zh" else r"|[\u4e00-\u9fff]+"
            faults |= {(name, "wording", found) for found in re.findall(pattern, text)}
    close_window(window)
    assert sorted(faults, key=str) == []


def test_the_manual_opens_at_the_page_in_view(window):
    visit(window, "plan")
    window.show_manual()
    manual = window.findChild(Manual)
    assert manual.contents.currentItem().text() == "Plan"
    assert "Draw" in manual.text.toPlainText()
    manual.close()


@pytest.mark.parametrize("language", MANUALS)
def test_the_manual_has_every_chapter_and_picture(language):
    found = chapters(language)
    assert len(found) == len(chapters("en")) >= len(STOPS)
    pictures = re.findall(r"!\[.*?\]\((.*?)\)", "".join(found))
    assert len(pictures) >= len(STOPS) and all((MANUAL / each).is_file() for each in pictures)


@pytest.mark.parametrize("language", MANUALS)
def test_the_manual_names_controls_as_the_window_does(language):
    texts = read(TRANSLATIONS / "zh.po" if language == "en" else TRANSLATIONS / f"{language}.po")
    words = [text for each in texts for text in forms(each.id if language == "en" else each.string)]
    known = {re.sub(r"…| ?[(（].*", "", each) for each in words}
    bold = set(re.findall(r"\*\*(.+?)\*\*", "".join(chapters(language))))
    assert bold and {each for each in bold - known if "Ctrl+" not in each} == set()
