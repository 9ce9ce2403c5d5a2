"""The main window: the rail, the pages, and files dropped on them."""

import gc
import sys
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QByteArray, QLocale, QSize, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QIcon, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QMainWindow, QMenuBar, QStackedWidget, QWidget

from engine.progress import Progress
from engine.project.naming import SUFFIX
from resources import FOLDER
from supervisor_app.language import _, set_language
from supervisor_app.window.dialogs import ask_files
from supervisor_app.window.errors import refuse
from supervisor_app.window.menus import build_menus
from supervisor_app.window.pages.start import StartPage
from supervisor_app.window.preferences import recall, remember, store
from supervisor_app.window.rail import STOPS, Rail
from supervisor_app.window.status import Status
from supervisor_app.window.tasks import Task, runner
from supervisor_app.window.theme import apply_theme, translate_qt
from supervisor_app.window.widgets.basics import holder, row

if TYPE_CHECKING:
    from supervisor_app.window.project_actions import ProjectActions

_NARROW_BELOW = 1180
_BETWEEN_PAGES_MILLISECONDS = 30
_M_ARENA_MAX = -8
_PAGES = "supervisor_app.window.pages"


class MainWindow(QMainWindow):
    """`project_actions` is None until the engine has loaded. Until then, requests are queued."""

    def __init__(self, language: str | None = None) -> None:
        super().__init__()
        self.project_actions: ProjectActions | None = None
        self.pages: dict[str, QWidget] = {}
        self.current = "start"
        self._waiting: list[Callable[[ProjectActions], object]] = []
        self._loading = Task(self)
        self.setAcceptDrops(True)
        self.setMinimumSize(900, 480)
        self.setWindowIcon(QIcon(str(FOLDER / "icons" / "application.svg")))
        self.resize(self.screen().availableSize().boundedTo(QSize(1366, 820)))
        geometry = store().value("geometry")
        if isinstance(geometry, QByteArray):
            self.restoreGeometry(geometry)
        runner().refused.connect(self._refuse)
        set_language(language or recall("language"))
        self._build()

    def _build(self) -> None:
        """Build every widget. It runs again for a new language or theme."""
        apply_theme(recall("theme", "system"))
        translate_qt()
        # Widgets take their parent's locale, and this window is older than the choice of language.
        self.setLocale(QLocale())
        self.rail, self.status, self._stack = Rail(), Status(), QStackedWidget()
        self.rail.set_narrow(self.width() < _NARROW_BELOW)
        self.rail.chosen.connect(self.go)
        self.rail.help_wanted.connect(self.show_manual)
        self.start = StartPage()
        self.start.paths_chosen.connect(self.open_paths)
        self.start.sample_wanted.connect(
            lambda: self.when_loaded(lambda actions: actions.open_sample())
        )
        self.start.project_wanted.connect(self.choose_project)
        self.pages = {"start": self.start}
        self._stack.addWidget(self.start)
        self.setCentralWidget(holder(row(self.rail, (self._stack, 1), gap=0)))
        self.setStatusBar(self.status)
        self.setMenuBar(bar := QMenuBar())
        self._menus = build_menus(bar, self)
        self.follow()
        self.go(self.current)

    def choose_language(self, code: str) -> None:
        remember("language", code)
        set_language(code)
        QTimer.singleShot(0, self, self._build)

    def choose_theme(self, choice: str) -> None:
        remember("theme", choice)
        QTimer.singleShot(0, self, self._build)

    def go(self, name: str) -> None:
        self.current = name
        self.rail.buttons[name].setChecked(True)
        if name in self.pages or self.project_actions:
            self._stack.setCurrentWidget(self.page(name))
        else:
            self.when_loaded(lambda _actions: self.go(self.current))

    def page(self, name: str) -> Any:
        if name not in self.pages:
            assert self.project_actions
            module, _dot, page = STOPS[name].page.rpartition(".")
            self.pages[name] = getattr(import_module(f"{_PAGES}.{module}"), page)(
                self.project_actions.workspace
            )
            self._stack.addWidget(self.pages[name])
        return self.pages[name]

    def open_paths(self, paths: list[Path]) -> None:
        self.when_loaded(lambda actions: actions.open_paths(paths))

    def choose_files(self) -> None:
        self.start.choose_files()

    def choose_project(self) -> None:
        if paths := ask_files(self, _("Open a project"), f"*{SUFFIX}"):
            self.open_paths(paths[:1])

    def show_manual(self) -> None:
        from supervisor_app.window.manual import show_manual

        show_manual(self, self.current)

    def when_loaded(self, action: "Callable[[ProjectActions], object]") -> None:
        if self.project_actions:
            action(self.project_actions)
        else:
            self._waiting.append(action)

    def follow(self) -> None:
        """Keep the title, the menus and the status bar true of the open project."""
        actions, product = self.project_actions, _("Precise Supervision")
        name = actions.name if actions else ""
        self.setWindowTitle(f"{name} – {product}" if name else product)
        self.status.show_saved(actions.autosave.state if actions else "")
        self.start.follow(actions.autosave.store.path if actions else None)
        session = actions.workspace.session if actions else None
        self._menus.allow(
            has_data=bool(session and session.project.sources),
            can_undo=bool(session and session.can_undo),
            can_redo=bool(session and session.can_redo),
        )

    def showEvent(self, event: QShowEvent) -> None:
        QTimer.singleShot(20, self, self._load)

    def _load(self) -> None:
        if not self.project_actions and not self._loading.running:
            _share_heap()
            self._loading.start(_import_engine, self._loaded)

    def _loaded(self, _nothing: None) -> None:
        from supervisor_app.window.project_actions import ProjectActions

        self.project_actions = actions = ProjectActions(self)
        actions.changed.connect(self.follow)
        actions.results_dropped.connect(self._load_results)
        actions.workspace.page_wanted.connect(self.go)
        actions.workspace.enterprise_wanted.connect(self._show_enterprise)
        actions.workspace.rows_wanted.connect(self._show_rows)
        while self._waiting:
            self._waiting.pop(0)(actions)
        self._loading.start(_import_pages, self._imported)

    def _imported(self, _nothing: None) -> None:
        # The libraries' objects live for ever, so later collections need not look at them.
        gc.freeze()
        self._build_ahead()

    def _build_ahead(self) -> None:
        """Build the pages one by one while nothing else runs, so that the first visit to each is
        quick.
        """
        waiting = [name for name in STOPS if name not in self.pages]
        if waiting and self.isVisible():
            if runner().idle:
                self.page(waiting[0]).ensurePolished()
            QTimer.singleShot(_BETWEEN_PAGES_MILLISECONDS, self, self._build_ahead)

    def _show_enterprise(self, enterprise_id: str) -> None:
        self.go("ranking")
        self.page("ranking").show_enterprise(enterprise_id)

    def _show_rows(self, title: str, chosen: object) -> None:
        self.go("ranking")
        self.page("ranking").show_group(title, chosen)

    def _load_results(self, paths: list[Path]) -> None:
        self.go("results")
        self.page("results").load(paths)

    def _refuse(self, refusal: Any) -> None:
        refuse(refusal)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.rail.set_narrow(self.width() < _NARROW_BELOW)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        urls = event.mimeData().urls()
        self.open_paths([Path(url.toLocalFile()) for url in urls if url.isLocalFile()])

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.project_actions and not self.project_actions.autosave.close(quitting=True):
            event.ignore()
            return
        store().setValue("geometry", self.saveGeometry())
        self.hide()
        runner().shut_down()


def _share_heap() -> None:
    """Make glibc use one heap, or each thread's heap keeps the memory of its freed arrays."""
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).mallopt(_M_ARENA_MAX, 1)


def _import_engine(progress: Progress) -> None:
    import_module("supervisor_app.window.project_actions")


def _import_pages(progress: Progress) -> None:
    """Import what the first clicks will need, so that they do not wait for it."""
    for stop in STOPS.values():
        progress(0)
        import_module(f"{_PAGES}.{stop.page.rpartition('.')[0]}")
