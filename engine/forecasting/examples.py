"""What `combined` learns from: each past year's outcomes, beside what was known before it."""

from dataclasses import dataclass, field

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.columns import Columns
from engine.forecasting.features import Block, Features
from engine.forecasting.history import History, Records
from engine.forecasting.peers import Peers

YEAR_WEIGHT = 0.65
"""What an example counts for, beside one from the year after it."""
_RARER_PER_YEAR, _COMMONER_PER_RARER, _LEAST_PER_YEAR = 6000, 2.0, 1500
_TOO_MANY_FOR_CHANCE = 15


@dataclass(frozen=True, eq=False)
class Sample:
    """One target's examples in one year. `rows` are columns of the year's shared block."""

    rows: Ints
    own: Block
    labels: Floats
    weights: Floats


@dataclass(frozen=True, eq=False)
class Year:
    """last: (k, rows) each indicator's last known value before the year."""

    year: int
    shared: Block
    last: Floats
    samples: dict[int, Sample]


@dataclass(eq=False)
class Examples:
    """Gathered during a replay. A blank outcome is no example, nor is an enterprise's first row.

    wanted: whether the method learns; if not, only `years_known` is counted.
    years_known: (targets,) in how many finished years each has any value.
    cases: (targets, 2) how many outcomes were clear and marked, before sampling.
    follow_ups: (targets,) how many of them had an earlier value of the same target.
    """

    records: Records
    codes: Ints
    wanted: bool
    years: list[Year] = field(default_factory=list)

    def __post_init__(self) -> None:
        targets = self.records.columns.finding + 1
        self.cases = np.zeros((targets, 2), np.int64)
        self.years_known = np.zeros(targets, np.int64)
        self.follow_ups = np.zeros(targets, np.int64)

    def gather(self, year: int, lines: Floats, history: History) -> None:
        """`history` ends before `year`, whose records are `lines`."""
        columns = self.records.columns
        outcomes = lines[: columns.finding + 1]
        known = ~np.isnan(outcomes) & (year <= self.records.finished)
        self.years_known += known.any(axis=1)
        # A year that lists only those who had an incident would teach that everyone has one.
        only_bad = ~(outcomes == 0).any(axis=1) & (known.sum(axis=1) >= _TOO_MANY_FOR_CHANCE)
        known[only_bad & np.append(columns.incidents, True)] = False
        known &= history.first_year > 0
        if not (self.wanted and known.any()):
            return
        self.follow_ups += (known & (history.last_year[: len(known)] > 0)).sum(axis=1)
        peers = Peers.of(history, columns, self.codes)
        room = max(_RARER_PER_YEAR * YEAR_WEIGHT ** (self.records.finished - year), _LEAST_PER_YEAR)
        proneness = _proneness(columns, history, peers)
        # Enterprises are numbered in the order of their ids, so no order of rows can move the draw.
        luck = np.random.default_rng(year).random(len(history), np.float32)
        drawn = {}
        for target in map(int, np.flatnonzero(known.any(axis=1))):
            marked = known[target] & (outcomes[target] == 1)
            clear = known[target] & ~marked
            self.cases[target] += clear.sum(), marked.sum()
            chances = _chances(marked, clear, room, 1 if columns.is_state(target) else proneness)
            who = np.flatnonzero(luck < chances)
            drawn[target] = who, 1 / chances[who]
        needed = np.zeros(len(history), dtype=bool)
        for who, _ in drawn.values():
            needed[who] = True
        row_of = np.cumsum(needed) - 1
        theirs = history.of(np.flatnonzero(needed))
        features = Features(columns, theirs, peers, year)
        samples = {}
        for target, (who, weights) in drawn.items():
            own, rows = features.own(target), row_of[who]
            own = Block(own.roles, own.values.take(rows, axis=1))
            samples[target] = Sample(rows, own, outcomes[target, who], weights)
        self.years.append(Year(year, features.shared(), theirs.last[: columns.finding], samples))


def _proneness(columns: Columns, history: History, peers: Peers) -> Floats:
    """A rough guess at each one's chance of an incident."""
    line = columns.finding
    rate = peers.overall[line].astype(np.float32)
    expected = np.minimum(rate * np.exp(sum(peers.shifts(line, history))), 1)
    guess = (history.lasting[line] + 3 * expected) / (history.lasting_years[line] + 3)
    return np.asarray(guess + rate / 3)


def _chances(marked: Bools, clear: Bools, room: float, proneness: Floats | int) -> Floats:
    """Each one's chance of being an example; its weight is the inverse.

    The rarer outcome is kept first. Of the clear records, those that look prone teach the most.
    """
    cases, others = int(np.count_nonzero(marked)), int(np.count_nonzero(clear))
    most = max(_COMMONER_PER_RARER * min(cases, others, room), _LEAST_PER_YEAR)
    case_room, other_room = (room, most) if cases < others else (most, room)
    chances = marked * np.float32(min(1, case_room / max(cases, 1)))
    if others <= other_room:
        return np.asarray(chances + clear)
    appeal = (clear * proneness).astype(np.float32)
    appeal *= other_room / float(appeal.sum(dtype=float))
    return np.asarray(chances + np.minimum(appeal, 1))
