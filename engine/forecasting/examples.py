"""What `combined` learns from: each past year's outcomes, beside what was known before it."""

from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.features import FeatureBlock, Features
from engine.forecasting.history import History, YearlyRows
from engine.forecasting.peers import PeerRates

YEAR_WEIGHT = 0.65
"""The weight of an example, relative to one from the year after it."""
_RARER_PER_YEAR, _COMMONER_PER_RARER, _LEAST_PER_YEAR = 6000, 2.0, 1500
# So many incidents with no clean outcome cannot be chance: the year lists only offenders.
_TOO_MANY_FOR_CHANCE = 15


@dataclass(frozen=True, eq=False)
class TargetExamples:
    """One target's examples in one year.

    rows: each example's position in the year's `shared` features.
    own: the features that only this target uses.
    labels, weights: 1 for the marked value, and the inverse of the chance of being sampled.
    """

    rows: Ints
    own: FeatureBlock
    labels: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class YearExamples:
    """The examples whose outcomes are of one year. Their features are from before it.

    shared: the features that all targets use, for every enterprise that any target sampled.
    last: (k, enterprises) each indicator's last known value before the year.
    samples: the examples of each target, by its column.
    """

    year: int
    shared: FeatureBlock
    last: Floats
    samples: dict[int, TargetExamples]


@dataclass(eq=False)
class ExampleCollector:
    """Collects examples year by year, while `YearlyRows.replay` brings a History forward.

    A blank outcome is no example, and nor is an enterprise's first row, which has no past.

    codes: (2,) how many industry codes there are, and how many region codes.
    keeps_examples: False for a method that does not learn. Then only `years_known` is counted.
    years_known: (targets,) in how many finished years each target has any value.
    cases: (targets, 2) how many outcomes were clear and how many marked, before sampling.
    follow_ups: (targets,) how many of those outcomes had an earlier value of the same target.
    """

    yearly: YearlyRows
    codes: Ints
    keeps_examples: bool
    years: list[YearExamples] = field(default_factory=list)

    def __post_init__(self) -> None:
        targets = self.yearly.columns.finding + 1
        self.cases = np.zeros((targets, 2), np.int64)
        self.years_known = np.zeros(targets, np.int64)
        self.follow_ups = np.zeros(targets, np.int64)

    def gather(self, year: int, encoded: Floats, history: History) -> None:
        """Add the examples of `year`, whose values are `encoded`. `history` must end before it."""
        columns = self.yearly.columns
        outcomes = encoded[: columns.finding + 1]
        known = ~np.isnan(outcomes) & (year <= self.yearly.finished)
        self.years_known += known.any(axis=1)
        # A year that lists only those who had an incident would teach that everyone has one.
        only_bad = ~(outcomes == 0).any(axis=1) & (known.sum(axis=1) >= _TOO_MANY_FOR_CHANCE)
        known[only_bad & np.append(columns.incidents, True)] = False
        known &= history.first_year > 0
        if not (self.keeps_examples and known.any()):
            return
        self.follow_ups += (known & (history.last_year[: len(known)] > 0)).sum(axis=1)
        peers = PeerRates.of(history, columns, self.codes)
        quota = max(_RARER_PER_YEAR * YEAR_WEIGHT ** (self.yearly.finished - year), _LEAST_PER_YEAR)
        rough_risk = _rough_risk(columns, history, peers)
        # Enterprises are numbered in the order of their ids, so the order of rows changes nothing.
        lottery = np.random.default_rng(year).random(len(history), np.float32)
        drawn = {}
        for target in map(int, np.flatnonzero(known.any(axis=1))):
            marked = known[target] & (outcomes[target] == 1)
            clear = known[target] & ~marked
            self.cases[target] += clear.sum(), marked.sum()
            chances = _sampling_chances(
                marked, clear, quota, 1 if columns.is_state(target) else rough_risk
            )
            who = np.flatnonzero(lottery < chances)
            drawn[target] = who, 1 / chances[who]
        needed = np.zeros(len(history), dtype=bool)
        for who, _ in drawn.values():
            needed[who] = True
        row_of = np.cumsum(needed) - 1
        sampled = history.of(np.flatnonzero(needed))
        features = Features(columns, sampled, peers, year)
        samples = {}
        for target, (who, weights) in drawn.items():
            own, rows = features.own(target), row_of[who]
            own = FeatureBlock(own.roles, own.values.take(rows, axis=1))
            samples[target] = TargetExamples(rows, own, outcomes[target, who], weights)
        self.years.append(
            YearExamples(year, features.shared(), sampled.last[: columns.finding], samples)
        )


def _rough_risk(columns: Columns, history: History, peers: PeerRates) -> Floats:
    """A quick estimate of each enterprise's chance of an incident, used only for sampling."""
    column = columns.finding
    rate = peers.overall[column].astype(np.float32)
    expected = np.minimum(rate * np.exp(sum(peers.shifts(column, history))), 1)
    guess = (history.lasting[column] + 3 * expected) / (history.lasting_years[column] + 3)
    return np.asarray(guess + rate / 3)


def _sampling_chances(
    marked: Bools, clear: Bools, quota: float, rough_risk: Floats | int
) -> Floats:
    """Each enterprise's chance of being sampled as an example.

    Up to `quota` of the rarer outcome are kept, and about twice as many of the commoner. Clear
    outcomes are drawn in proportion to `rough_risk`, since those that look risky teach the most.
    """
    cases, others = int(np.count_nonzero(marked)), int(np.count_nonzero(clear))
    most = max(_COMMONER_PER_RARER * min(cases, others, quota), _LEAST_PER_YEAR)
    case_quota, other_quota = (quota, most) if cases < others else (most, quota)
    chances = marked * np.float32(min(1, case_quota / max(cases, 1)))
    if others <= other_quota:
        return np.asarray(chances + clear)
    priority = (clear * rough_risk).astype(np.float32)
    priority *= other_quota / float(priority.sum(dtype=float))
    return np.asarray(chances + np.minimum(priority, 1))
