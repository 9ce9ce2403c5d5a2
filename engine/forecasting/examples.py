"""What `combined` learns from: each past year's outcomes, beside what was known before it."""

from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.features import FeatureBlock, Features
from engine.forecasting.history import History, YearlyRows
from engine.forecasting.peers import PeerRates

YEAR_WEIGHT = 0.65
"""What an example counts for, beside one from the year after it."""
_RARER_PER_YEAR, _COMMONER_PER_RARER, _LEAST_PER_YEAR = 6000, 2.0, 1500
_TOO_MANY_FOR_CHANCE = 15


@dataclass(frozen=True, eq=False)
class TargetExamples:
    """One target's examples in one year. `rows` are columns of the year's shared block."""

    rows: Ints
    own: FeatureBlock
    labels: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class YearExamples:
    """last: (k, rows) each indicator's last known value before the year."""

    year: int
    shared: FeatureBlock
    last: Floats
    samples: dict[int, TargetExamples]


@dataclass(eq=False)
class ExampleCollector:
    """Gathered during a replay. A blank outcome is no example, nor is an enterprise's first row.

    wanted: whether the method learns; if not, only `years_known` is counted.
    years_known: (targets,) in how many finished years each has any value.
    cases: (targets, 2) how many outcomes were clear and marked, before sampling.
    follow_ups: (targets,) how many of them had an earlier value of the same target.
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
        """`history` ends before `year`, whose records are `lines`."""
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
        # Enterprises are numbered in the order of their ids, so no order of rows can move the draw.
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
    """A rough guess at each one's chance of an incident."""
    column = columns.finding
    rate = peers.overall[column].astype(np.float32)
    expected = np.minimum(rate * np.exp(sum(peers.shifts(column, history))), 1)
    guess = (history.lasting[column] + 3 * expected) / (history.lasting_years[column] + 3)
    return np.asarray(guess + rate / 3)


def _sampling_chances(
    marked: Bools, clear: Bools, quota: float, rough_risk: Floats | int
) -> Floats:
    """Each one's chance of being an example; its weight is the inverse.

    The rarer outcome is kept first. Of the clear records, those that look prone teach the most.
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
