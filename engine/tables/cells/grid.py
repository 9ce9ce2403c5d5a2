"""A sheet's cells. A column lists its distinct values, so that each is parsed only once."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Texts
from engine.problems import Place

type Cell = str | float
type Checkpoint = Callable[[], None]
"""Called often during long work. It raises `Cancelled` if the user has cancelled."""
type Merge = tuple[tuple[int, int], tuple[int, int]]
"""The row and column of the first and of the last cell of a merged range."""

TEXT = np.dtypes.StringDType()
# How many values are worked on between checkpoints.
BATCH = 10_000


@dataclass(frozen=True, eq=False)
class Cells:
    """One column of a sheet.

    Its values are `texts` followed by `numbers`, and row r holds the value at index `codes[r]`.
    Dates are ISO text, and a blank is "". A value may be listed more than once.
    """

    codes: Ints
    texts: Texts
    numbers: Floats

    @classmethod
    def of_numbers(cls, values: Floats) -> Self:
        """A column of these numbers, blank where they are NaN."""
        numbers, codes = np.unique(values, return_inverse=True)
        blank = np.array([""], TEXT)
        return cls(np.where(np.isnan(values), 0, codes + 1), blank, numbers[~np.isnan(numbers)])

    @property
    def value_count(self) -> int:
        """How many values are listed, texts and numbers together."""
        return len(self.texts) + len(self.numbers)

    def __getitem__(self, row: int) -> Cell:
        return self.value(int(self.codes[row]))

    def value(self, code: int) -> Cell:
        texts = len(self.texts)
        return str(self.texts[code]) if code < texts else float(self.numbers[code - texts])

    def at(self, rows: Ints | Bools) -> Self:
        """These rows, with only the values that they use."""
        codes, texts = self.codes[rows], len(self.texts)
        used = np.zeros(self.value_count, bool)
        used[codes] = True
        renumbered = (np.cumsum(used, dtype=np.int32) - 1).astype(codes.dtype, copy=False)
        numbers = self.numbers if used[texts:].all() else self.numbers[used[texts:]]
        return type(self)(renumbered[codes], self.texts[used[:texts]], numbers)

    def holding(self, text: str) -> Bools:
        """The rows that say exactly this."""
        if not (same := self.texts == text).any():
            return np.zeros(len(self.codes), bool)
        rows: Bools = np.concatenate([same, np.zeros(len(self.numbers), bool)])[self.codes]
        return rows

    def filled(self) -> Bools:
        return ~self.holding("")

    def values(self, start: int = 0, stop: int | None = None) -> list[Cell]:
        """The listed values with codes from `start` to `stop`. These are not rows."""
        texts, stop = len(self.texts), self.value_count if stop is None else stop
        numbers = self.numbers[max(0, start - texts) : max(0, stop - texts)]
        return [*self.texts[start:stop].tolist(), *numbers.tolist()]

    def each(self, read: Callable[[Cell], Any], kind: Any, checkpoint: Checkpoint) -> Texts:
        """`read` applied to every value. Index the result with `codes` for the rows."""
        results = np.empty(self.value_count, kind)
        for start in range(0, len(results), BATCH):
            checkpoint()
            results[start : start + BATCH] = list(map(read, self.values(start, start + BATCH)))
        return results


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet's cells, starting at A1. Cells merged downward, or saying "ditto", are filled in.

    spans: for the row and column of a cell that is merged to the right, its last column.
    separator: the character between fields, if the sheet is a text file.
    lengths: the number of cells that each row had in the file.
    """

    place: Place
    columns: tuple[Cells, ...]
    height: int
    spans: Mapping[tuple[int, int], int] = field(default_factory=dict)
    separator: str = ""
    lengths: Ints | None = None

    def row(self, row: int, width: int | None = None) -> list[str]:
        return [cell_text(cells[row]) for cells in self.columns[:width]]

    def line(self, row: int, width: int | None = None) -> str:
        """The row's cells as one text, as a title or a note is read."""
        return " ".join(filter(None, self.row(row, width)))

    def filled(self) -> Ints:
        """How many values each row holds."""
        counts = np.zeros(self.height, np.int16)
        for cells in self.columns:
            counts += cells.filled()
        return counts

    def cell(self, row: int, column: int) -> Place:
        return Place(self.place.file, self.place.sheet, address(row, column))

    def size(self) -> int:
        """The memory that it takes, roughly, in bytes."""
        return sum(c.codes.nbytes + 48 * len(c.texts) + c.numbers.nbytes for c in self.columns)


def cell_text(cell: Cell) -> str:
    """A cell as text, with a number to 15 digits."""
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def column_letters(column: int) -> str:
    """A column's name in a spreadsheet: A for 0, and AA for 26."""
    return (column_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def address(row: int, column: int) -> str:
    return f"{column_letters(column)}{row + 1}"


def last_filled(blank: Bools) -> Ints:
    """For each row, the nearest at or above it that is not blank."""
    return np.maximum.accumulate(np.where(blank, 0, np.arange(len(blank))))
