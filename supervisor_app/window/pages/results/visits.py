"""The Visits tab: each visit with its result, and the form that records one."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QCheckBox, QWidget

from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.forms.results_sheet import read_day, report_of
from engine.planning.plan import Plan, Visit
from engine.planning.results.reports import agreed, with_ruling
from supervisor_app.language import N_, _, ngettext, pgettext
from supervisor_app.palette import Tone
from supervisor_app.reports.columns import each_of
from supervisor_app.reports.visit_columns import report_columns, visit_columns
from supervisor_app.window.pages.plan.schedule import visit_finder
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    card,
    clear,
    column,
    label,
    row,
    scrolling,
)
from supervisor_app.window.widgets.fields import field_of, fields_of
from supervisor_app.window.widgets.inputs import fill, switch, text_box
from supervisor_app.window.widgets.table import TableView
from supervisor_app.window.widgets.table_model import Field
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.pinyin import Finder
from supervisor_app.wording.plans import finding_labels, form_word, outcome_label

_WAITING, _DISPUTED = "waiting", "disputed"
_TONES = {
    Outcome.PROBLEM.value: Tone.BAD,
    Outcome.NO_PROBLEM.value: Tone.GOOD,
    _WAITING: Tone.MUTED,
}


class VisitsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._plan: Plan | None = None
        self._finder: Finder | None = None
        self._indexing = Task(self)
        self._who_columns = visit_columns(())
        self._reports: list[VisitReport | None] = []
        self._states: list[str] = []
        self._titles = {
            _WAITING: _("No result yet"),
            **{str(each): outcome_label(each) for each in Outcome},
            _DISPUTED: _("In conflict"),
        }
        self._search = text_box(_("Search the visits"))
        self._search.textChanged.connect(self._filter)
        states = [(_("Any outcome"), ""), *((text, key) for key, text in self._titles.items())]
        self._state = Choice(
            pgettext("name of a filter", "Show"), states, lambda _state: self._filter()
        )
        self.table = TableView(_("Results"), _("No visit matches the filters."))
        self.table.current_changed.connect(self._pick)

        self._who = label(role="heading", wrap=True)
        outcomes = [(_("No result yet"), None), *((outcome_label(each), each) for each in Outcome)]
        self.outcome = Choice[Outcome | None](form_word("visits", "outcome"), outcomes, self._allow)
        self.found: dict[str, QCheckBox] = {}
        self._found = column(gap=4)
        self.day = text_box(form_word("visits", "day"), _("Date of visit (YYYY-MM-DD)"))
        self.note = text_box(form_word("visits", "note"))
        self._save = button(_("Save the result"), self._record)
        entries = scrolling(column(self.outcome, self._found, self.day, self.note, STRETCH))
        self._form = card(self._who, (entries, 1), self._save)
        self._form.setFixedWidth(280)
        listing = column(row((self._search, 1), self._state), (self.table, 1))
        fill(self, row((listing, 1), self._form))

    def show_plan(self, plan: Plan) -> None:
        if plan is not self._plan:
            self.table.selectionModel().clear()
            self._plan, self._finder = plan, None
            self._who_columns = visit_columns(plan.visits)
            self._indexing.start(lambda _progress: visit_finder(plan.visits), self._indexed)
            clear(self._found)
            labels = finding_labels(plan) | {"other": form_word("findings", "other")}
            self.found = {name: switch(text) for name, text in labels.items()}
            for box in self.found.values():
                self._found.addWidget(box)
        accounts = self._workspace.project.fieldwork.standing_reports
        given = [accounts.get((plan.code, visit.id)) for visit in plan.visits]
        self._reports = [agreed(each) if each else None for each in given]
        self._states = [
            report.outcome if report else _DISPUTED if each else _WAITING
            for each, report in zip(given, self._reports, strict=True)
        ]
        self._filter()

    def _indexed(self, finder: Finder) -> None:
        self._finder = finder
        if self._search.text():
            self._filter()

    def shown(self) -> tuple[list[Visit], str]:
        """The visits on screen, and their filter in words if there is one."""
        visits = self._plan.visits if self._plan else ()
        chosen = [self._state.currentText()] if self._state.value else []
        chosen += [f"“{text}”"] if (text := self._search.text().strip()) else []
        count = ngettext(
            "{shown:,} of {total:,} visit", "{shown:,} of {total:,} visits", len(visits)
        ).format(shown=len(self.table.rows), total=len(visits))
        return [visits[at] for at in self.table.rows], _("; ").join(
            [count, *chosen] if chosen else []
        )

    def _filter(self) -> None:
        if self._plan:
            query, finder = self._search.text(), self._finder
            shown = finder.matches(query) if finder else np.full(len(self._states), not query)
            if self._state.value:
                shown &= np.array(self._states, dtype=object) == self._state.value
            self.table.show_rows(self._fields(self._plan), np.flatnonzero(shown))
            self._pick()

    def _fields(self, plan: Plan) -> list[Field]:
        who, told = self._who_columns, report_columns([(plan, each) for each in self._reports])
        tones = dict.fromkeys(self._titles, Tone.CAUTION) | _TONES
        outcome = replace(
            told["outcome"],
            values=each_of(self._states, self._titles.get),
            tones={self._titles[state]: tone for state, tone in tones.items()},
        )
        return [
            field_of(who["id"]),
            field_of(who["name"], 210),
            field_of(who["month"], 90, right=False),
            *fields_of([outcome, told["found"], told["day"]], 130, 180, 100),
            *([field_of(who["inspectors"], 180)] if plan.record.terms.inspectors else []),
            field_of(told["note"], 160),
        ]

    def _pick(self) -> None:
        at = self.table.current
        visit = self._plan.visits[at] if self._plan and at is not None else None
        report = None if at is None else self._reports[at]
        self._who.setText(visit.name or visit.id if visit else _("Choose a visit to record"))
        for widget in (self.outcome, self._save):
            widget.setEnabled(visit is not None)
        self.outcome.show_value(report.outcome if report else None)
        named = (report.found or ("other",)) if report and report.outcome is Outcome.PROBLEM else ()
        for name, box in self.found.items():
            box.setChecked(name in named)
        self.day.setText(str(report.day or "") if report else "")
        self.note.setText(report.note if report else "")
        self._allow(self.outcome.value)

    def _allow(self, outcome: Outcome | None) -> None:
        for box in self.found.values():
            box.setEnabled(outcome is Outcome.PROBLEM)
        for entry in (self.day, self.note):
            entry.setEnabled(outcome is not None)

    def _record(self) -> None:
        plan, at, outcome = self._plan, self.table.current, self.outcome.value
        assert plan and at is not None
        id_, report = plan.visits[at].id, None
        if outcome:
            found = {name for name, box in self.found.items() if box.isChecked()}
            day = read_day(self.day.text(), plan.period)
            report = report_of(plan, id_, outcome, found, day, self.note.text(), "")
        fieldwork = with_ruling(self._workspace.project.fieldwork, (plan.code, id_), report)
        subject = f"{plan.code}, {id_}: {self.outcome.currentText()}"
        self._workspace.edit(N_("Recorded a result"), subject, fieldwork=fieldwork)
