"""The Evidence page's views of the forward test: the result, the methods, and who is drawn."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from engine.evidence.verdict import Conclusion
from engine.jobs.evidence import EvidenceSummary
from supervisor_app.charts import evidence as charts
from supervisor_app.language import _
from supervisor_app.reports import evidence as tables
from supervisor_app.reports.columns import Column
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    card,
    column,
    holder,
    label,
    row,
    scrolling,
    set_role,
    show_text,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.fields import fields_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.wording import evidence as words

_TONES = {Conclusion.BETTER: "good", Conclusion.NO_BETTER: "bad"}


class ResultTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.lead = label(role="lead", wrap=True)
        self.verdict = label(role="good", wrap=True)
        self.limits = label(role="caution", wrap=True)
        self.findings = ChartView(_("Findings against visits"), 220)
        self.calibration = ChartView(_("Calibration"), 220)
        cards = [
            card(label(title, "heading"), (chart, 1), label(note, "muted", wrap=True))
            for title, chart, note in (
                (_("Findings against visits"), self.findings, words.draw_note()),
                (_("Did the chances come true?"), self.calibration, words.calibration_note()),
            )
        ]
        self._charts = holder(row((cards[0], 3), (cards[1], 2), gap=10))
        top = card(self.lead, self.verdict, self.limits)
        content = column(top, (self._charts, 1000), STRETCH, gap=10)
        self.setLayout(column(scrolling(content)))

    def show_summary(self, summary: EvidenceSummary) -> None:
        payoff = summary.payoff
        self.lead.setText(words.lead(summary))
        self.verdict.setText(words.verdict(summary))
        set_role(self.verdict, _TONES.get(summary.verdict.standing, "caution"))
        show_text(self.limits, "\n".join(words.limits(summary)))
        self._charts.setVisible(payoff is not None)
        self.findings.show_chart(charts.findings_chart(payoff) if payoff else None)
        self.calibration.show_chart(charts.calibration_chart(summary) if payoff else None)


class MethodsTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._summary: EvidenceSummary | None = None
        self.indicator = Choice[str](_("Indicator"), chosen=lambda _name: self._show())
        self.year = Choice[int](_("Year forecast"), chosen=lambda _year: self._show())
        for choice in (self.indicator, self.year):
            choice.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.table = TableView(
            _("Methods compared"), _("No outcome of this is known for that year.")
        )
        self.chart = ChartView(_("The methods by year"), 200)
        self._procedure = label(role="muted", wrap=True)
        choices = row(
            label(_("Indicator")), self.indicator, label(_("Year forecast")), self.year, STRETCH
        )
        content = column(choices, self.table, (card(self.chart, margin=8), 1), self._procedure)
        self.setLayout(column(scrolling(content)))

    def show_summary(self, summary: EvidenceSummary) -> None:
        self._summary = summary
        names = summary.evidence.figures["indicator"].unique().tolist()
        names.sort(key=lambda name: name != summary.verdict.indicator)
        self.indicator.set_options((words.outcome_label(summary, name), name) for name in names)
        years = [(str(year), year) for year in reversed(summary.evidence.years)]
        self.year.set_options([(_("Average of the years"), 0), *years])
        self._procedure.setText(words.procedure(summary))
        self._show()

    def _show(self) -> None:
        if summary := self._summary:
            figures, name = summary.averages, self.indicator.value
            if year := self.year.value:
                figures = summary.evidence.figures
                figures = figures[figures["year"] == year].drop(columns="year")
            _fill(self.table, tables.figure_columns(figures[figures["indicator"] == name]))
            self.table.fit_height()
            self.chart.show_chart(charts.years_chart(summary, name))


class BurdenTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._summary: EvidenceSummary | None = None
        self.grouping = Choice[str](_("Grouped by"), chosen=lambda _grouping: self._show())
        self.grouping.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.table = TableView(_("Who is drawn"))
        note = label(words.burden_note(), "muted", wrap=True)
        self.setLayout(
            column(row(label(_("Grouped by")), self.grouping, STRETCH), (self.table, 1), note)
        )

    def show_summary(self, summary: EvidenceSummary) -> None:
        self._summary = summary
        given = tables.groupings(summary)
        self.grouping.set_options((words.grouping_label(summary, each), each) for each in given)
        self._show()

    def _show(self) -> None:
        if self._summary and (payoff := self._summary.payoff):
            burden = payoff.burden[payoff.burden["grouping"] == self.grouping.value]
            _fill(self.table, tables.burden_columns(burden))


def _fill(table: TableView, columns: Sequence[Column]) -> None:
    table.show_rows(fields_of(columns), len(columns[0].cells))
