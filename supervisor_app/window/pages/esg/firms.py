"""The inspector's view of a study: the ranked list, and the reasons for each enterprise."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QTabWidget

from engine.arrays import Ints
from engine.studies.risk import HIGH, LOW, MEDIUM
from engine.studies.study import Study
from supervisor_app.charts.study import claims_and_performance, firm_waterfall
from supervisor_app.language import _, numeral, pgettext
from supervisor_app.reports.study_columns import applies, study_columns
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.pages.esg.tab import StudyTab
from supervisor_app.window.widgets.basics import (
    Choice,
    button,
    card,
    column,
    label,
    row,
    set_role,
    show_text,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.widgets.fields import field_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field
from supervisor_app.wording.problems import describe_all
from supervisor_app.wording.risks import band_label, risk_check
from supervisor_app.wording.studies import (
    interval,
    is_trusted,
    meaning,
    reason_list,
    verdict,
)


class FirmsTab(StudyTab):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._workspace = open_study.workspace
        self._fields: list[Field] = []
        self.banner, self._notes = label(wrap=True), label(role="muted", wrap=True)
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText(_("Name, ID or pinyin initials"))
        self.search.setAccessibleName(_("Search"))
        self.search.textChanged.connect(self._filter)
        bands = [(_("Risk: {band}").format(band=band_label(n)), n) for n in (HIGH, MEDIUM, LOW)]
        self.band = Choice[int | None](
            pgettext("greenwashing or ESG risk", "Risk"),
            [(_("Every risk band"), None), *bands],
            self._filter,
        )
        self._count = label(role="muted")
        self.table = TableView(_("Enterprises in the study"), _("No enterprise matches."))
        self.table.current_changed.connect(self._explain)
        self.table.row_activated.connect(self._open)

        self._name, self.reasons = label(role="heading", wrap=True), label(wrap=True)
        self._who = label(role="muted", wrap=True)
        for each in (self._name, self._who):
            each.setMinimumWidth(1)
        self._more = button(_("Open its record"), self._open, "link")
        self.waterfall = ChartView(_("SHAP waterfall"), 170)
        self.scatter = ChartView(_("Claims and performance"), 170)
        self.charts = QTabWidget()
        self.charts.setTabBarAutoHide(True)
        self.charts.addTab(self.waterfall, _("Why"))
        self.charts.addTab(self.scatter, _("Claims and performance"))
        heading = column(row((self._name, 1), self._more), self._who, gap=0)
        detail = card(heading, self.reasons, (self.charts, 1))
        listing = column(
            row((self.search, 1), self.band, self._count), (self.table, 1), self._notes
        )
        layout = column(self.banner, (row((listing, 5), (detail, 3)), 1))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def state(self, listed: ListedStudy) -> object:
        return listed

    def present(self, listed: ListedStudy) -> None:
        study = listed.study
        texts = (meaning(study), verdict(study))
        show_text(self.banner, " ".join(filter(None, texts)))
        set_role(self.banner, "info" if is_trusted(study) else "caution")
        show_text(self._notes, describe_all(study.notes))
        self.band.setVisible(study.levels is not None)
        self.charts.setTabVisible(1, study.sides is not None)
        self.charts.tabBar().setVisible(study.sides is not None)
        self._fields = _fields(study)
        self._filter()
        for first in self.table.rows[:1].tolist():
            self.table.select(first)
            self.table.scrollToTop()
            self._explain(first)

    def listing(self) -> tuple[Ints, str]:
        """The rows as they are shown, and their filter and order in words."""
        self.follow(always=True)
        parts = [self.band.currentText()] * (
            self.band.value is not None and not self.band.isHidden()
        )
        parts += [_("“{name}”").format(name=self.search.text())] * bool(self.search.text().strip())
        if sorted_by := self.table.array.sorted_by:
            parts.append(_("in order of {column}").format(column=sorted_by[0]))
        text = _("As on screen: {selection}.").format(selection=_("; ").join(parts))
        return self.table.rows, text if parts else ""

    def _filter(self, _value: object = None) -> None:
        if (listed := self.open_study.listed) is None:
            return
        study, kept = listed.study, listed.finder.matches(self.search.text())
        if study.levels is not None and self.band.value is not None:
            kept &= study.levels == self.band.value
        self.table.show_rows(self._fields, study.order[kept[study.order]])
        self._count.setText(f"{numeral(int(kept.sum()))} / {numeral(len(kept))}")

    def _explain(self, at: int) -> None:
        if (listed := self.open_study.listed) is None or not 0 <= at < len(listed.study.firms):
            return
        study = listed.study
        self._name.setText(study.firms["name"].iloc[at] or study.firms["id"].iloc[at])
        who = study.firms.iloc[at]
        self._who.setText(" · ".join(filter(None, (who["id"], who["industry"], who["region"]))))
        lines = [f"• {each}" for each in reason_list(study, at)]
        if study.levels is not None and study.levels[at] == HIGH:
            lines.append(_("On a visit: {check}").format(check=risk_check(study.code)))
        self.reasons.setText("\n".join(lines))
        self._more.setVisible(self._is_ranked(study, at))
        self.waterfall.show_chart(firm_waterfall(study, at))
        self.scatter.show_chart(claims_and_performance(study, at))

    def _is_ranked(self, study: Study, at: int) -> bool:
        assessment = self._workspace.assessment
        return assessment is not None and assessment.row_of(study.firms["id"].iloc[at]) is not None

    def _open(self, _row: int = 0) -> None:
        listed, at = self.open_study.listed, self.table.current
        if listed and at is not None and self._is_ranked(listed.study, at):
            self._workspace.show_enterprise(listed.study.firms["id"].iloc[at])


def _fields(study: Study) -> list[Field]:
    columns = study_columns(study)
    current = field_of(columns["current"], 92, right=True)

    def dated(at: int) -> str:
        """With its year, if that is not the latest."""
        year = int(study.current_year[at])
        return current.text(at) + f" ({year})" * (0 < year < study.year - 1)

    likely = {"header": _("Likely range"), "text": partial(interval, study), "right": True}
    offered = {
        "rank": field_of(columns["rank"], 60),
        "name": field_of(columns["name"], 170),
        "band": field_of(columns["band"], 80),
        "current": replace(current, text=dated),
        "forecast": field_of(columns["forecast"], 104, right=True),
        "low": field_of(columns["low"], 110, **likely),
        "current_rank": field_of(columns["current_rank"], 80),
    }
    fields = [field for name, field in offered.items() if applies(study, name)]
    return [
        *fields,
        field_of(columns["id"], hidden=True),
        field_of(columns["industry"], 150, hidden=len(fields) > 4),
        field_of(columns["reasons"], 400, hidden=True, sortable=False),
    ]
