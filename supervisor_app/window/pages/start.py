"""The Start page. It imports nothing heavy, since it is shown before the engine has loaded."""

from collections.abc import Sequence
from datetime import datetime
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from supervisor_app.language import _
from supervisor_app.window.dialogs import ask_files
from supervisor_app.window.drafts import discard, drafts
from supervisor_app.window.preferences import recent_projects
from supervisor_app.window.theme import colours, icon
from supervisor_app.window.widgets.basics import (
    STRETCH,
    button,
    card,
    clear,
    column,
    holder,
    label,
    row,
    scrolling,
    tip,
)
from supervisor_app.wording.dates import date_and_time


class StartPage(QWidget):
    paths_chosen = Signal(list)
    sample_wanted = Signal()
    project_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._open_path: Path | None = None
        self.choose = button(_("Choose files…"), self.choose_files, "primary", "folder")
        self.sample = button(_("Try with sample data"), self.sample_wanted.emit)
        symbol = label()
        symbol.setPixmap(icon("drop", colours().accent).pixmap(44))
        texts = [
            symbol,
            label(_("Drop your yearly tables here"), "lead"),
            label(
                _(
                    "Certification tables, inspection records, penalties and financials, just as "
                    "they came: Excel, CSV, a zip or a folder."
                ),
                "muted",
                wrap=True,
            ),
        ]
        for each in texts:
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        zone = QFrame()
        zone.setObjectName("drop")
        buttons = row(STRETCH, self.choose, self.sample, STRETCH)
        zone.setLayout(column(*texts, buttons, gap=12, margin=32))
        self._projects = column(gap=2)
        opener = button(_("Open a project…"), self.project_wanted.emit, "link")
        middle = holder(
            column(
                label(_("Precise Supervision"), "figure"),
                label(
                    _(
                        "See who is likely to break which rule next year, and why, and draw a plan "
                        "that you can defend. Your data never leaves this computer."
                    ),
                    "muted",
                    wrap=True,
                ),
                zone,
                card(row(label(_("Recent projects"), "heading"), STRETCH, opener), self._projects),
                gap=12,
            )
        )
        middle.setMaximumWidth(720)
        centred = column(STRETCH, row(STRETCH, (middle, 20), STRETCH), STRETCH, STRETCH, margin=20)
        self.setLayout(column(scrolling(centred)))

    def choose_files(self) -> None:
        if paths := ask_files(self, _("Choose files")):
            self.paths_chosen.emit(paths)

    def follow(self, open_path: Path | None) -> None:
        """The open project's own draft is not listed, so the list changes with the project."""
        if open_path != self._open_path:
            self._open_path = open_path
            self._list_projects()

    def showEvent(self, event: QShowEvent) -> None:
        self._list_projects()

    def _list_projects(self) -> None:
        clear(self._projects)
        unsaved = [path for path in drafts().newest_first() if path != self._open_path]
        recent: Sequence[Path] = recent_projects()
        for path in unsaved:
            when = date_and_time(datetime.fromtimestamp(path.stat().st_mtime))
            name = drafts().project_name(path)
            text = (
                _("Unsaved work on {name} from {time}") if name else _("Unsaved work from {time}")
            )
            text = text.format(name=name, time=when)
            resume = button(text, partial(self.paths_chosen.emit, [path]), "link")
            remove = button(_("Discard"), partial(self._discard, path), "link")
            self._projects.addLayout(row(resume, STRETCH, remove))
        for path in recent:
            link = button(path.stem[:60], partial(self.paths_chosen.emit, [path]), "link")
            link.setToolTip(tip(str(path)))
            folder = self.fontMetrics().elidedText(
                str(path.parent), Qt.TextElideMode.ElideLeft, 280
            )
            self._projects.addLayout(row(link, STRETCH, label(folder, "muted")))
        if not unsaved and not recent:
            self._projects.addWidget(label(_("Projects that you save will appear here."), "muted"))

    def _discard(self, path: Path) -> None:
        discard(path)
        self._list_projects()
