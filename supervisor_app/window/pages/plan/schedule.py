"""The Schedule tab: the visits, with filters, changes by hand and exports of what is shown."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtWidgets import QWidget

from engine.planning.period import Period
from engine.planning.plan import Plan, SelectedBy, Visit
from engine.progress import Progress, unwatched
from engine.supervision.assessment import CLASSES
from supervisor_app.language import _, ngettext
from supervisor_app.reports.visit_columns import explained_columns
from supervisor_app.window.pages.plan.by_hand import HandDialog
from supervisor_app.window.pages.plan.exports import PlanExports
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import Choice, button, column, label, menu_button, row
from supervisor_app.window.widgets.fields import chance_field, field_of
from supervisor_app.window.widgets.inputs import fill, text_box
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.dates import month_name
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.pinyin import Finder
from supervisor_app.wording.plans import selected_label
from supervisor_app.wording.plans_visits import ExplainedVisit, explained_visits
from supervisor_app.wording.risks import risk_label

type _Worded = tuple[list[ExplainedVisit], Finder, list[Field]]
type Test = Callable[[Visit, object], bool]


def visit_finder(visits: Sequence[Visit]) -> Finder:
    return Finder(" ".join([v.id, v.name, v.region, v.industry, *v.team]) for v in visits)


class ScheduleTab(QWidget):
    def __init__(self, workspace: Workspace, exports: PlanExports) -> None:
        super().__init__()
        self._workspace, self._wording = workspace, Task(self)
        self._plan: Plan | None = None
        self._period = Period(0)
        self._explained: list[ExplainedVisit] = []
        self._fields: list[Field] = []
        self._finder = Finder([])
        self._search = text_box(_("Search the visits"))
        self._search.textChanged.connect(self._filter)
        self._filters: list[tuple[Choice[object], Test]] = [
            (Choice(name, chosen=lambda _value: self._filter()), test)
            for name, test in (
                (_("Class"), lambda visit, letter: visit.letter == letter),
                (_("Selected by"), lambda visit, how: visit.basis.selected_by == how),
                (_("Month"), lambda visit, month: visit.month == month),
                (_("Inspector"), lambda visit, name: name in visit.team),
                (_("Risk flags"), lambda visit, code: code in visit.flags),
            )
        ]
        self.table = TableView(_("Schedule"))
        self.table.current_changed.connect(self._describe)
        self.table.row_activated.connect(self._open)
        self.table.setMinimumHeight(190)
        self._detail, self._count = label(wrap=True), label(role="muted", wrap=True)
        self._export = menu_button(
            _("Export what is shown"),
            [
                (_("Schedule…"), lambda: exports.schedule(self.shown(), self._selection())),
                (_("Results sheet…"), lambda: exports.results(self.shown(), self._selection())),
                (_("Briefs (PDF)…"), lambda: exports.briefs(self.shown())),
            ],
        )
        self._brief = button(_("Brief (PDF)…"), lambda: exports.briefs(self._chosen()))
        self._allowed = False
        by_hand = menu_button(
            _("Change by hand"),
            [(_("Add an enterprise…"), self.add), (_("Remove an enterprise…"), self.remove)],
        )
        filters = row((self._search, 1), *(choice for choice, _test in self._filters))
        below = row((self._count, 1), self._brief, by_hand, self._export)
        fill(self, column(filters, (self.table, 1), self._detail, below))
        self._show(_worded(None, unwatched))

    def show_plan(self, plan: Plan | None, period: Period) -> None:
        self._period = period
        if plan is self._plan:
            return
        self._plan = plan
        self._wording.cancel()
        self._show(_worded(None, unwatched))
        if plan:
            self._wording.start(lambda progress: _worded(plan, progress), self._show)

    def allow_export(self, allowed: bool) -> None:
        self._allowed = allowed
        self._export.setEnabled(allowed and len(self.table.rows) > 0)
        self._brief.setEnabled(allowed and self.table.current is not None)

    def shown(self) -> list[ExplainedVisit]:
        return [self._explained[at] for at in self.table.rows]

    def add(self) -> HandDialog:
        return HandDialog(self, self._workspace, self._period, adding=True)

    def remove(self) -> HandDialog:
        chosen = next((explained.visit.id for explained in self._chosen()), "")
        return HandDialog(self, self._workspace, self._period, adding=False, query=chosen)

    def _chosen(self) -> list[ExplainedVisit]:
        rows = self.table.selected_rows().tolist() or [self.table.current]
        return [self._explained[at] for at in rows if at is not None]

    def _show(self, worded: _Worded) -> None:
        self._explained, self._finder, self._fields = worded
        visits = [explained.visit for explained in self._explained]
        names = sorted({name for visit in visits for name in visit.team})
        codes = sorted({code for visit in visits for code in visit.flags})
        offers: list[tuple[str, list[tuple[str, object]]]] = [
            (_("Any class"), [(class_title(letter), letter) for letter in CLASSES]),
            (_("Any selection"), [(selected_label(how), how) for how in SelectedBy]),
            (_("Any month"), [(month_name(month), month) for month in self._period.months]),
            (_("Any inspector"), [(name, name) for name in names]),
            (_("Any risk flag"), [(risk_label(code), code) for code in codes]),
        ]
        for (choice, _test), (anything, options) in zip(self._filters, offers, strict=True):
            choice.setVisible(bool(options))
            if visits or not self._plan:
                choice.set_options([(anything, None), *options])
            choice.setMaximumWidth(190)
        self._filter()

    def _filter(self) -> None:
        tests = [(test, c.value) for c, test in self._filters if c.count() and c.value is not None]
        rows = [
            at
            for at in np.flatnonzero(self._finder.matches(self._search.text())).tolist()
            if all(test(self._explained[at].visit, value) for test, value in tests)
        ]
        waiting = "" if self._plan else _("No plan for this period yet. Press “Draw the plan”.")
        self.table.empty_text = _("No visit matches the filters.") if self._explained else waiting
        self.table.show_rows(self._fields, np.array(rows, dtype=int))
        self._describe()

    def _describe(self) -> None:
        at = self.table.current
        self._count.setText(self._selection() if self._explained else "")
        self._detail.setVisible(at is not None)
        if at is not None:
            explained = self._explained[at]
            checks = _("To check: {subjects}").format(subjects=explained.subjects)
            self._detail.setText(f"{_('; ').join([explained.why, explained.reasons])}\n{checks}")
        self.allow_export(self._allowed)

    def _selection(self) -> str:
        chosen = [c.currentText() for c, _test in self._filters if c.currentIndex() > 0]
        chosen += [f"“{text}”"] if (text := self._search.text().strip()) else []
        count = ngettext(
            "{shown:,} of {total:,} visit", "{shown:,} of {total:,} visits", len(self._explained)
        ).format(shown=len(self.table.rows), total=len(self._explained))
        order = self.table.array.sorted_by
        chosen += [_("sorted by {column}").format(column=order[0])] if order else []
        return _("; ").join([count, *chosen])

    def _open(self, at: int) -> None:
        self._workspace.show_enterprise(self._explained[at].visit.id)


def _worded(plan: Plan | None, progress: Progress) -> _Worded:
    told = explained_visits(plan) if plan else []
    progress(0.7)
    return told, visit_finder(plan.visits if plan else ()), _fields(told)


def _fields(told: Sequence[ExplainedVisit]) -> list[Field]:
    staffed, flagged = any(e.visit.team for e in told), any(e.visit.flags for e in told)
    columns = explained_columns(told)
    return [
        field_of(columns["id"]),
        field_of(columns["name"], 210),
        field_of(columns["class"]),
        field_of(columns["selected_by"], 95, detail=columns["basis"].at),
        chance_field(columns["finding_chance"]),
        field_of(columns["month"], 90, right=False),
        *([field_of(columns["inspectors"], 180)] if staffed else []),
        *([field_of(columns["risk_flags"], 120)] if flagged else []),
        field_of(columns["region"], 120),
        field_of(columns["checks"], 280, detail=lambda at: told[at].checks),
        field_of(columns["reasons"], 420),
    ]
