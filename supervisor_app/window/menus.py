"""The menu bar and its shortcuts."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Protocol

from PySide6.QtGui import QAction, QActionGroup, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar

from resources.catalogues import languages
from supervisor_app.language import _, current_language, language_name, pgettext
from supervisor_app.window.preferences import recall
from supervisor_app.window.rail import STOPS

if TYPE_CHECKING:
    from supervisor_app.window.project_actions import ProjectActions

_Key = QKeySequence.StandardKey


class MenuOwner(Protocol):
    """What the menus ask of the main window."""

    def when_loaded(self, action: "Callable[[ProjectActions], object]") -> None: ...
    def choose_files(self) -> None: ...
    def choose_project(self) -> None: ...
    def choose_language(self, code: str) -> None: ...
    def choose_theme(self, choice: str) -> None: ...
    def go(self, name: str) -> None: ...
    def show_manual(self) -> None: ...
    def close(self) -> bool: ...


@dataclass(frozen=True)
class Menus:
    """The entries that are not always possible."""

    need_data: tuple[QAction, ...]
    undo: QAction
    redo: QAction

    def allow(self, *, has_data: bool, can_undo: bool, can_redo: bool) -> None:
        for action in self.need_data:
            action.setEnabled(has_data)
        self.undo.setEnabled(can_undo)
        self.redo.setEnabled(can_redo)


def build_menus(bar: QMenuBar, window: MenuOwner) -> Menus:
    def later(action: "Callable[[ProjectActions], object]") -> Callable[[], None]:
        return partial(window.when_loaded, action)

    file = bar.addMenu(_("&File"))
    _add(file, _("New project"), later(lambda actions: actions.start_afresh()), _Key.New)
    _add(file, _("Add files…"), window.choose_files, "Ctrl+I")
    _add(file, _("Open a project…"), window.choose_project, _Key.Open)
    file.addSeparator()
    save = _add(file, _("Save"), later(lambda actions: actions.save()), _Key.Save)
    save_as = _add(file, _("Save as…"), later(lambda actions: actions.save_as()), "Ctrl+Shift+S")
    file.addSeparator()
    _add(file, _("Quit"), window.close, "Ctrl+Q")

    edit = bar.addMenu(_("&Edit"))
    undo = _add(edit, _("Undo"), later(lambda actions: actions.workspace.undo()), _Key.Undo)
    redo = _add(edit, _("Redo"), later(lambda actions: actions.workspace.redo()), "Ctrl+Y")
    redo.setShortcuts([QKeySequence("Ctrl+Y"), QKeySequence("Ctrl+Shift+Z")])
    edit.addSeparator()
    log = _add(edit, _("Log of decisions…"), later(lambda actions: actions.show_log()))

    view = bar.addMenu(_("&View"))
    for number, (name, stop) in enumerate(STOPS.items(), 1):
        _add(view, _(stop.title), partial(window.go, name), f"Ctrl+{number}")
    view.addSeparator()
    themes = {
        "system": _("Follow the system"),
        "light": pgettext("appearance", "Light"),
        "dark": pgettext("appearance", "Dark"),
    }
    _choices(view.addMenu(_("Appearance")), themes, recall("theme", "system"), window.choose_theme)
    # Never translated, so that it can be found from the wrong language.
    language = bar.addMenu("语言 / &Language")
    language.aboutToShow.connect(partial(_list_languages, language, window.choose_language))

    _add(bar.addMenu(_("&Help")), _("Manual"), window.show_manual, "F1")
    return Menus((save, save_as, log), undo, redo)


def _list_languages(menu: QMenu, chosen: Callable[[str], None]) -> None:
    """Each name is in its own catalogue, so the names are read only when the menu first opens."""
    if menu.isEmpty():
        names = {code: language_name(code) for code in languages()}
        _choices(menu, names, current_language(), chosen)


def _add(
    menu: QMenu, text: str, chosen: Callable[[], object], key: QKeySequence.StandardKey | str = ""
) -> QAction:
    action = menu.addAction(text)
    action.setShortcut(QKeySequence(key))
    action.triggered.connect(lambda: chosen())
    return action


def _choices(
    menu: QMenu, options: dict[str, str], current: str, chosen: Callable[[str], None]
) -> None:
    group = QActionGroup(menu)
    for value, text in options.items():
        action = group.addAction(_add(menu, text, partial(chosen, value)))
        action.setCheckable(True)
        action.setChecked(value == current)
