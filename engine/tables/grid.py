"""A sheet's cells, held by column with each distinct value once, so that it is read once."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from itertools import chain, count, islice, repeat, zip_longest
from typing import Any, Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Texts
from engine.problems import Place
from engine.progress import Progress
from engine.tables import limits

type Cell = str | float
type Tick = Callable[[], None]
type Merge = tuple[tuple[int, int], tuple[int, int]]

_BATCH_CELLS = 30_000
_BATCH_VALUES = 10_000
_TEXT = np.dtypes.StringDType()


@dataclass(frozen=True, eq=False)
class Cells:
    """A column. Row r holds value `codes[r]`: that of `numbers` unless it is NaN, else of `texts`.

    Dates are ISO text. A value may be listed more than once.
    """

    codes: Ints
    texts: Texts
    numbers: Floats

    def __getitem__(self, row: int) -> Cell:
        return self.value(self.codes[row])

    def value(self, code: int) -> Cell:
        number = float(self.numbers[code])
        return number if number == number else str(self.texts[code])

    def at(self, rows: Ints | Bools) -> Self:
        """These rows, with only the values that they use."""
        codes = self.codes[rows]
        used = np.zeros(len(self.texts), bool)
        used[codes] = True
        renumbered = (np.cumsum(used) - 1).astype(codes.dtype)
        return type(self)(renumbered[codes], self.texts[used], self.numbers[used])

    def filled(self) -> Bools:
        filled: Bools = (self.texts != "") | ~np.isnan(self.numbers)
        return filled[self.codes]

    def values(self, start: int = 0, stop: int | None = None) -> list[Cell]:
        texts, numbers = self.texts[start:stop].tolist(), self.numbers[start:stop]
        for place in np.flatnonzero(~np.isnan(numbers)).tolist():
            texts[place] = numbers.item(place)
        return list(texts)

    def each(self, read: Callable[[Cell], Any], kind: Any, tick: Tick) -> Texts:
        """`read` applied to every value. Index the result with `codes` for the rows."""
        results = np.empty(len(self.texts), kind)
        for start in range(0, len(results), _BATCH_VALUES):
            tick()
            stop = start + _BATCH_VALUES
            results[start:stop] = list(map(read, self.values(start, stop)))
        return results


@dataclass(frozen=True, eq=False)
class Grid:
    """A sheet from A1. Cells that were merged downward are filled.

    spans: for a cell merged to the right, its last column.
    separator, lengths: of a text file, and the number of fields in each of its rows.
    """

    place: Place
    columns: tuple[Cells, ...]
    height: int
    spans: Mapping[tuple[int, int], int] = field(default_factory=dict)
    separator: str = ""
    lengths: Ints | None = None

    def row(self, row: int, width: int | None = None) -> list[str]:
        return [spelt(cells[row]) for cells in self.columns[:width]]

    def filled(self) -> Ints:
        """How many values each row holds."""
        counts = np.zeros(self.height, np.int16)
        for cells in self.columns:
            counts += cells.filled()
        return counts

    def cell(self, row: int, column: int) -> Place:
        return Place(self.place.file, self.place.sheet, address(row, column))

    def size(self) -> int:
        """Roughly, in bytes."""
        return sum(cells.codes.nbytes + 48 * len(cells.texts) for cells in self.columns)


def spelt(cell: Cell) -> str:
    return cell if isinstance(cell, str) else f"{cell:.15g}"


def letters(column: int) -> str:
    return (letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)


def address(row: int, column: int) -> str:
    return f"{letters(column)}{row + 1}"


def build_grid(
    place: Place,
    rows: Iterable[Sequence[Any]],
    progress: Progress,
    share: Callable[[int], float],
    merges: Sequence[Merge] = (),
    left: int = 0,
) -> Grid:
    """`share` is the share done after so many rows, and `left` the number of columns before them.

    `merges` is looked at only after the last row.
    """
    columns = [_Gatherer(0) for _ in range(left)]
    lengths: list[Ints] = [np.zeros(0, np.int32)]
    height, remaining = 0, iter(rows)
    while batch := list(
        islice(remaining, max(100, _BATCH_CELLS // len(columns)) if columns else 1)
    ):
        lengths.append(np.fromiter(map(len, batch), np.int32, len(batch)))
        width = max(len(columns), left + int(lengths[-1].max()))
        limits.check_shape(height + len(batch), width, place)
        columns += [_Gatherer(height) for _ in range(width - len(columns))]
        across = chain([()] * left, zip_longest(*batch, fillvalue=""), repeat(()))
        for column, cells in zip(columns, across, strict=False):
            column.add(cells, len(batch))
        height += len(batch)
        progress(share(height))
    finished = []
    while columns:
        progress(share(height))
        finished.append(columns.pop(0).finish())
    spans: dict[tuple[int, int], int] = {}
    for (top, first), (bottom, last) in merges:
        if top < height and first < len(finished):
            codes = finished[first].codes
            codes[top : bottom + 1] = codes[top]
            if last > first:
                spans |= {(row, first): last for row in range(top, min(bottom, top + 5) + 1)}
    return Grid(place, tuple(finished), height, spans, lengths=np.concatenate(lengths))


class _Gatherer:
    """A column as it grows. Numbers seldom repeat, so they soon move from the index to arrays."""

    def __init__(self, blanks: int) -> None:
        self._next = count(1)
        self._index: dict[Any, int] = defaultdict(self._next.__next__)
        self._codes: list[Ints] = [np.zeros(blanks, np.uint8)]
        self._texts: list[Texts] = [np.array([""], _TEXT)]
        self._numbers: list[Floats] = [np.array([np.nan])]

    def add(self, cells: Sequence[Any], height: int) -> None:
        try:
            codes = np.fromiter(map(self._index.__getitem__, cells), np.int32, len(cells))
        except TypeError:  # A spreadsheet error, such as #REF!, cannot be hashed.
            return self.add([c if c.__hash__ else str(c) for c in cells], height)
        if not cells:
            codes = np.zeros(height, np.int32)
        self._codes.append(codes.astype(np.min_scalar_type(int(codes.max()))))
        if len(self._index) > _BATCH_VALUES:
            newest = str(next(reversed(self._index)))
            if newest[-1:].isdigit() and not newest[0].isalpha():
                self._store()
        return None

    def finish(self) -> Cells:
        self._store()
        return Cells(*map(np.concatenate, (self._codes, self._texts, self._numbers)))

    def _store(self) -> None:
        remaining = iter(self._index)
        while values := list(islice(remaining, _BATCH_VALUES)):
            texts, numbers = _apart(values)
            self._texts.append(texts)
            self._numbers.append(numbers)
        self._index.clear()


def _apart(values: list[Any]) -> tuple[Texts, Floats]:
    """The texts and the numbers. Values that are all of one kind are the usual case."""
    kinds = set(map(type, values))
    if kinds == {float}:
        return np.zeros(len(values), _TEXT), np.array(values)
    if kinds == {str}:
        return np.array(list(map(str.strip, values)), _TEXT), np.full(len(values), np.nan)
    texts = [each.strip() if type(each) is str else _text(each) for each in values]
    numbers = [each if type(each) in (float, int) else np.nan for each in values]
    return np.array(texts, _TEXT), np.array(numbers, float)


def _text(value: object) -> str:
    if isinstance(value, date):
        return value.isoformat()[:10]
    return "" if type(value) in (float, int) else str(value).upper()
