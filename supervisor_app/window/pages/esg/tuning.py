"""Tuning a study's model within a budget. Stopping early keeps the best so far."""

import math
from dataclasses import replace

from PySide6.QtCore import QTimer

from engine.jobs.study import tune_study
from engine.problems import Refusal
from engine.session.forecast import PANEL
from engine.session.studies import StudyChoice
from engine.session.values import Inputs, Value
from engine.studies.scores import SetUp
from engine.studies.tuning import QUICK, Budget, Tuning
from engine.tuning.optimisers import Optimiser
from engine.tuning.search import Effort
from supervisor_app.charts.study import convergence
from supervisor_app.language import _, ngettext, pgettext
from supervisor_app.reports.study_tables import tuning_sheet
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.pages.esg.tab import StudyTab, sheet_card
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
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.window.workspace import ValueTask
from supervisor_app.wording.problems import describe_all
from supervisor_app.wording.studies import verdict
from supervisor_app.wording.studies_analysis import OPTIMISERS, SET_UPS, tuning_outcome
from supervisor_app.wording.trees import shape_label

_REDRAW_MILLISECONDS = 1000


class TuningTab(StudyTab):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._task = ValueTask(open_study.workspace, self)
        self._begun = StudyChoice(), SetUp.DEFAULT
        self._latest: list[Tuning] = []
        self._timer = QTimer(self, interval=_REDRAW_MILLISECONDS)
        self._timer.timeout.connect(self._show)
        self.set_up = Choice[SetUp](_("Set-up"), chosen=lambda _set_up: self._show())
        singly = [(_(name), (each,)) for each, name in OPTIMISERS.items()]
        self.optimisers = Choice[tuple[Optimiser, ...]](
            _("Optimiser"), [*singly, (_("Compare all six"), tuple(Optimiser))]
        )
        budgets = [
            (
                ngettext("Up to {count} second", "Up to {count} seconds", 30).format(count=30),
                (QUICK, 30.0),
            ),
            (
                ngettext("Up to {count} minute", "Up to {count} minutes", 2).format(count=2),
                (QUICK, 120.0),
            ),
            (
                ngettext("Up to {count} minute", "Up to {count} minutes", 10).format(count=10),
                (Effort(), 600.0),
            ),
            (_("The paper's budget: 20 agents, 100 steps"), (Effort(), math.inf)),
        ]
        self.budget = Choice[tuple[Effort, float]](_("Time allowed"), budgets)
        self.start = button(_("Tune"), self._start, "primary")
        self.stop = button(_("Stop and keep the best"), self._keep)
        self.untune = button(_("Use the default model"), open_study.use_default_model)
        self.status = label(wrap=True)
        self.chart = ChartView(_("Tuning"), 240)
        self._chart_card, self._courses = card(self.chart), column()
        choices = self.set_up, self.optimisers, self.budget
        for each in choices:
            each.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
            each.setMinimumWidth(120)
        controls = row(*choices, self.start, self.stop, self.untune, STRETCH)
        content = column(self._chart_card, self._courses, STRETCH)
        layout = column(controls, self.status, (scrolling(content), 1))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def state(self, listed: ListedStudy) -> object:
        return listed, self.open_study.tunings, self.open_study.comparison

    def present(self, listed: ListedStudy) -> None:
        is_boosted = bool(listed.inquiry and listed.inquiry.description.published.is_boosted)
        offered = (SetUp.DEFAULT, SetUp.PUBLISHED)[: 1 + is_boosted]
        self.set_up.set_options((_(SET_UPS[each]), each) for each in offered)
        self.set_up.setVisible(is_boosted)
        self._show()

    def _start(self) -> None:
        listed, budget = self.open_study.listed, Budget(self.optimisers.value, *self.budget.value)
        if listed is None or (inquiry := listed.inquiry) is None:
            return
        latest: list[Tuning] = []
        choice, set_up = self.open_study.choice, self.set_up.value
        self._begun, self._latest = (choice, set_up), latest

        def report(tuning: Tuning) -> None:
            latest[:] = [tuning]

        def search(get: Inputs) -> None:
            report(tune_study(inquiry, budget, get.progress, report, set_up))

        self._task.work_out(
            Value("search", (PANEL,), search),
            lambda _nothing: self._keep(),
            pgettext("work in progress", "Tuning"),
            self._refused,
            self._keep,
        )
        self._timer.start()
        self._show()

    def _keep(self) -> None:
        self._task.cancel()
        for tuning in self._latest[:]:
            self.open_study.keep(*self._begun, tuning)
        self._show()

    def _refused(self, refusal: Refusal) -> None:
        self._keep()
        self.status.setText(describe_all(refusal.problems))

    def _show(self) -> None:
        open_study, running = self.open_study, self._task.running
        set_up, listed = self.set_up.value, open_study.listed
        is_live = running and self._begun == (open_study.choice, set_up)
        tuning = next(iter(self._latest), None) if is_live else open_study.tunings.get(set_up)
        self.start.setVisible(not running)
        self.stop.setVisible(running)
        self.untune.setVisible(open_study.is_tuned and set_up is SetUp.DEFAULT and not running)
        if not running:
            self._timer.stop()
        if running:
            self.status.setText(_("Searching. You can stop at any time and keep the best so far."))
        elif tuning and listed:
            tested = verdict(listed.study)
            if set_up is not SetUp.DEFAULT:
                tested = _("“Models compared” tests the best of each optimiser.")
            self.status.setText(f"{tuning_outcome(tuning)} {tested}")
        elif set_up is not SetUp.DEFAULT:
            self.status.setText(
                _(
                    "This tunes the paper's boosted trees, to compare the optimisers as the paper "
                    "does. The forecast stays as it is."
                )
            )
        elif trees := open_study.workspace.project.rules.tuned.get(open_study.choice.key):
            text = _("This study is tuned to {shape}. The ranking and the plan use it as tuned.")
            self.status.setText(text.format(shape=shape_label(trees)))
        else:
            self.status.setText(
                _(
                    "The default model needs no tuning. Tuning searches the number of trees, the "
                    "learning rate and the depth, on earlier years only, and forecasts again if "
                    "it finds better ones."
                )
            )
        shown = tuning if tuning and tuning.courses else None
        self._chart_card.setVisible(shown is not None)
        self.chart.show_chart(convergence(shown) if shown else None, smoothly=running)
        clear(self._courses)
        if shown and not running:
            self._courses.addWidget(sheet_card(replace(tuning_sheet(shown, set_up), notes=())))
