"""What every page shares: its heading, and its empty, working and failed states."""

from enum import Enum, auto

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QStackedLayout, QWidget

from supervisor_app.language import _
from supervisor_app.window.widgets.basics import column, holder, label, row, scrolling
from supervisor_app.window.widgets.placeholder import Placeholder
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.problems import describe_all


class Need(Enum):
    """What must exist before a page has anything to show."""

    NOTHING = auto()
    PANEL = auto()
    ASSESSMENT = auto()


class Page(QWidget):
    """A subclass fills `body` and `tools` in its constructor, and implements `refresh`."""

    needs = Need.ASSESSMENT

    def __init__(self, workspace: Workspace, title: str, subtitle: str = "") -> None:
        super().__init__()
        self.workspace = workspace
        self.subtitle = label(subtitle, "muted", wrap=True)
        self.tools = row()
        self.body = column(gap=10)
        self.placeholder = Placeholder()
        self._tools = holder(self.tools)
        self._states = QStackedLayout()
        heading = row((column(label(title, "title"), self.subtitle, gap=2), 1), self._tools)
        layout = column(heading, (self._states, 1), gap=10)
        layout.setContentsMargins(20, 12, 20, 12)
        self.setLayout(layout)
        self._states.addWidget(self.placeholder)
        self._states.addWidget(scrolling(self.body))
        self._purpose = subtitle
        workspace.changed.connect(self.follow)

    @property
    def ready(self) -> bool:
        return {
            Need.NOTHING: True,
            Need.PANEL: bool(self.workspace.panel and self.workspace.panel.years),
            Need.ASSESSMENT: self.workspace.assessment is not None,
        }[self.needs]

    def refresh(self) -> None:
        """Show the workspace. Called on every change, while the page is visible and ready."""
        raise NotImplementedError

    def release(self) -> None:
        """Let go of large things that are on screen. Called, visible or not, while not ready."""

    def follow(self) -> None:
        if not self.ready:
            self.release()
        if not self.isVisible():
            return
        if self.ready:
            self.refresh()
        else:
            self.subtitle.setText(self._purpose)
            self._explain_absence()
        self._tools.setVisible(self.ready)
        self._states.setCurrentIndex(int(self.ready))

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()

    def _explain_absence(self) -> None:
        workspace, say = self.workspace, self.placeholder.say
        if workspace.working:
            say("wait", workspace.working)
        elif not workspace.project.sources:
            detail = _("Drop your yearly tables anywhere in this window, or try the sample data.")
            say("drop", _("No data yet"), detail, (_("Go to Start"), lambda: workspace.go("start")))
        elif workspace.failure:
            mend = (_("Go to Data"), lambda: workspace.go("data"))
            say("warning", _("One more step is needed"), describe_all(workspace.failure), mend)
        else:
            self.placeholder.say_stopped(workspace.resume)
