"""One enterprise: who it is, where it stands, and the tabs that explain it."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QTabWidget

from supervisor_app.language import _, pgettext
from supervisor_app.window.pages.ranking.details import RankingDetails
from supervisor_app.window.pages.ranking.enterprise.enterprise import Enterprise
from supervisor_app.window.pages.ranking.enterprise.tabs import (
    ChecksTab,
    EnterpriseTab,
    ForecastTab,
    HistoryTab,
    PeersTab,
    WhyTab,
)
from supervisor_app.window.pages.ranking.enterprise.what_if import WhatIfTab
from supervisor_app.window.widgets.basics import STRETCH, button, column, label, row, set_role
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.numbers import percent

_BANNERS = {"A": "good", "B": "caution", "C": "bad"}


class EnterprisePanel(QFrame):
    """Only the tab in view is filled, so that moving down the list stays quick."""

    closed = Signal()

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setObjectName("card")
        self.setAccessibleName(_("Enterprise"))
        self.setMinimumWidth(400)
        self._workspace, self._row = workspace, 0
        self.name = label(role="lead", wrap=True)
        self._identity = label(role="muted", wrap=True)
        for each in (self.name, self._identity):
            each.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.standing, self._figures = label(), label(wrap=True)
        close = button("", self.closed.emit, "link", "close")
        close.setAccessibleName(pgettext("verb", "Close"))
        self.tabs = QTabWidget()
        self.tabs.setAccessibleName(_("Enterprise"))
        for title, tab in (
            (_("Why"), WhyTab()),
            (pgettext("what to check on a visit", "Checks"), ChecksTab()),
            (pgettext("noun", "Forecast"), ForecastTab()),
            (_("History"), HistoryTab()),
            (_("Peers"), PeersTab()),
            (_("What if"), WhatIfTab()),
        ):
            self.tabs.addTab(tab, title)
        self.tabs.currentChanged.connect(self.refresh)
        heading = row((column(self.name, self._identity, gap=2), 1), column(close, STRETCH))
        standing = row(self.standing, (self._figures, 1), gap=12)
        self.setLayout(column(heading, standing, (self.tabs, 1), margin=12))

    def show_row(self, row: int) -> None:
        self._row = row
        self.refresh()

    def refresh(self) -> None:
        workspace, at = self._workspace, self._row
        assessment, panel = workspace.assessment, workspace.panel
        if self.isHidden() or assessment is None or panel is None:
            return
        enterprise = Enterprise(
            workspace, RankingDetails.wanted_from(workspace), panel, assessment, at
        )
        who, letter = enterprise.identity, assessment.classes[at]
        self.name.setText((who["name"] or who["id"])[:120])
        self._identity.setText(" · ".join(filter(None, who[["id", "industry", "region"]]))[:160])
        self.standing.setText(class_title(letter))
        set_role(self.standing, _BANNERS[letter])
        figures = [_("Rank {rank:,}").format(rank=assessment.ranks[at])]
        if chance := percent(assessment.forecast.finding_chance[at]):
            figures.append(_("Finding chance {chance}").format(chance=chance))
        self._figures.setText(" · ".join(figures))
        tab = self.tabs.currentWidget()
        assert isinstance(tab, EnterpriseTab)
        tab.show_enterprise(enterprise)
