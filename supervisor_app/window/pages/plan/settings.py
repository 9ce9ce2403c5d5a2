"""The Settings tab: every rule of a plan, each with its default already in place."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from engine.planning.settings import (
    EU_INTERVALS,
    MOST_VISITS,
    PlanSettings,
    Quota,
    QuotaUnit,
    with_share,
)
from engine.supervision.assessment import CLASSES
from supervisor_app.language import N_, _, localised, pgettext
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
from supervisor_app.window.widgets.inputs import Number, fill, switch, text_box
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.plans import legal_basis, quota_amount, quota_group


def change_settings(workspace: Workspace, name: str, shown: object, **values: Any) -> None:
    changed = workspace.project.fieldwork.with_settings(**values)
    workspace.edit(N_("Changed a plan setting"), f"{name}: {shown}", merge=True, fieldwork=changed)


class SettingsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._shows: list[Callable[[PlanSettings], object]] = []
        left = column(self._draw_card(), self._team_card(), STRETCH)
        right = column(self._rules_card(), self._quota_card(), STRETCH)
        self.legal = text_box(_("Legal basis"), legal_basis(PlanSettings()))
        self.legal.editingFinished.connect(self._set_legal_basis)
        self._shows.append(lambda settings: self.legal.setText(settings.legal_basis))
        footing = row(
            label(_("Legal basis")), (self.legal, 1), button(_("Restore the defaults"), self._reset)
        )
        fill(self, column((scrolling(row((left, 1), (right, 1))), 1), footing))

    @property
    def _settings(self) -> PlanSettings:
        return self._workspace.project.fieldwork.settings

    def refresh(self) -> None:
        for show in self._shows:
            show(self._settings)

    def offer(self, regions: tuple[str, ...]) -> None:
        self._region.set_options([(_("Any region"), ""), *((each, each) for each in regions)])

    def _set(self, name: str, shown: object, **values: Any) -> None:
        change_settings(self._workspace, name, shown, **values)

    def _whole(self, title: str, setting: str, least: int, most: int, explain: str = "") -> QLayout:
        number = Number(
            title, least, most, lambda n: self._set(title, round(n), **{setting: round(n)})
        )
        self._shows.append(lambda settings: number.show_value(getattr(settings, setting)))
        return row((label(title, wrap=True, explain=explain), 1), number)

    def _switch(self, title: str, setting: str, explain: str = "") -> QWidget:
        box = switch(
            title,
            lambda on: self._set(title, _("Yes") if on else _("No"), **{setting: on}),
            explain,
        )
        self._shows.append(lambda settings: box.setChecked(getattr(settings, setting)))
        return box

    def _draw_card(self) -> QWidget:
        title = _("Random share")
        random = Number(
            title,
            0,
            100,
            lambda n: self._set(title, localised(f"{n:g}%"), random_share=n / 100),
            "%",
        )
        self._shows.append(lambda settings: random.show_value(100 * settings.random_share))
        fair = _("Drawn with equal odds. It keeps everyone inspectable, and measures the forecast.")
        steep = _(
            "Within a class, the odds follow the finding chance to this power. At 0 all have the "
            "same odds; higher finds more, and is easier to foresee."
        )
        return card(
            label(_("The draw"), "heading"),
            row((label(title, explain=fair), 1), random),
            *map(self._share_row, range(len(CLASSES))),
            self._whole(_("How strongly risk raises the odds"), "steepness", 0, 6, steep),
            self._switch(
                _("Take the top of the ranking instead"),
                "top_of_list",
                _("Only where no random draw is prescribed."),
            ),
        )

    def _share_row(self, level: int) -> QLayout:
        title = _("Share of class {title}").format(title=class_title(CLASSES[level]))

        def changed(percent: float) -> None:
            shares = with_share(self._settings.class_shares, level, percent / 100)
            self._set(title, localised(f"{percent:g}%"), class_shares=shares)

        number = Number(title, 0, 100, changed, "%")
        self._shows.append(lambda settings: number.show_value(100 * settings.class_shares[level]))
        self._shows.append(lambda settings: number.setEnabled(not settings.top_of_list))
        explain = _("Of the visits drawn by risk. What a class cannot take passes to the next.")
        return row((label(title, wrap=True, explain=explain), 1), number)

    def _team_card(self) -> QWidget:
        near = _("Visits in one region are grouped into rounds, each in one month with one team.")
        return card(
            label(_("Teams"), "heading"),
            self._whole(_("Team size"), "team_size", 2, 10),
            self._whole(_("Nearby visits kept together"), "together", 1, 50, near),
        )

    def _rules_card(self) -> QWidget:
        title = _("Longest interval")
        years = [Number(class_title(each), 1, 20, lambda _years: changed(True)) for each in CLASSES]

        def changed(on: bool) -> None:
            intervals = tuple(round(each.value()) for each in years) if on else None
            self._set(title, intervals or _("No"), intervals=intervals)

        preset = _("The preset is article 23 of the EU Industrial Emissions Directive: 1, 2 and 3.")
        limit = switch(_("Limit the years between visits (EU preset)"), changed, preset)
        records = self._switch(
            _("A year on record counts as a visit"),
            "records_are_visits",
            _("Turn this off if your tables also cover enterprises that nobody inspected."),
        )

        def show(settings: PlanSettings) -> None:
            limit.setChecked(settings.intervals is not None)
            for number, value in zip(years, settings.intervals or EU_INTERVALS, strict=True):
                number.show_value(value)
            for widget in (*years, records):
                widget.setEnabled(settings.intervals is not None)

        self._shows.append(show)
        named = [
            part
            for letter, number in zip(CLASSES, years, strict=True)
            for part in (label(letter, explain=class_title(letter)), number)
        ]
        for number in years:
            number.setFixedWidth(64)
        return card(
            label(_("Who must, and who may not"), "heading"),
            self._whole(_("Routine visits per enterprise and year, at most"), "cap", 1, 12),
            self._switch(_("Follow up problems and refused entry"), "follow_ups"),
            self._switch(
                _("Visit the positive list only at random"),
                "positive_list",
                _("Class A, with no incident on record and never a key polluter."),
            ),
            limit,
            row(*named, STRETCH),
            records,
        )

    def _quota_card(self) -> QWidget:
        groups = [(_("All enterprises"), ("", False)), (_("Key polluters"), ("", True))]
        groups += [(class_title(letter), (letter, False)) for letter in CLASSES]
        self._group = Choice(pgettext("to which a quota applies", "Group"), groups)
        self._region = Choice(_("Region"), [(_("Any region"), "")])
        self._region.setMaximumWidth(220)
        self._amount = Number(_("Quota"), 0.1, MOST_VISITS, decimals=1)
        self._amount.setValue(5)
        units = {
            QuotaUnit.RATE: _("% of the group"),
            QuotaUnit.VISITS: _("visits in all"),
            QuotaUnit.PER_INSPECTOR: _("visits per inspector"),
        }
        self._unit = Choice(_("Measured in"), [(text, each) for each, text in units.items()])
        self._quotas = column(gap=2)
        self._shows.append(self._show_quotas)
        about = _("The least for a group in the period. Key polluters are often 5-25% a quarter.")
        return card(
            label(_("Quotas"), "heading"),
            label(about, "muted", wrap=True),
            self._quotas,
            row((self._group, 1), (self._region, 1)),
            row(self._amount, (self._unit, 1), button(_("Add the quota"), self._add_quota)),
        )

    def _show_quotas(self, settings: PlanSettings) -> None:
        clear(self._quotas)
        for at, quota in enumerate(settings.quotas):
            text = label(f"{at + 1}. {quota_group(quota)}: {quota_amount(quota)}", wrap=True)
            remove = button(
                pgettext("from a list", "Remove"), partial(self._remove_quota, quota), "link"
            )
            self._quotas.addLayout(row((text, 1), remove))

    def _add_quota(self) -> None:
        """Add the quota that was entered, in place of any other for the same group."""
        (letter, key), unit = self._group.value, self._unit.value
        amount = self._amount.value() / (100 if unit is QuotaUnit.RATE else 1)
        new = Quota(amount, unit, letter, self._region.value, key)
        others = (q for q in self._settings.quotas if replace(q, amount=amount, unit=unit) != new)
        self._set(quota_group(new), quota_amount(new), quotas=(*others, new))

    def _remove_quota(self, quota: Quota) -> None:
        kept = tuple(each for each in self._settings.quotas if each != quota)
        self._set(quota_group(quota), _("Turned off"), quotas=kept)

    def _set_legal_basis(self) -> None:
        self._set(_("Legal basis"), self.legal.text(), legal_basis=self.legal.text().strip())

    def _reset(self) -> None:
        fieldwork, now = self._workspace.project.fieldwork, self._settings
        plain = PlanSettings(now.visits, now.period, legal_basis=now.legal_basis)
        action = N_("Restored the plan's default settings")
        self._workspace.edit(action, fieldwork=replace(fieldwork, settings=plain))
