"""The known columns and the words that cells use, from `resources/vocabulary`."""

import re
import tomllib
import unicodedata
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, lru_cache

import msgspec

from resources import FOLDER
from resources.catalogues import further_spellings

_FOLDER = FOLDER / "vocabulary"
_INVISIBLE = re.compile(r"[\s\x00-\x1f\u200b-\u200f\u2060\ufe0f\ufeff]+")
_PUNCTUATION = re.compile(r"[\W_]+")


class ColumnContent(StrEnum):
    """What a column holds."""

    YES_NO = "yes-no"
    NUMBER = "number"
    MONEY = "money"
    SCORE = "score"
    GRADE = "grade"
    TEXT = "text"
    ID = "id"
    PERIOD = "period"


@dataclass(frozen=True)
class Term:
    """An entry of the vocabulary, whose key is a "known name". `columns.toml` has the fields."""

    label: str
    kind: ColumnContent | None = None
    headers: tuple[str, ...] = ()
    pattern: str = ""
    vague: tuple[str, ...] = ()
    context: str = ""
    part_of: str = ""
    events: str = ""


@dataclass(frozen=True)
class CellWords:
    """The words and patterns of `cells/words.toml`, which describes each."""

    yes: frozenset[str]
    no: frozenset[str]
    good: frozenset[str]
    bad: frozenset[str]
    negations: tuple[str, ...]
    affirmations: tuple[str, ...]
    before_answer: str
    after_answer: str
    dittos: tuple[str, ...]
    missing: frozenset[str]
    consolidated: str
    separate: str
    partial: str
    total: str
    note: str
    hint: str
    adverse_header: str
    case_header: str
    grade_header: str
    label_header: str
    summed_header: str
    register_title: str
    staff_header: str
    result_title: str
    name_ending: str
    other_party: str
    log_title: str
    around_subject: str
    made_on: str
    scales: tuple[tuple[str, ...], ...]
    currencies: str
    measures: str
    traditional: str
    multiples: dict[str, float]


@cache
def terms() -> dict[str, Term]:
    """The vocabulary by known name. Of two files that define a name, the first by name counts."""
    found: dict[str, Term] = {}
    for file in sorted(_FOLDER.glob("*.toml")):
        entries = msgspec.convert(tomllib.loads(file.read_text("utf-8")), dict[str, Term])
        found |= {name: term for name, term in entries.items() if name not in found}
    return found


@cache
def words() -> CellWords:
    text = (_FOLDER / "cells" / "words.toml").read_text("utf-8")
    return msgspec.convert(tomllib.loads(text), CellWords)


def content_of(name: str) -> ColumnContent | None:
    """What a column with this known name holds, or None if the name is not known."""
    term = terms().get(name)
    return term.kind if term else None


def compact_key(text: str) -> str:
    """A text for comparing: in lower case, half width and Simplified Chinese, with no spaces."""
    return (
        _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold().translate(_simplified())
    )


def loose_key(text: str) -> str:
    """A text for comparing more loosely: `compact_key`, and with no punctuation either."""
    return _PUNCTUATION.sub("", compact_key(text))


def is_missing(text: str) -> bool:
    """Whether the text is blank or stands for a missing value, as "N/A" and "--" do."""
    return _may_begin_missing(text[:1]) and len(text) < 20 and compact_key(text) in words().missing


@cache
def _may_begin_missing(letter: str) -> bool:
    """A quick test of the first letter, which spares most cells from being `compact_key`."""
    return any(word.startswith(compact_key(letter)) for word in words().missing)


@lru_cache(maxsize=4096)
def recognise(header: str) -> tuple[str, int] | None:
    """The known name for a header and its rank, or None. A lower rank is a closer fit."""
    key = loose_key(header)
    if key in _headers():
        return _headers()[key]
    match = _patterns().fullmatch(key) if 0 < len(key) < 60 else None
    return (str(match.lastgroup), 1000) if match else None


@cache
def _simplified() -> dict[int, str]:
    return {ord(pair[0]): pair[1] for pair in words().traditional.split()}


@cache
def _headers() -> dict[str, tuple[str, int]]:
    found: dict[str, tuple[str, int]] = {}
    for name, term in terms().items():
        if term.kind:
            for place, header in enumerate((name, term.label, *term.headers)):
                found.setdefault(loose_key(header), (name, place))
    for name, term in terms().items():
        if term.kind:
            for header in further_spellings("column", term.label):
                found.setdefault(loose_key(header), (name, 1))
    return found


@cache
def _patterns() -> re.Pattern[str]:
    groups = (f"(?P<{name}>{term.pattern})" for name, term in terms().items() if term.pattern)
    return re.compile("|".join(groups))
