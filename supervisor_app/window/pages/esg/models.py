"""The set-ups side by side, and what became of each feature."""

from supervisor_app.language import _
from supervisor_app.reports.study_tables import comparison_sheets, features_sheet
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.pages.esg.tab import StudyTab, sheet_card
from supervisor_app.window.widgets.basics import STRETCH, button, clear, column, row, scrolling
from supervisor_app.window.widgets.on_screen import OnScreen


class _Comparing(StudyTab):
    """Tables that gain the paper's set-up once it has been run."""

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self.cards = column()
        self.run = button(_("Run the paper's set-up"), open_study.compare, "primary")
        layout = column(row(self.run, STRETCH), (scrolling(self.cards), 1))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def present(self, listed: ListedStudy) -> None:
        clear(self.cards)
        self.run.setVisible(self.open_study.comparison is None)
        self.run.setEnabled(not self.open_study.comparing)


class ModelsTab(_Comparing):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._compared = OnScreen()

    def present(self, listed: ListedStudy) -> None:
        super().present(listed)
        if listed.inquiry:
            for sheet in comparison_sheets(listed.inquiry, self.open_study.comparison):
                self.cards.addWidget(sheet_card(sheet))
            self.cards.addStretch()
        # The comparison starts by itself only once, or it would start again after Cancel.
        if self._compared.changes_to(listed):
            self.open_study.compare()


class FeaturesTab(_Comparing):
    def present(self, listed: ListedStudy) -> None:
        super().present(listed)
        if listed.inquiry:
            sheet = features_sheet(listed.inquiry, self.open_study.comparison)
            self.cards.addWidget(sheet_card(sheet, fitted=False))
