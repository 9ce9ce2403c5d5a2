"""What a column holds, judged from its values."""

import math
import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto

import numpy as np

from engine.tables.cells.grid import Cell, Cells, cell_text
from engine.tables.cells.values import answer, grade, number, yes_no
from engine.tables.cells.vocabulary import ColumnContent, content_of, is_missing, loose_key, words
from engine.tables.sheets.headings import known_name

_SAMPLED = 100


class CellKind(Enum):
    """What a cell looks like, before it is known what its column holds.

    SMALL_COUNT: a whole number from 2 to 89.
    YES_NO: a plain word or mark for yes or no.
    ANSWER: such a word with a code, a box or a remark.
    LETTER: a grade of one letter, which may as well be a category.
    CODE: digits that are no quantity, since they begin with 0 or are very many.
    """

    ZERO = auto()
    ONE = auto()
    SMALL_COUNT = auto()
    NUMBER = auto()
    YES_NO = auto()
    ANSWER = auto()
    LETTER = auto()
    GRADE = auto()
    CODE = auto()
    TEXT = auto()


type KindCounts = Counter[CellKind]

_BINARY = (CellKind.ZERO, CellKind.ONE)
_OTHER_NUMBERS = (CellKind.SMALL_COUNT, CellKind.NUMBER)


def count_kinds(cells: Cells) -> KindCounts:
    """About how many cells there are of each kind, from the commonest values and a sample."""
    counts = np.bincount(cells.codes, minlength=cells.value_count).astype(float)
    chosen = np.arange(len(counts))
    if len(counts) > 2 * _SAMPLED:
        common = np.argpartition(-counts, _SAMPLED)[:_SAMPLED]
        rest = np.delete(chosen, common)
        sample = rest[:: len(rest) // _SAMPLED]
        counts[sample] = counts[rest].sum() / len(sample)
        chosen = np.concatenate([common, sample])
    found: KindCounts = Counter()
    for code in chosen.tolist():
        if kind := _kind_of(cells.value(code)):
            found[kind] += round(counts[code])
    return found


def share(found: KindCounts, *kinds: CellKind) -> float:
    """The share of a column's cells that are of these kinds. Missing values do not count."""
    return sum(found[kind] for kind in kinds) / max(1, found.total())


def holds_counts(found: KindCounts) -> bool:
    """Whether a yes/no column says how many times, rather than holding a stray 2."""
    return (
        found[CellKind.SMALL_COUNT] >= 3
        and found[CellKind.ZERO] > 0
        and share(found, CellKind.NUMBER) < 0.05
    )


def cannot_be_yes_no(found: KindCounts) -> bool:
    """Whether most cells are numbers or text, as where EVA means economic value added."""
    return found.total() > 3 and share(found, CellKind.NUMBER, CellKind.TEXT) > 0.8


def is_flag(content: ColumnContent, found: KindCounts) -> bool:
    """Whether it is a yes/no column, counting numbers that are all 0 or 1, with at least one 1."""
    binary = (
        content == ColumnContent.NUMBER
        and found[CellKind.ONE] > 0
        and not share(found, *_OTHER_NUMBERS)
    )
    return binary or content == ColumnContent.YES_NO


def infer_content(name: str, found: KindCounts, indicators: Collection[str]) -> ColumnContent:
    """What the column of this name holds: YES_NO, NUMBER, GRADE or TEXT.

    A column of only 0 and 1 may be either of the first two. `is_flag` covers both.
    """
    known, header = content_of(name), loose_key(name)
    numbers, grades = (
        share(found, *_BINARY, *_OTHER_NUMBERS),
        share(found, CellKind.LETTER, CellKind.GRADE),
    )
    if known in (ColumnContent.YES_NO, ColumnContent.TEXT):
        return known
    if not known and content_of(known_name(name)) == ColumnContent.ID:
        return ColumnContent.TEXT
    if known:
        return (
            ColumnContent.GRADE
            if known == ColumnContent.SCORE and grades > numbers
            else ColumnContent.NUMBER
        )
    if not found.total():
        return ColumnContent.NUMBER
    if grades >= 0.7 and (found[CellKind.GRADE] or re.search(words().grade_header, header)):
        return ColumnContent.GRADE
    asked = name in indicators or header.startswith(("是否", "有无"))
    answers = share(found, CellKind.YES_NO, CellKind.ANSWER, *_BINARY)
    if asked and not share(found, *_OTHER_NUMBERS) and answers:
        return ColumnContent.YES_NO
    if found[CellKind.YES_NO] and answers >= 0.7 and share(found, *_OTHER_NUMBERS) < 0.05:
        return ColumnContent.YES_NO
    if re.search(words().label_header, header) or share(found, CellKind.CODE) > 0.05:
        return ColumnContent.TEXT
    worded = share(found, CellKind.TEXT, CellKind.ANSWER)
    return ColumnContent.NUMBER if numbers > worded + grades else ColumnContent.TEXT


def _kind_of(cell: Cell) -> CellKind | None:
    if re.fullmatch(r"0\d+|\d{16,}", cell_text(cell)):
        return CellKind.CODE
    value = number(cell)
    if math.isnan(value) or (isinstance(cell, str) and math.isinf(value) and is_missing(cell)):
        return None
    if value in (0, 1):
        return _BINARY[int(value)]
    if math.isfinite(value):
        return CellKind.SMALL_COUNT if 1 < value < 90 and value == int(value) else CellKind.NUMBER
    if math.isfinite(yes_no(cell, 1)):
        return CellKind.YES_NO
    if math.isfinite(grade(cell)):
        return CellKind.LETTER if len(cell_text(cell).removesuffix("级")) == 1 else CellKind.GRADE
    return CellKind.ANSWER if math.isfinite(answer(cell, 1)) else CellKind.TEXT
