"""Columns of text, held as codes into a list so that millions of rows stay small."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import count
from typing import Self

import numpy as np

from engine.arrays import Bools, Ints, Texts
from engine.tables.cells.grid import BATCH, TEXT, Cell, Cells, Checkpoint
from engine.tables.cells.values import plain_text


@dataclass(frozen=True, eq=False)
class TextColumn:
    """Row r says `texts[codes[r]]`. The texts are distinct, and code 0 is always ""."""

    codes: Ints
    texts: list[str]

    @classmethod
    def of(
        cls, cells: Cells, checkpoint: Checkpoint, read: Callable[[Cell], str] = plain_text
    ) -> Self:
        index = _index()
        codes = cells.each(lambda cell: index[read(cell)], np.int32, checkpoint)
        return cls(codes[cells.codes], list(index))

    @classmethod
    def blank(cls, rows: int) -> Self:
        return cls(np.zeros(rows, np.int32), [""])

    def __getitem__(self, row: int) -> str:
        return self.texts[int(self.codes[row])]

    def at(self, rows: Ints | Bools) -> Self:
        return type(self)(self.codes[rows], self.texts)

    def mapped(self, spell: Callable[[str], str], checkpoint: Checkpoint) -> Self:
        """The column with `spell` applied to each text. Texts that become equal share a code."""
        index = _index()
        codes = _coded(spell, self.texts, index, checkpoint)
        return type(self)(codes[self.codes], list(index))

    def filled_from(self, other: Self, checkpoint: Checkpoint) -> Self:
        """The column with the other's text in every row where it is blank."""
        texts, (own, others) = _pooled([self, other], checkpoint)
        return type(self)(np.where(own > 0, own, others), texts)

    def used(self) -> list[str]:
        """The texts that some row has, apart from ""."""
        present = np.flatnonzero(np.bincount(self.codes))
        return [self.texts[code] for code in present.tolist() if code]

    def pairs(self, other: Self) -> list[tuple[str, str]]:
        """The distinct pairs of texts in the rows where both have one."""
        both = (self.codes > 0) & (other.codes > 0)
        packed = distinct(self.codes[both].astype(np.int64) << 32 | other.codes[both]).tolist()
        return [(self.texts[each >> 32], other.texts[each & 0xFFFFFFFF]) for each in packed]


def distinct(values: Ints) -> Ints:
    """The distinct values, sorted. This is many times faster here than `np.unique`."""
    ordered = np.sort(values)
    return ordered[np.r_[True, ordered[1:] != ordered[:-1]][: len(ordered)]]


def sorted_union(columns: Sequence[TextColumn], checkpoint: Checkpoint) -> tuple[Texts, list[Ints]]:
    """The texts of all the columns, sorted, and each column's codes into them."""
    texts, codes = _pooled(columns, checkpoint)
    order = np.argsort(np.array(texts, TEXT), kind="stable")
    places = np.empty(len(order), np.int32)
    places[order] = np.arange(len(order))
    return np.array(texts, object)[order], [places[each] for each in codes]


def _index() -> dict[str, int]:
    """A mapping that gives each new text the next code."""
    return defaultdict(count(1).__next__, {"": 0})


def _pooled(columns: Sequence[TextColumn], checkpoint: Checkpoint) -> tuple[list[str], list[Ints]]:
    index = _index()
    codes = [_coded(str, column.texts, index, checkpoint)[column.codes] for column in columns]
    return list(index), codes


def _coded(
    spell: Callable[[str], str], texts: list[str], index: dict[str, int], checkpoint: Checkpoint
) -> Ints:
    codes = np.empty(len(texts), np.int32)
    for start in range(0, len(texts), BATCH):
        checkpoint()
        spelt = map(spell, texts[start : start + BATCH])
        codes[start : start + BATCH] = list(map(index.__getitem__, spelt))
    return codes
