"""The tabs that describe an enterprise: why, what to check, its record and its peers."""

from functools import partial

import numpy as np
from PySide6.QtWidgets import QLayout, QWidget

from engine.arrays import Ints
from engine.studies.risk import HIGH
from engine.supervision.comparison import FIRM, peers_of
from supervisor_app.charts.waterfall import score_waterfall
from supervisor_app.language import _, pgettext
from supervisor_app.reports.ranking_columns import ranking_columns
from supervisor_app.window.pages.ranking.enterprise.enterprise import Enterprise
from supervisor_app.window.widgets.basics import (
    STRETCH,
    clear,
    column,
    label,
    scrolling,
    show_text,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.fields import field_of, fields_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field, text_field
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.measures import checklist, class_measure, class_title, trouble_label
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.reasons import reason_lists
from supervisor_app.wording.risks import band_label, risk_check, risk_label


class EnterpriseTab(QWidget):
    def lay_out(self, layout: QLayout) -> None:
        layout.setContentsMargins(0, 10, 0, 0)
        self.setLayout(column(scrolling(layout)))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        raise NotImplementedError


class WhyTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self._drawn: tuple[object, int] | None = None
        self.reasons = label(wrap=True)
        self.caution = label(role="caution", wrap=True)
        self.chart = ChartView(_("What moved the score"), 220)
        explain = _(
            "Each bar is a SHAP value: how far that fact moves this enterprise's score from the "
            "average. The bars add up exactly."
        )
        heading = label(_("What moved the score"), "heading", explain=explain)
        self.chart.setToolTip(heading.toolTip())
        self.lay_out(column(self.reasons, self.caution, heading, (self.chart, 1)))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        assessment, row, firmness = (
            enterprise.assessment,
            enterprise.row,
            enterprise.details.firmness,
        )
        sentences = reason_lists(enterprise.dossier)[0]
        self.reasons.setText("\n".join(f"•  {each}" for each in sentences))
        cautions = []
        if assessment.forecast.little_history[row]:
            cautions.append(_("It has little history, so this forecast is less sure than most."))
        if firmness is not None and firmness[row] < FIRM:
            text = _("It is near a threshold: it keeps its class under {share} of similar weights.")
            cautions.append(text.format(share=percent(firmness[row])))
        show_text(self.caution, " ".join(cautions))
        if self._drawn != (assessment, row):
            self._drawn = (assessment, row)
            self.chart.show_chart(score_waterfall(enterprise.dossier, 0))


class ChecksTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self._items = column(gap=3)
        self.lay_out(column(self._items, STRETCH))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        assessment, row = enterprise.assessment, enterprise.row
        letter = assessment.classes[row]
        items = [(class_title(letter), class_measure(letter, assessment.rules))]
        items += checklist(enterprise.dossier, 0) or [
            (_("Routine check"), _("No indicator stands out."))
        ]
        for risk in enterprise.workspace.risks:
            if (band := risk.levels[row]) >= 0:
                title = _("{subject}: {measure}").format(
                    subject=risk_label(risk.code), measure=band_label(band)
                )
                items.append(
                    (title, risk_check(risk.code) if band == HIGH else _("No extra check."))
                )
        clear(self._items)
        for title, measure in items:
            self._items.addWidget(label(title, "heading", wrap=True))
            self._items.addWidget(label(measure, "muted", wrap=True))
            self._items.addSpacing(8)


class ForecastTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(pgettext("noun", "Forecast"))
        self._note = label(role="muted", wrap=True)
        self.lay_out(column(self.table, self._note, STRETCH))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        assessment, row = enterprise.assessment, enterprise.row
        forecast, bad = assessment.forecast, [each.bad for each in assessment.indicators]
        names = [trouble_label(each, assessment.rules) for each in assessment.indicators]
        alone = np.where(bad, forecast.factorised[row], 1 - forecast.factorised[row])

        def last(at: int) -> str:
            year = forecast.last_year[row, at]
            said = _("Yes") if forecast.last_value[row, at] == bad[at] else _("No")
            return f"{said} {year}" if year else "–"

        fields = [
            text_field(_("Indicator"), names, 180),
            Field(
                pgettext("last known value", "Last"),
                last,
                72,
                explain=_("The last known value, and its year."),
            ),
            Field(
                str(forecast.year),
                lambda at: percent(assessment.risks[row, at]),
                56,
                right=True,
                sortable=False,
            ),
            Field(_("MEBF++"), lambda at: percent(alone[at]), 60, right=True, sortable=False),
        ]
        self.table.show_rows(fields, len(names))
        self.table.fit_height()
        self._note.setText(
            _(
                "The {year} column is the chance by the chosen method. MEBF++ is the published "
                "method alone, which reads only the pattern of last known values."
            ).format(year=forecast.year)
        )


class HistoryTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self.table = TableView(_("History"), _("Nothing is on record. It is ranked on its peers."))
        self.lay_out(column((self.table, 1), label(_("A dash is unknown."), "muted")))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        history, labels = enterprise.history, enterprise.assessment.rules.labels
        known = history.notna().any()
        names = [name for name in enterprise.columns if known[name]]
        values = history[names].to_numpy()

        def text(year: int, at: int) -> str:
            return enterprise.spelt(names[at], values[year, at])

        width = 72 if np.nanmax(np.abs(values), initial=0) >= 1e4 else 52
        years = [
            Field(str(year), partial(text, at), width, right=True, sortable=False)
            for at, year in enumerate(history.index)
        ]
        first = text_field(_("Column"), [column_label(name, labels) for name in names], 170)
        self.table.show_rows([first, *reversed(years)], len(names))


class PeersTab(EnterpriseTab):
    def __init__(self) -> None:
        super().__init__()
        self._enterprise: Enterprise | None = None
        self.summary = label(wrap=True)
        self.table = TableView(_("Peers"))
        self.table.row_activated.connect(self._go)
        heading = label(_("Its nearest peers in the ranking"), "heading")
        self.lay_out(column(self.summary, heading, self.table, STRETCH))

    def show_enterprise(self, enterprise: Enterprise) -> None:
        self._enterprise = enterprise
        assessment, index = enterprise.assessment, enterprise.details.index
        everyone: Ints = np.zeros(len(assessment.scores), np.int8)
        groups = [(_("All enterprises"), everyone)]
        if index:
            named = (("region", index.regions), ("industry", index.industries))
            groups += [
                (enterprise.identity[key], each.codes)
                for key, each in named
                if enterprise.identity[key]
            ]
        found = [(name, peers_of(assessment, enterprise.row, codes)) for name, codes in groups]
        line = _("{group}: number {position:,} of {size:,}; average finding chance {chance}")
        self.summary.setText(
            "\n".join(
                line.format(
                    group=name,
                    position=peers.position,
                    size=peers.size,
                    chance=percent(peers.finding_chance) or "–",
                )
                for name, peers in reversed(found)
            )
        )
        chances, columns = assessment.forecast.finding_chance, ranking_columns(assessment)
        fields = [
            *fields_of([columns["rank"], columns["name"]], 62, 200),
            field_of(columns["finding_chance"], 60, text=lambda at: percent(float(chances[at]))),
        ]
        self.table.show_rows(fields, found[-1][1].nearest)
        self.table.select(enterprise.row)
        self.table.fit_height()

    def _go(self, row: int) -> None:
        if self._enterprise:
            enterprises = self._enterprise.assessment.enterprises
            self._enterprise.workspace.show_enterprise(enterprises["id"].iloc[row])
