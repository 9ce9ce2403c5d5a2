"""The thresholds between the classes, the vetoes, and what each indicator is."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QCheckBox

from engine.indicators import Indicator, Kind, Veto
from engine.supervision.assessment import Assessment
from engine.supervision.thresholds import by_scores, by_shares
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.window.pages.rules.editor import Editor
from supervisor_app.window.widgets.basics import STRETCH, Choice, clear, column, grid, label, row
from supervisor_app.window.widgets.inputs import Number
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import kind_label, veto_label

_WIDEST_SCORE = 100_000


class ClassesTab(Editor):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.choices: dict[str, list[Choice[Any]]] = {}
        ways = [(_("By shares of enterprises"), False), (_("By fixed scores"), True)]
        self.fixed = Choice(_("Thresholds"), ways, self._switch)
        self._titles = label(), label()
        self.low = Number(_("Threshold of class C"), 0, 100, decimals=1)
        self.high = Number(_("Threshold of class A"), 0, 100, decimals=1)
        for side, number in enumerate((self.low, self.high)):
            number.valueChanged.connect(partial(self._move, side))
        self.vetoes = QCheckBox(_("Apply vetoes to values from the last"))
        self.vetoes.clicked.connect(self._set_vetoes)
        self.years = Number(_("Years that a veto lasts"), 1, 50)
        self._years_unit = label()
        self.years.valueChanged.connect(self._set_vetoes)
        self._grid = grid(stretching=0)
        about = _(
            "A veto sets the class whatever the score. An enterprise with no known incident record "
            "is not class A either, since nobody has looked."
        )
        self.lay_out(
            column(
                row(label(_("Thresholds"), "heading"), self.fixed, STRETCH, gap=12),
                row(self._titles[0], self.low, self._titles[1], self.high, STRETCH),
                label(_("Vetoes"), "heading"),
                label(about, "muted", wrap=True),
                row(self.vetoes, self.years, self._years_unit, STRETCH),
                self._grid,
                STRETCH,
                gap=10,
            )
        )

    def build(self, assessment: Assessment) -> None:
        clear(self._grid)
        kinds = _(
            "An incident is something that went wrong, and counts toward the finding chance. A "
            "credential is a certificate. A status is a standing, such as key polluter."
        )
        settings: list[tuple[str, list[tuple[str, Any]], Callable[[Indicator, Any], Indicator]]] = [
            (_("Kind"), [(kind_label(each), each) for each in Kind], Indicator.as_kind),
            (_("Bad value"), [(_("Yes"), 1), (_("No"), 0)], Indicator.with_bad),
            (_("Veto"), [(veto_label(each), each) for each in Veto], _with_veto),
        ]
        for place, (title, *_rest) in enumerate(settings, 1):
            self._grid.addWidget(
                label(title, "muted", explain=kinds if place == 1 else ""), 0, place
            )
        self.choices = {}
        for line, name in enumerate(assessment.forecast.names, 1):
            self._grid.addWidget(label(self.title_of(name), wrap=True), line, 0)
            self.choices[name] = [
                Choice(
                    f"{self.title_of(name)}: {title}", options, partial(self._set, name, at, edit)
                )
                for at, (title, options, edit) in enumerate(settings)
            ]
            for place, choice in enumerate(self.choices[name], 1):
                self._grid.addWidget(choice, line, place)

    def fill(self, assessment: Assessment) -> None:
        rules = self.rules
        self.fixed.show_value(rules.cuts is not None)
        if rules.cuts:
            titles, values = (_("Class C below"), _("Class A from")), rules.cuts
        else:
            titles = _("Class C: the lowest"), _("Class A: the highest")
            values = 100 * rules.shares[0], 100 * (1 - rules.shares[1])
        for title, text, number, value in zip(
            self._titles, titles, (self.low, self.high), values, strict=True
        ):
            title.setText(text)
            if rules.cuts:
                number.set_scale(-_WIDEST_SCORE, _WIDEST_SCORE, 3, 0.05)
            else:
                number.set_scale(0, 100, 1, 1, "%")
            number.show_value(value)
        self.vetoes.setChecked(rules.vetoes)
        self.years.show_value(rules.veto_years)
        self._years_unit.setText(ngettext("year", "years", rules.veto_years))
        self.years.setEnabled(rules.vetoes)
        for each in assessment.indicators:
            choices = self.choices[each.name]
            for choice, chosen in zip(choices, (each.kind, each.bad, each.veto), strict=True):
                choice.show_value(chosen)
            choices[-1].setEnabled(rules.vetoes)

    def _switch(self, fixed: bool) -> None:
        assessment = self.workspace.assessment
        assert assessment
        cuts = assessment.thresholds if fixed else None
        self.change(N_("Changed the thresholds"), self.fixed.currentText(), cuts=cuts)

    def _move(self, side: int, value: float) -> None:
        if self.rules.cuts:
            rules = by_scores(self.rules, side, value)
        else:
            rules = by_shares(self.rules, side, abs(side - value / 100))
        subject = f"{self._titles[side].text()}: {numeral(value, 'g')}"
        self.workspace.edit(N_("Changed the thresholds"), subject, merge=True, rules=rules)

    def _set_vetoes(self) -> None:
        on, years = self.vetoes.isChecked(), int(self.years.value())
        subject = f"{_('Years that a veto lasts')}: {years}" if on else _("No veto")
        self.change(N_("Changed the vetoes"), subject, vetoes=on, veto_years=years)

    def _set(
        self, name: str, at: int, edit: Callable[[Indicator, Any], Indicator], value: Any
    ) -> None:
        indicator, choice = self.rules.indicator(name), self.choices[name][at]
        assert indicator
        subject = f"{choice.accessibleName()} → {choice.currentText()}"
        rules = self.rules.with_indicator(edit(indicator, value))
        self.workspace.edit(N_("Changed an indicator"), subject, rules=rules)


def _with_veto(indicator: Indicator, veto: Veto) -> Indicator:
    return replace(indicator, veto=veto)
