"""Progress against the plan, and the finding rate of the risk visits beside the random ones."""

from PySide6.QtWidgets import QLabel, QWidget

from engine.planning.plan import SelectedBy
from engine.planning.summary import PlanProgress
from supervisor_app.charts.plans import months_chart, rates_chart
from supervisor_app.language import _, numeral
from supervisor_app.window.widgets.basics import card, column, label, row
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.inputs import fill
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.plans import comparison, outcome_label, rate_text


class Figures(QWidget):
    def __init__(self) -> None:
        super().__init__()
        rate = _(
            "The share of inspections that found a problem. Shut down, not found and entry refused "
            "are unknown, and are left out. The range holds the true rate 19 times in 20."
        )
        titles = [
            (_("Visits reported"), ""),
            (_("Finding rate"), rate),
            (_("Among risk visits"), rate),
            (_("Among random visits"), rate),
        ]
        self._tiles: list[tuple[QLabel, QLabel]] = []
        layout = row()
        for title, explain in titles:
            figure, detail = label(role="figure"), label(role="muted", wrap=True)
            tile = card(column(label(title, explain=explain), figure, detail, gap=1), margin=10)
            layout.addWidget(tile, 1)
            self._tiles.append((figure, detail))
        self.setLayout(layout)

    def show_progress(self, progress: PlanProgress) -> None:
        rates = progress.overall, progress.rates[SelectedBy.RISK], progress.rates[SelectedBy.RANDOM]
        texts = [
            (numeral(progress.reported), _("of {count:,} planned").format(count=progress.planned)),
            *(
                ("–" if each.rate is None else percent(each.rate), rate_text(each))
                for each in rates
            ),
        ]
        for (figure, detail), (value, words) in zip(self._tiles, texts, strict=True):
            figure.setText(value)
            detail.setText(words)


class ProgressTab(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.months, self.rates = ChartView(_("Progress"), 150), ChartView(_("Finding rate"), 150)
        self._outcomes, self._reading = label(wrap=True), label(wrap=True)
        progress = card(label(_("Progress"), "heading"), (self.months, 1), self._outcomes)
        rates = card(label(_("Risk beside random"), "heading"), (self.rates, 1), self._reading)
        fill(self, row((progress, 1), (rates, 1)))

    def show_progress(self, progress: PlanProgress) -> None:
        self.months.show_chart(months_chart(progress))
        self.rates.show_chart(rates_chart(progress))
        counts = [(outcome_label(outcome), count) for outcome, count in progress.outcomes.items()]
        counts += [(_("In conflict"), progress.disputed)] if progress.disputed else []
        template = _("{subject}: {measure}")
        self._outcomes.setText(
            _("; ").join(template.format(subject=name, measure=numeral(n)) for name, n in counts)
        )
        self._reading.setText(comparison(progress))
