"""The Ranking's search box and filters."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

import numpy as np
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from engine.arrays import ABSENT, Bools
from engine.studies.risk import HIGH
from engine.supervision.assessment import NO_VETO, Assessment
from engine.supervision.comparison import FIRM
from supervisor_app.language import _, pgettext
from supervisor_app.window.pages.ranking.details import Grouping, RankingDetails
from supervisor_app.window.theme import colours, icon
from supervisor_app.window.widgets.basics import Choice, row
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.patterns import group_label
from supervisor_app.wording.risks import risk_label

_ALL = -1


@dataclass(frozen=True, eq=False)
class Subset:
    """Enterprises that another page asked to have shown."""

    title: str
    chosen: Bools


class Filters(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.group: Subset | None = None
        self._subsets: dict[str, Callable[[], Bools]] = {}
        self.search = QLineEdit(clearButtonEnabled=True)
        self.search.setPlaceholderText(_("Name, ID or pinyin initials"))
        self.search.setAccessibleName(_("Search"))
        self.search.addAction(
            icon("search", colours().muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self.search.setMinimumWidth(120)
        self.search.textChanged.connect(self.changed)
        self.region: Choice[int] = Choice(_("Region"), chosen=self._chosen)
        self.industry: Choice[int] = Choice(_("Industry"), chosen=self._chosen)
        self.subset: Choice[str] = Choice(pgettext("name of a filter", "Show"), chosen=self._chosen)
        for choice in (self.region, self.industry, self.subset):
            policy = QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            choice.setSizeAdjustPolicy(policy)
            choice.setMinimumContentsLength(4)
        self.subset.view().setMinimumWidth(420)
        self.industry.view().setMinimumWidth(260)
        self.setLayout(
            row((self.search, 5), (self.region, 3), (self.industry, 3), (self.subset, 4))
        )

    def offer(self, assessment: Assessment, details: RankingDetails) -> None:
        index = details.index
        for choice, everything, grouping in (
            (self.region, _("All regions"), index and index.regions),
            (self.industry, _("All industries"), index and index.industries),
        ):
            names = grouping.names if grouping else ()
            options = [(name or _("Not given"), code) for code, name in enumerate(names)]
            choice.set_options([(everything, _ALL), *options])
            choice.setEnabled(len(names) > 1)
        self._subsets = dict(_subsets(assessment, details))
        if group := self.group:
            self._subsets[group.title] = lambda: group.chosen
        self.subset.set_options([(_("All enterprises"), ""), *((t, t) for t in self._subsets)])

    def set_narrow(self, narrow: bool) -> None:
        """With little room, the search and the filters in force remain."""
        for choice in (self.region, self.industry):
            choice.setVisible(not narrow or choice.currentIndex() > 0)

    def reset(self) -> None:
        self.search.clear()
        self.region.show_value(_ALL)
        self.industry.show_value(_ALL)
        self.subset.show_value("")

    def matches(self, size: int, details: RankingDetails) -> Bools:
        kept = self._subsets[self.subset.value]() if self.subset.value else np.ones(size, bool)
        if index := details.index:
            kept = kept & index.finder.matches(self.search.text())
            kept &= _within(index.regions, self.region.value)
            kept &= _within(index.industries, self.industry.value)
        return kept

    def described(self) -> list[str]:
        """The filters in force, in words."""
        parts = [
            c.currentText() for c in (self.region, self.industry, self.subset) if c.currentIndex()
        ]
        if text := self.search.text().strip():
            parts.append(_("matching “{text}”").format(text=text))
        return parts

    def _chosen(self, _value: object) -> None:
        self.changed.emit()


def _within(grouping: Grouping, code: int) -> Bools:
    within: Bools = (grouping.codes == code) | (code == _ALL)
    return within


def _subsets(
    assessment: Assessment, details: RankingDetails
) -> Iterator[tuple[str, Callable[[], Bools]]]:
    before, firmness, levels = details.last_year, details.firmness, assessment.levels
    if before is not None:
        yield _("Worse class than last year"), lambda: levels < before
        yield _("Better class than last year"), lambda: (levels > before) & (before != ABSENT)
    yield _("Class set by a veto"), lambda: assessment.vetoed_by != NO_VETO
    if firmness is not None:
        yield _("Near a threshold"), lambda: firmness < FIRM
    yield _("Little history"), lambda: assessment.forecast.little_history
    for risk in details.risks:
        title = _("{risk}: high").format(risk=risk_label(risk.code))
        yield title, partial(np.equal, risk.levels, HIGH)
    for at, indicator in enumerate(assessment.indicators):
        title = _("To check: {what}").format(what=trouble_label(indicator, assessment.rules))
        yield title, partial(_checked, assessment, at)
    if details.index:
        found = details.index.patterns
        for number in range(len(found.groups)):
            words = group_label(found, number, assessment.rules.labels)
            yield _("Pattern: {what}").format(what=words), partial(np.equal, found.group_of, number)


def _checked(assessment: Assessment, at: int) -> Bools:
    return assessment.checks[:, at]
