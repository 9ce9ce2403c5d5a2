"""A study within subgroups, and under a change of policy."""

from engine.problems import Refusal
from engine.studies.scenarios import (
    MANUFACTURING,
    Effect,
    Subgroup,
    adjustable_features,
    subgroups,
    what_if,
)
from supervisor_app.language import _, numeral
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.study_tables import effects_sheet, subgroups_sheet
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.pages.esg.tab import SetUpChoice, StudyTab, sheet_card
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    card,
    clear,
    column,
    label,
    row,
    scrolling,
)
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.problems import describe_all
from supervisor_app.wording.studies import feature_label
from supervisor_app.wording.studies_analysis import GROUPS, WHAT_IF_CAVEAT, effect_sentence

_CHANGES = (1.0, 0.5, 0.2, 0.1, -0.1, -0.2, -0.5)


class ScenariosTab(StudyTab):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._effects: list[Sheet] = []
        self._sheets: list[Sheet] = []
        self._splitting, self._asking = Task(self), Task(self)
        self.set_up = SetUpChoice(open_study, self._renew)
        self.split = Choice[str](_("Split by"), chosen=self._split)
        self.lever = Choice[tuple[str, ...]](_("What changes"), chosen=self._ask)
        self.change = Choice(
            _("By how much"), [(numeral(c, "+.0%"), c) for c in _CHANGES], self._ask
        )
        self.change.show_value(0.2)
        for each in (self.split, self.lever):
            each.setMinimumWidth(260)
        self.effect = label(role="lead", wrap=True)
        self._groups = column()
        asking = card(
            row(label(_("What if"), "heading"), self.lever, self.change, STRETCH),
            self.effect,
            label(_(WHAT_IF_CAVEAT), "muted", wrap=True),
        )
        splitting = row(label(_("Split by"), "heading"), self.split, STRETCH)
        content = column(row(self.set_up, STRETCH), asking, splitting, self._groups, STRETCH)
        layout = column(scrolling(content))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def sheets(self) -> tuple[Sheet, ...]:
        return (*self._sheets, *self._effects)

    def forget(self) -> None:
        self._drop_effect()
        self._drop_groups()

    def present(self, listed: ListedStudy) -> None:
        self._renew()

    def _renew(self) -> None:
        self.forget()
        listed = self.open_study.listed
        if listed is None or listed.inquiry is None:
            return
        inquiry, trial = listed.inquiry, self.set_up.trial(listed)
        if isinstance(trial, str):
            self.effect.setText(trial)
            return
        columns = (name for name in inquiry.firms.table if name not in ("id", "name", "year"))
        names = dict.fromkeys((MANUFACTURING, *map(str, columns)))
        self.split.set_options((column_label(name), name) for name in names)
        movable, study = adjustable_features(trial), listed.study
        ranked = [study.drivers[at] for at in study.by_importance]
        names = dict.fromkeys(name for name in (*ranked, *movable) if name in movable)
        options = [(feature_label(name), (name,)) for name in names]
        groups = {
            _("All of: {group}").format(group=_(GROUPS[group])): tuple(
                n for n in members if n in movable
            )
            for group, members in inquiry.description.features.items()
        }
        self.lever.set_options([*options, *(each for each in groups.items() if len(each[1]) > 1)])
        self._ask()
        self._split()

    def _ask(self, _choice: object = None) -> None:
        listed = self.open_study.listed
        if listed is None or listed.inquiry is None or not self.lever.count():
            return
        inquiry, trial = listed.inquiry, self.set_up.trial(listed)
        if isinstance(trial, str):
            return
        names, change = self.lever.value, self.change.value

        def done(effect: Effect) -> None:
            self.effect.setText(effect_sentence(listed.study, effect))
            self._effects = [effects_sheet(inquiry, [effect])]

        self._drop_effect()
        self._asking.start(lambda progress: what_if(inquiry, trial, names, change), done)

    def _split(self, _choice: object = None) -> None:
        self._drop_groups()
        listed = self.open_study.listed
        if listed is None or listed.inquiry is None:
            return
        inquiry, trial, name = listed.inquiry, self.set_up.trial(listed), self.split.value
        if isinstance(trial, str):
            return

        def done(groups: tuple[Subgroup, ...]) -> None:
            self._sheets = [subgroups_sheet(inquiry, name, groups)]
            self._groups.addWidget(sheet_card(self._sheets[0]))

        self._splitting.start(
            lambda progress: subgroups(inquiry.firms, trial, name, progress),
            done,
            _("Subgroups"),
            self._refused,
        )

    def _drop_effect(self) -> None:
        self._asking.cancel()
        self._effects = []
        self.effect.clear()

    def _drop_groups(self) -> None:
        self._splitting.cancel()
        self._sheets = []
        clear(self._groups)

    def _refused(self, refusal: Refusal) -> None:
        self._groups.addWidget(label(describe_all(refusal.problems), "muted", wrap=True))
