"""Rows of cells, as a parser gives them, become a grid."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from datetime import date
from itertools import chain, compress, count, islice, repeat, zip_longest
from typing import Any

import numpy as np

from engine.arrays import Bools, Floats, Ints, Texts
from engine.problems import Place
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import BATCH, TEXT, Cells, Grid, Merge, last_filled
from engine.tables.cells.vocabulary import words

_BATCH_CELLS = 30_000
# A text that can be stored as a float without loss, even if it turns out to be an id or a date.
# 007, 2019.10 and 1.234 cannot: their zeros, or the meaning of their point, would be lost.
_PLAIN = re.compile(
    r"-?(?:[1-9]\d{0,14}+|0)|(?!-?\d{1,3}\.\d{3}$)-?(?:[1-9]\d{0,14}+|0)\.(?:\d*[1-9]|0+)", re.ASCII
)


def build_grid(
    place: Place,
    rows: Iterable[Sequence[Any]],
    progress: Progress,
    share: Callable[[int], float],
    merges: Sequence[Merge] = (),
    left: int = 0,
) -> Grid:
    """Build a grid from a parser's rows, a batch at a time.

    share: given the number of rows so far, the share of the work that is done.
    merges: the merged ranges. They are used after the last row, so the parser may still add to
        them.
    left: the number of blank columns before the first cell of each row.
    """
    columns = [_GrowingColumn(0) for _ in range(left)]
    lengths: list[Ints] = [np.zeros(0, np.int32)]
    height, remaining = 0, iter(rows)
    while batch := list(
        islice(remaining, max(100, _BATCH_CELLS // len(columns)) if columns else 1)
    ):
        lengths.append(np.fromiter(map(len, batch), np.int32, len(batch)))
        width = max(len(columns), left + int(lengths[-1].max()))
        limits.check_shape(height + len(batch), width, place)
        columns += [_GrowingColumn(height) for _ in range(width - len(columns))]
        across = chain([()] * left, zip_longest(*batch, fillvalue=""), repeat(()))
        for column, cells in zip(columns, across, strict=False):
            column.add(cells, len(batch))
        height += len(batch)
        progress(share(height))
    finished = []
    while columns:
        progress(share(height))
        finished.append(_without_dittos(columns.pop(0).finish()))
    spans: dict[tuple[int, int], int] = {}
    for (top, first), (bottom, last) in merges:
        if top < height and first < len(finished):
            codes = finished[first].codes
            codes[top : bottom + 1] = codes[top]
            if last > first:
                spans |= {(row, first): last for row in range(top, min(bottom, top + 5) + 1)}
    return Grid(place, tuple(finished), height, spans, lengths=np.concatenate(lengths))


def _without_dittos(cells: Cells) -> Cells:
    dittos = np.any([cells.holding(mark) for mark in words().dittos], axis=0)
    return replace(cells, codes=cells.codes[last_filled(dittos)]) if dittos.any() else cells


class _GrowingColumn:
    """A column to which batches of cells are added, and which `finish` turns into Cells.

    Each new value gets the next code, from 1 up, through the dictionary `_index`. Amounts seldom
    repeat, so for a long column of them the dictionary would only waste memory, and it is
    emptied whenever it grows large. From then on, plain numbers that are written as text bypass
    it: they go to `_amounts` and get codes from -1 down.
    """

    def __init__(self, blanks: int) -> None:
        self._index: dict[Any, int] = defaultdict(count(1).__next__)
        self._codes: list[Ints] = [np.zeros(blanks, np.uint8)]
        self._texts: list[Texts] = [np.array([""], TEXT)]
        self._numbers: list[Floats] = []
        self._is_number: list[Bools] = [np.zeros(1, bool)]
        self._amounts: list[Floats] = []
        self._rows = self._amounts_so_far = 0
        self._holds_amounts = False

    def add(self, cells: Sequence[Any], height: int) -> None:
        self._rows += len(cells)
        if not cells:
            self._codes.append(np.zeros(height, np.uint8))
        elif self._holds_amounts and set(map(type, cells)) == {str}:
            self._codes.append(self._with_amounts(cells))
        else:
            codes = self._indexed(cells)
            self._codes.append(codes.astype(np.min_scalar_type(int(codes.max()))))
        if len(self._index) > BATCH and _is_amount(str(next(reversed(self._index)))):
            self._holds_amounts |= 2 * len(self._index) > self._rows
            self._store()

    def finish(self) -> Cells:
        self._store()
        is_number = np.concatenate(self._is_number)
        texts = np.concatenate(self._texts)
        numbers = np.concatenate([np.zeros(0), *self._numbers, *self._amounts])
        value_count = len(texts) + len(numbers)
        indexed = np.where(is_number, len(texts) + np.cumsum(is_number), np.cumsum(~is_number)) - 1
        kind = np.min_scalar_type(value_count)
        amounts = np.arange(len(indexed), value_count, dtype=kind)
        places = np.concatenate([indexed.astype(kind), amounts[::-1]])
        return Cells(np.concatenate([places[codes] for codes in self._codes]), texts, numbers)

    def _indexed(self, cells: Sequence[Any]) -> Ints:
        try:
            return np.fromiter(map(self._index.__getitem__, cells), np.int32, len(cells))
        except TypeError:  # A spreadsheet error, such as #REF!, cannot be hashed.
            return self._indexed([cell if cell.__hash__ else str(cell) for cell in cells])

    def _with_amounts(self, cells: Sequence[str]) -> Ints:
        is_plain = np.fromiter(map(bool, map(_PLAIN.fullmatch, cells)), bool, len(cells))
        amounts = np.fromiter(map(float, compress(cells, is_plain.tobytes())), float)
        codes = np.empty(len(cells), np.int32)
        codes[is_plain] = -1 - self._amounts_so_far - np.arange(len(amounts))
        codes[~is_plain] = self._indexed(list(compress(cells, (~is_plain).tobytes())))
        self._amounts.append(amounts)
        self._amounts_so_far += len(amounts)
        return codes

    def _store(self) -> None:
        """Move the values of `_index` into arrays, and empty it. Its codes go on counting."""
        remaining = iter(self._index)
        while values := list(islice(remaining, BATCH)):
            is_number = [type(each) in (float, int) for each in values]
            texts = [_text(each) for each, no in zip(values, is_number, strict=True) if not no]
            self._texts.append(np.array(texts, TEXT))
            self._numbers.append(np.array(list(compress(values, is_number)), float))
            self._is_number.append(np.array(is_number))
        self._index.clear()
        self._rows = 0


def _is_amount(text: str) -> bool:
    """Whether a text looks like an amount. Names and long codes repeat, so they stay indexed."""
    is_code = len(text) > 15 and text.isalnum()
    return text[-1:].isdigit() and not text[0].isalpha() and not is_code


def _text(value: object) -> str:
    if isinstance(value, str):
        return value.strip()
    return value.isoformat()[:10] if isinstance(value, date) else str(value).upper()
