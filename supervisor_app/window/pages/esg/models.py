"""The set-ups side by side, and what became of each feature."""

from supervisor_app.language import _
from supervisor_app.reports.study_tables import comparison_sheets, features_sheet
from supervisor_app.window.pages.esg.bench import Bench, Findings
from supervisor_app.window.pages.esg.tab import StudyTab, sheet_card
from supervisor_app.window.widgets.basics import STRETCH, button, clear, column, row, scrolling


class _Comparing(StudyTab):
    """Tables that gain the paper's set-up once it has been run."""

    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self.cards = column()
        self.run = button(_("Run the paper's set-up"), bench.compare, "primary")
        layout = column(row(self.run, STRETCH), (scrolling(self.cards), 1))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def present(self, findings: Findings) -> None:
        clear(self.cards)
        self.run.setVisible(findings.comparison is None)
        self.run.setEnabled(not self.bench.comparing)


class ModelsTab(_Comparing):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._asked: int | None = None

    def present(self, findings: Findings) -> None:
        super().present(findings)
        if findings.inquiry:
            for sheet in comparison_sheets(findings.inquiry, findings.comparison):
                self.cards.addWidget(sheet_card(sheet))
            self.cards.addStretch()
        # It starts by itself once, so that Cancel is not overruled.
        if self._asked != id(findings):
            self._asked = id(findings)
            self.bench.compare()


class FeaturesTab(_Comparing):
    def present(self, findings: Findings) -> None:
        super().present(findings)
        if findings.inquiry:
            sheet = features_sheet(findings.inquiry, findings.comparison)
            self.cards.addWidget(sheet_card(sheet, fitted=False))
