"""What a column holds, judged from its values."""

import math
import re
from collections import Counter
from collections.abc import Collection
from enum import Enum, auto

import numpy as np

from engine.tables.cells.grid import Cell, Cells, spelt
from engine.tables.cells.values import answer, grade, number, yes_no
from engine.tables.cells.vocabulary import Content, content_of, folded, is_missing, words
from engine.tables.sheets.headings import known_name

_SAMPLED = 100


class Sort(Enum):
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


type Tally = Counter[Sort]

_BINARY = (Sort.ZERO, Sort.ONE)
_BEYOND = (Sort.SMALL_COUNT, Sort.NUMBER)


def tally(cells: Cells) -> Tally:
    """About how many cells there are of each sort, from the commonest values and a sample."""
    counts = np.bincount(cells.codes, minlength=cells.listed).astype(float)
    chosen = np.arange(len(counts))
    if len(counts) > 2 * _SAMPLED:
        common = np.argpartition(-counts, _SAMPLED)[:_SAMPLED]
        rest = np.delete(chosen, common)
        sample = rest[:: len(rest) // _SAMPLED]
        counts[sample] = counts[rest].sum() / len(sample)
        chosen = np.concatenate([common, sample])
    found: Tally = Counter()
    for code in chosen.tolist():
        if sort := _sort(cells.value(code)):
            found[sort] += round(counts[code])
    return found


def share(found: Tally, *sorts: Sort) -> float:
    return sum(found[sort] for sort in sorts) / max(1, found.total())


def holds_counts(found: Tally) -> bool:
    """Whether a yes/no column says how many times, rather than holding a stray 2."""
    return (
        found[Sort.SMALL_COUNT] >= 3 and found[Sort.ZERO] > 0 and share(found, Sort.NUMBER) < 0.05
    )


def cannot_be_yes_no(found: Tally) -> bool:
    """As under a header of EVA that means economic value added, or that heads descriptions."""
    return found.total() > 3 and share(found, Sort.NUMBER, Sort.TEXT) > 0.8


def is_flag(content: Content, found: Tally) -> bool:
    binary = content == Content.NUMBER and found[Sort.ONE] > 0 and not share(found, *_BEYOND)
    return binary or content == Content.YES_NO


def judge(name: str, found: Tally, indicators: Collection[str]) -> Content:
    """YES_NO, NUMBER, GRADE or TEXT. A column of only 0 and 1 may be either of the first two."""
    known, header = content_of(name), folded(name)
    numbers, grades = share(found, *_BINARY, *_BEYOND), share(found, Sort.LETTER, Sort.GRADE)
    if known in (Content.YES_NO, Content.TEXT):
        return known
    if not known and content_of(known_name(name)) == Content.ID:
        return Content.TEXT
    if known:
        return Content.GRADE if known == Content.SCORE and grades > numbers else Content.NUMBER
    if not found.total():
        return Content.NUMBER
    if grades >= 0.7 and (found[Sort.GRADE] or re.search(words().grade_header, header)):
        return Content.GRADE
    asked = name in indicators or header.startswith(("是否", "有无"))
    answers = share(found, Sort.YES_NO, Sort.ANSWER, *_BINARY)
    if asked and not share(found, *_BEYOND) and answers:
        return Content.YES_NO
    if found[Sort.YES_NO] and answers >= 0.7 and share(found, *_BEYOND) < 0.05:
        return Content.YES_NO
    if re.search(words().label_header, header) or share(found, Sort.CODE) > 0.05:
        return Content.TEXT
    worded = share(found, Sort.TEXT, Sort.ANSWER)
    return Content.NUMBER if numbers > worded + grades else Content.TEXT


def _sort(cell: Cell) -> Sort | None:
    if re.fullmatch(r"0\d+|\d{16,}", spelt(cell)):
        return Sort.CODE
    value = number(cell)
    if math.isnan(value) or (isinstance(cell, str) and math.isinf(value) and is_missing(cell)):
        return None
    if value in (0, 1):
        return _BINARY[int(value)]
    if math.isfinite(value):
        return Sort.SMALL_COUNT if 1 < value < 90 and value == int(value) else Sort.NUMBER
    if math.isfinite(yes_no(cell, 1)):
        return Sort.YES_NO
    if math.isfinite(grade(cell)):
        return Sort.LETTER if len(spelt(cell).removesuffix("级")) == 1 else Sort.GRADE
    return Sort.ANSWER if math.isfinite(answer(cell, 1)) else Sort.TEXT
