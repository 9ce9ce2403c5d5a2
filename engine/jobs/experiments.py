"""The paper's experiments on the user's own tables, and the patterns among their enterprises."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from engine.factorisation.groups import Patterns, find_groups
from engine.factorisation.settings import FactorisationSettings
from engine.factorisation.trials import (
    Contender,
    CrossValidation,
    FillInScores,
    cross_validate,
    mean_scores,
)
from engine.forecasting.forecast import Forecast
from engine.indicators import Indicator
from engine.progress import Progress, part, unwatched
from engine.tables.panel import Panel

MAX_YEARS = 5


@dataclass(frozen=True)
class Experiments:
    """A trial for each of the latest finished years, the earliest first.

    There is none with a single indicator, since a hidden cell then leaves nothing to go on.
    """

    names: tuple[str, ...]
    settings: FactorisationSettings
    trials: Mapping[int, CrossValidation]

    @property
    def k(self) -> int:
        """The number of patterns at which the contenders are compared."""
        return next(iter(self.trials.values())).k

    def compared(self, contender: Contender) -> FillInScores:
        """Averaged over the years."""
        return mean_scores([each.compared[contender] for each in self.trials.values()])

    def by_k(self, contender: Contender) -> list[FillInScores]:
        """For k = 1, 2 and so on, averaged over the years."""
        years = (each.by_k[contender] for each in self.trials.values())
        return [mean_scores(each) for each in zip(*years, strict=True)]

    def best(self) -> tuple[Contender, int, float]:
        """The variant and k that got the most cells right, the simplest first, with that share."""
        tried = [
            (each, k, scores.acc)
            for each in Contender
            if each is not Contender.COMMONER
            for k, scores in [*enumerate(self.by_k(each), 1), (self.k, self.compared(each))]
        ]
        return max(tried, key=lambda each: each[2])


def experiments(
    panel: Panel,
    indicators: Sequence[Indicator],
    settings: FactorisationSettings,
    progress: Progress = unwatched,
) -> Experiments:
    """Compare the variants on each year's table of the indicators that the Panel has."""
    names = tuple(each.name for each in indicators if each.name in panel.flags)
    if len(names) < 2:
        return Experiments(names, settings, {})
    columns, year = [panel.table[name].to_numpy() for name in names], panel.table["year"].to_numpy()
    usable = ~np.logical_and.reduce([np.isnan(each) for each in columns])
    finished = (each for each in panel.years if each != panel.unfinished_year)
    years = [each for each in finished if usable[year == each].any()][-MAX_YEARS:]
    trials = {}
    for turn, each in enumerate(years):
        step = part(progress, turn / len(years), (turn + 1) / len(years))
        rows = np.flatnonzero(usable & (year == each))
        table = np.column_stack([values[rows] for values in columns])
        if trial := cross_validate(table, settings, step):
            trials[each] = trial
    return Experiments(names, settings, trials)


def patterns(
    forecast: Forecast, indicators: Sequence[Indicator], settings: FactorisationSettings
) -> Patterns:
    """Group the forecast's enterprises by the patterns in their last known values."""
    by_name = {each.name: each for each in indicators}
    return find_groups(forecast.last_value, [by_name[name] for name in forecast.names], settings)
