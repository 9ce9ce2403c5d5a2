"""Sheets with known columns, such as a list of inspectors: their words, and finding their rows."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache

import msgspec

from engine.problems import Place, Refusal
from engine.tables.cells.grid import Cell, Grid, address
from engine.tables.cells.values import plain_text
from engine.tables.cells.vocabulary import loose_key
from engine.tables.files.unpacking import unpack
from engine.tables.sources import Source
from resources import FOLDER
from resources.catalogues import further_spellings

_HEADER_ROWS = 20
_ASIDE = re.compile(r"[(（][^)）]*[)）]")


@dataclass(frozen=True)
class Word:
    label: str
    also: tuple[str, ...] = ()


@dataclass(frozen=True)
class Row:
    """A row below the header. A column that the sheet lacks reads as empty."""

    grid: Grid
    columns: Mapping[str, int]
    header: int
    number: int

    def cell(self, name: str) -> Cell:
        return self.grid.columns[self.columns[name]][self.number] if name in self.columns else ""

    def text(self, name: str) -> str:
        return plain_text(self.cell(name))

    def unread_headers(self) -> list[str]:
        """The headers of the columns that were not recognised, where this row has a value."""
        said = zip(self.grid.row(self.header), self.grid.row(self.number), strict=True)
        known = self.columns.values()
        return [head for at, (head, text) in enumerate(said) if head and text and at not in known]

    def place(self, name: str) -> Place:
        return replace(self.grid.place, cell=address(self.number, self.columns.get(name, 0)))


@cache
def form_words() -> Mapping[str, Mapping[str, Word]]:
    table = tomllib.loads((FOLDER / "planning.toml").read_text(encoding="utf-8"))
    return msgspec.convert(table, dict[str, dict[str, Word]])


def meaning(topic: str, text: str) -> str | None:
    """The key of a topic's word, written in any language."""
    return _keys(topic).get(loose_key(_ASIDE.sub("", text[:100])))


def grids_of(source: Source) -> list[Grid]:
    files = unpack(source)
    if problems := [problem for file in files if not file.grids for problem in file.problems]:
        raise Refusal(*problems)
    return [grid for file in files for grid in file.grids]


def form_rows(grids: Sequence[Grid], topic: str, needed: set[str]) -> list[Row] | None:
    """The filled rows of every sheet that has the needed columns, or None if none has."""
    forms = [(grid, *header) for grid in grids if (header := _header(grid, topic, needed))]
    return [row for form in forms for row in _rows(*form)] if forms else None


def _header(grid: Grid, topic: str, needed: set[str]) -> tuple[dict[str, int], int] | None:
    """The row that names the most columns, since a title above it may name one too."""
    found = []
    for number in range(min(grid.height, _HEADER_ROWS)):
        named = [(meaning(topic, text), at) for at, text in enumerate(grid.row(number))]
        columns = {name: at for name, at in reversed(named) if name}
        if needed <= columns.keys():
            found.append((columns, number))
    return max(found, key=lambda header: len(header[0]), default=None)


def _rows(grid: Grid, columns: Mapping[str, int], header: int) -> Iterator[Row]:
    filled = sum(grid.columns[at].filled() for at in columns.values())
    for number in range(header + 1, grid.height):
        if filled[number]:  # type: ignore[index]
            yield Row(grid, columns, header, number)


@cache
def _keys(topic: str) -> Mapping[str, str]:
    words = form_words()[topic].items()
    further = {
        loose_key(text): key
        for key, word in words
        for text in further_spellings(f"form: {topic}", word.label)
    }
    return further | {loose_key(text): key for key, w in words for text in (key, w.label, *w.also)}
