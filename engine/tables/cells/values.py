"""What one cell says: yes or no, a number, a grade, a unit or plain text."""

import math
import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache

from engine.tables.cells.grid import Cell, cell_text
from engine.tables.cells.vocabulary import compact_key, is_missing, words

# The functions here return NaN for a cell that is blank or says that it is unknown, and this for
# a cell that they cannot read.
UNREADABLE = math.inf

_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x08\x0e-\x1f\u200b\ufeff]")
_GUARDED = re.compile(r"['`][=+@\d-]")
_AMOUNT = re.compile(r"(\D*?)([.,]?\d(?:[\d.,'’]*\d)?(?:e[-+]?\d{1,3})?)\.?(.*)")
_TICKED = re.compile(r"[☑■]([^☑■□☐]+)")
_DASHES = str.maketrans("−–—", "---")
_GROUPED = r"(?:\d{1,3}(?:G\d{3})+|\d{1,2}(?:G\d\d)+G\d{3}|\d*)(?:D\d+)?(?:e[-+]?\d+)?"
_SPELLINGS = {
    ".": re.compile(_GROUPED.replace("G", ",").replace("D", r"\.")),
    ",": re.compile(_GROUPED.replace("G", r"\.").replace("D", ",")),
}


@dataclass(frozen=True)
class Unit:
    """`size` is in base units: 10,000 for 万元, and 0.01 for per cent."""

    size: float
    money: bool = False


def plain_text(cell: Cell) -> str:
    """A cell's text, or "" if it only says that the value is missing.

    Stray spaces are removed, as are the marks that keep Excel from changing a text: ="007" or
    '007.
    """
    text = cell_text(cell)
    if not text.isalnum():
        text = " ".join((text if text.isprintable() else _CONTROL.sub("", text)).split())
        if text.startswith('="') and text.endswith('"'):
            text = text[2:-1]
        elif _GUARDED.match(text):
            text = text[1:]
    return "" if is_missing(text) else unicodedata.normalize("NFC", text)


@lru_cache(maxsize=1024)
def unit(text: str) -> Unit | None:
    """The unit that a text such as 单位：万元 or "in EUR million" names, or None."""
    key = re.sub("^(金额)?(单位|units?):?|^in(?=.{3})|of(?=.{3})|[,.'()]", "", compact_key(text))
    if key in ("%", "percent", "pct", "百分比"):
        return Unit(0.01)
    if key == "‰":
        return Unit(0.001)
    if key != "m" and key in words().multiples:
        return Unit(words().multiples[key], money=True)
    bare, currencies = re.subn(words().currencies, "", key)
    if currencies and (not bare or bare in words().multiples):
        return Unit(words().multiples.get(bare, 1), money=True)
    measure = re.fullmatch(f"(万|亿|千)??({words().measures})(/年|/a|/yr?)?", key)
    return Unit(words().multiples.get(measure[1], 1)) if measure else None


def decimal_mark(texts: Iterable[str]) -> str | None:
    """The decimal mark that most of these numbers must have.

    It is "" if some could have either and none settles it, and None if none has a mark at all.
    """
    votes, either = {".": 0, ",": 0}, False
    for text in texts:
        if ("." in text or "," in text) and (amount := _amount(text)):
            fitting = [mark for mark, form in _SPELLINGS.items() if form.fullmatch(amount[1])]
            if amount[1][:2] in ("0.", "0,"):
                fitting = [amount[1][1]]
            if len(fitting) == 1:
                votes[fitting[0]] += 1
            either |= len(fitting) == 2 and not amount[1].isdigit()
    if any(votes.values()):
        return max(votes, key=votes.__getitem__)
    return "" if either else None


def number(cell: Cell, mark: str = ".", size: float = 1.0) -> float:
    """A cell's number, NaN if it is missing, or `UNREADABLE`.

    mark: the column's decimal mark.
    size: the size of the column's unit. A cell with its own unit, such as 3.5万元, is converted to
        it.
    """
    if not isinstance(cell, str):
        return cell if math.isfinite(cell) else UNREADABLE
    if mark == "." and "_" not in cell:
        try:
            value = float(cell)
        except ValueError:
            pass
        else:
            return UNREADABLE if math.isinf(value) else value
    if is_missing(cell):
        return math.nan
    amount = _amount(cell)
    if not amount:
        return UNREADABLE
    sign, digits, factor = amount
    # A number that makes no sense with the column's decimal mark is tried with the other mark.
    for each in (mark, ".,".replace(mark, "")):
        if _SPELLINGS[each].fullmatch(digits):
            value = sign * float(digits.replace(".,".replace(each, ""), "").replace(",", "."))
            return value if factor is None else float(f"{value * factor / size:.15g}")
    return UNREADABLE


