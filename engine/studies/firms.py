"""Which rows of a Panel belong to which firm, and what kind of firm it is."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints, Texts, run_starts
from engine.forecasting.name_codes import name_codes
from engine.tables.panel import Panel

_BLOCK = 100_000
_FEWEST_PEERS = 5
# The letters are the sections of China's industrial classification.
_FINANCIAL = r"^J(?:\d|$)|金融|银行|保险|证券|资本市场|financ|\bbank|insur|securities|금융"
_MANUFACTURING = r"^C(?:\d|$)|(?<!非)制造|加工业|制品业|纺织|(?<!non-)manufactur|제조"


class Firms:
    """A Panel's table, with its firms numbered from 0 in the order of their ids.

    numbers, years: (rows,) each row's firm and year.
    starts, ids: (firms,) each firm's first row, and its id.
    """

    def __init__(self, panel: Panel) -> None:
        self.table = panel.table
        self.years: Ints = self.table["year"].to_numpy()
        ids = np.asarray(self.table["id"])
        opens = run_starts(ids)
        self.numbers: Ints = np.cumsum(opens) - 1
        self.starts: Ints = np.flatnonzero(opens)
        self.ids = ids[self.starts]

    def blocks(self) -> Iterator[slice]:
        """Slices that cover the table, each of about `_BLOCK` rows and never splitting a firm."""
        firsts = np.unique(self.starts[self.numbers[::_BLOCK]]).tolist()
        return map(slice, firsts, [*firsts[1:], len(self.years)])

    def latest(self, known: Bools, rows: Ints) -> Ints:
        """For each of `rows`, the same firm's last row up to it where `known` holds, or -1."""
        found = np.maximum.accumulate(np.where(known, np.arange(len(known)), -1))[rows]
        return np.where(found >= self.starts[self.numbers[rows]], found, -1)

    def last_rows(self, year: int) -> Ints:
        """Each firm's last row up to a year, or -1."""
        return self.latest(self.years <= year, np.append(self.starts[1:], len(self.years)) - 1)

    @cached_property
    def _industries(self) -> tuple[Ints, Texts]:
        return name_codes(np.asarray(self.table["industry"]))

    @property
    def industries(self) -> Ints:
        """Each row's position in `industry_names`, or -1 where its industry is blank."""
        return self._industries[0] - 1

    @property
    def industry_names(self) -> list[str]:
        return list(self._industries[1][1:])

    def are(self, kind: str) -> Bools:
        """Whether each row's firm is of a kind: "st", "financial" or "manufacturing".

        ST (special treatment) is the mark that Chinese exchanges put on a firm in distress.
        """
        if kind == "st":
            named = self.table["name"].str.match(r"\s*S?[*＊]?(?:ST|PT)\s*[一-鿿]").to_numpy(bool)
            return named | self._flagged("is_st")
        codes, names = self._industries
        pattern = _FINANCIAL if kind == "financial" else _MANUFACTURING
        matches = pd.Index(names, dtype="str").str.contains(pattern, case=False)
        return np.asarray(matches)[codes] | self._flagged(kind)

    def _flagged(self, column: str) -> Bools:
        if column not in self.table:
            return np.zeros(len(self.years), bool)
        return (self.table[column] == 1).to_numpy(bool)


def values_or_nan(values: Floats, rows: Ints) -> Floats:
    """The values at some rows, unknown where the row is -1."""
    return np.where(rows >= 0, values[rows], np.nan)


def standardised(values: Floats, industries: Ints, years: Ints | int = 0) -> Floats:
    """z-scores within industry and year. A small or uniform industry is set against its year."""
    frame = pd.DataFrame({"value": values, "industry": industries, "year": years})

    def within(*keys: str) -> Floats:
        groups = frame.groupby(list(keys), sort=False)["value"]
        centre, spread = groups.transform("mean"), groups.transform("std")
        sound = (groups.transform("count") >= _FEWEST_PEERS) & (spread > 1e-9 * centre.abs())
        return ((frame["value"] - centre) / spread.where(sound)).to_numpy()

    narrow = np.where(industries >= 0, within("industry", "year"), np.nan)
    return np.where(np.isnan(narrow), within("year"), narrow)