def numbers(texts: list[str], mark: str, size: float) -> list[float]:
    """`number` for each text, with a quick path for when all are plain numbers."""
    if mark == "." and "_" not in "".join(texts):
        with suppress(ValueError):
            return list(map(float, texts))
    return [number(text, mark, size) for text in texts]


def yes_no(cell: Cell, bad: int) -> float:
    """1 for yes, 0 for no, NaN if missing, or `UNREADABLE`.

    `bad` is the value that a verdict such as 不合格 or "failed" has in this column.
    """
    if isinstance(cell, str):
        sense = _answer_words().get(compact_key(cell).strip(".。!"))
        if sense is not None:
            return {"yes": 1, "no": 0, "bad": bad, "good": 1 - bad}[sense]
    value = number(cell)
    return value if value in (0, 1) or math.isnan(value) else UNREADABLE


def answer(cell: Cell, bad: int) -> float:
    """Like `yes_no`, but also reads an answer with a code, a ticked box or a remark: 是（2次）."""
    value = yes_no(cell, bad)
    if value != UNREADABLE or not isinstance(cell, str):
        return value
    text, known = compact_key(cell[:100]), words()
    ticked = _TICKED.findall(text)
    found = re.fullmatch(f"(?:{known.before_answer})?(.+?)({known.after_answer})?", text)
    if len(ticked) == 1:
        text = ticked[0]
    elif found and (found[2] or "").strip("(),;:") not in _answer_words():
        text = found[1]
    return yes_no(text, bad) if text in _answer_words() else UNREADABLE


def is_phrased_as_fault(texts: Iterable[str]) -> bool:
    """Whether these verdicts or headers speak of a fault (超标, 未超标), and none of passing."""
    keys = {compact_key(text) for text in texts}
    return not any(key.endswith(tuple(words().good)) for key in keys)


@cache
def grade_names() -> tuple[str, ...]:
    """Every grade of every known scale, in alphabetical order."""
    return tuple(sorted({name for scale in words().scales for name in scale}))


def grade(cell: Cell) -> float:
    """The grade's index in `grade_names`. Its scale can be told only from the whole column."""
    text = cell_text(cell)
    if is_missing(text):
        return math.nan
    key = compact_key(text).translate(_DASHES).removesuffix("级").upper()
    return grade_names().index(key) if key in grade_names() else UNREADABLE


@cache
def _answer_words() -> dict[str, str]:
    """Each word for an answer, negated forms included, as "yes", "no", "good" or "bad"."""
    known = words()
    opposite = {"yes": "no", "no": "yes", "good": "bad", "bad": "good"}
    plain = {word: sense for sense in opposite for word in getattr(known, sense)}
    roots = {word: sense for word, sense in plain.items() if sense != "no"}
    negated = {
        negation + link + word: opposite[sense]
        for word, sense in roots.items()
        if len(word) > 1 or not word.isascii()
        for negation in known.negations
        for link in ("", "-", "发现")
    }
    affirmed = {lead + word: sense for word, sense in roots.items() for lead in known.affirmations}
    return negated | affirmed | plain


def _amount(text: str) -> tuple[int, str, float | None] | None:
    """The sign, the digits with their marks, and the size of the unit if one is named."""
    # Spaces may group thousands, but "1 2" is not twelve.
    if len(text) > 60 or re.search(r"\d\s+(?!\d{3}(?!\d))\d", text):
        return None
    key = compact_key(plain_text(text)).translate(_DASHES)
    bracketed = key.startswith("(") and key.endswith(")")
    found = _AMOUNT.fullmatch(key[1:-1] if bracketed else key)
    if not found:
        return None
    before, digits, after = found.groups()
    negative = bracketed or "-" in before or after.endswith("-")
    before, after = before.strip("+-"), after.removesuffix("-")
    named = unit(before + after) if before or after else None
    if (before or after) and (
        named is None or (before and not re.search(words().currencies, before))
    ):
        return None
    # A bare currency sign or measure, such as 吨, only repeats the column's unit.
    sized = named and (named.size != 1 or after == "元")
    return (
        -1 if negative else 1,
        re.sub("['’]", "", digits),
        named.size if named and sized else None,
    )
