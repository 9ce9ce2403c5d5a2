"""Years and dates, in cells, headers, titles and file names.

A period is an integer, YYYYMMDD. MMDD is 0 for a year alone, and the whole is 0 for none.
"""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.grid import Cell, cell_text
from engine.tables.cells.vocabulary import compact_key, words

YEAR = 10_000
YEAR_END = 1231
FIRST_YEAR, LAST_YEAR = 1950, 2099
# Taiwan counts years from 1912, so that 民國108年 is 2019.
_MINGUO_OFFSET = 1911
_EXCEL_EPOCH = date(1899, 12, 30)
_MONTH_ENDS = (0, 131, 228, 331, 430, 531, 630, 731, 831, 930, 1031, 1130, 1231)
_MONTHS = [
    "jan",
    "feb",
    "m(?:ar|är|rz)",
    "apr",
    "ma[yi]",
    "jun",
    "jul",
    "aug",
    "sep",
    "o[ck]t",
    "nov",
    "de[cz]",
]
_NAMED_MONTH = re.compile(r"(?<![a-z])(?:" + "|".join(f"({m})" for m in _MONTHS) + r")[a-z]*")
_NUMERALS = str.maketrans("〇○零一二三四五六七八九", "000123456789")
_CHINESE_YEAR = re.compile("[一二][〇○零九][〇○零一二三四五六七八九]{2}(?=年|$)")
_TIME = re.compile(r"[t ]\s*(?:[上下]午\s*)?\d{1,2}[:时]\d\d.*")
_SHORT_DATE = re.compile(r"(\d\d)[-/.]\d\d?[-/.](\d\d?)")
_YEARLESS = re.compile(
    r"\d\d?\s*[-/.月]\s*(\d\d?\s*[日号]?)?|\d\d?(st|nd|rd|th)?[-/. ]*[a-z]{3,}\.?"
)
_PARTS = {
    "一季报|第?[一1]季度?|q1": 331,
    "中报|半年度?报?|上半年|第?[二2]季度?|q2|h1": 630,
    "三季报|第?[三3]季度?|q3": 930,
    "年报|年末|年底|下半年|第?[四4]季度?|q4|h2": YEAR_END,
    "年初": 101,
}
_PART = "|".join(_PARTS)
_Y = r"(?:19[5-9]|20\d)\d"
_MONTHS_SPANNED = re.compile(r"年\s*\d\d?月?\s*[-~–—至到]\s*(?=\d\d?月$)")
_FULL_DATE = re.compile(rf"(?<!\d){_Y}(?:[-/.年]\d\d?[-/.月]\d\d?|[01]\d(?:[0-3]\d)?)(?!\d)")
_RANGE = re.compile(rf"{_Y}年?\s*[-~–—至到]\s*(?:{_Y}|[2-9]\d|1[3-9])(?![/.-]?\d)")
# The year of a circular or a standard, as in 环办〔2016〕12号 and GB 16297-1996.
_CITATION = re.compile(rf"[〔(\[【]{_Y}[〕)\]】]第?\d+[号號]|(?:GB|HJ|DB)[/T\d .]+-{_Y}")
_IN_TEXT = re.compile(
    rf"(?:民[国國]\s*\d{{2,3}}|(?<![\d.])1[0-4]\d(?=\s*年)"
    rf"|(?:(?<![a-z])fy\s*)?(?:(?<!\d)|(?<=14001)|(?<=9001))(?<!001:){_Y}(?:[01]\d[0-3]\d)?(?!\d))"
    rf"(?:[-/.年]\s*[01]?\d[-/.月]\s*[0-3]?\d(?!\d)日?|年[01]?\d月末?|\s*(?:年度?)?\s*(?:{_PART})|\s*年度?)?",
    re.IGNORECASE,
)


def period(cell: Cell, day_first: bool = True) -> int:
    """The period in a cell of a year or date column, or 0 if it names no year, as in 7月3日."""
    if not isinstance(cell, str):
        return _from_number(cell)
    text = _TIME.sub("", unicodedata.normalize("NFKC", cell[:60]).lower().strip(" '\"=\ufeff"))
    text = _one_day(_in_digits(text))
    if re.fullmatch(r"[12][,. ']\d{3}([.,]0+)?", text):
        return _period_of(int(text[0] + text[2:5]))
    if fraction := re.fullmatch(r"(\d{4}(?=[.,]0+$)|\d{5,14})([.,]\d+)?|\d{3}", text):
        return _from_number(float(fraction[1] or fraction[0]))
    part = 0
    for pattern, day in _PARTS.items():
        if found := re.search(pattern, text):
            part, text = day, text.replace(found[0], " ")
            break
    named = _NAMED_MONTH.search(text)
    digits = re.findall("[0-9]+", text)
    numbers = [int(each) for each in digits]
    if not 0 < len(numbers) <= 3 or _YEARLESS.fullmatch(text):
        return 0
    if named:
        year = numbers.pop(0 if len(digits[0]) == 4 else -1)
        return _period_of(_century(year), named.lastindex or 0, *numbers[:1])
    if re.search("民[国國]", text) or len(digits[0]) == 3:
        numbers[0] += _MINGUO_OFFSET
    elif len(numbers) == 1 and (len(digits[0]) == 8 or "fy" in text):
        return _from_number(_century(numbers[0]))
    elif len(numbers) > 1 and len(digits[0]) < 3 and "年" not in text:
        *rest, year = numbers
        if len(rest) == 2 and (rest[0] > 12 or (day_first and rest[1] <= 12)):
            rest.reverse()
        numbers = [_century(year), *rest]
    elif "年" in text:
        numbers[0] = numbers[0] + _MINGUO_OFFSET if 80 <= numbers[0] < 100 else _century(numbers[0])
    if (
        len(numbers) == 2
        and numbers[1] > 12
        and numbers[1] in (numbers[0] + 1, (numbers[0] + 1) % 100)
    ):
        numbers.pop()  # A financial year, such as 2018/19, counts as the year in which it begins.
    whole = _period_of(*numbers)
    return whole + part if whole and len(numbers) == 1 else whole


def period_reader(texts: list[str]) -> Callable[[Cell], int]:
    """A function that reads the periods of a column, given a sample of its texts.

    The sample shows whether the day or the month comes first. A date such as 19/12/31 is taken
    to begin with the year if some dates would otherwise lie in the future.
    """
    day_first = not any(re.match(r"(0?\d|1[0-2])\D(1[3-9]|[23]\d)\D\d", text) for text in texts)
    short = [found for text in texts if (found := _SHORT_DATE.fullmatch(text))]
    now = date.today().year % 100
    first_ahead, last_ahead = (any(now < int(each[end]) < 70 for each in short) for end in (1, 2))

    def read(cell: Cell) -> int:
        if last_ahead and not first_ahead and _SHORT_DATE.fullmatch(str(cell)):
            cell = f"20{cell}"
        return period(cell, day_first)

    return read


def part_of_year(cell: Cell, in_quarters: bool) -> int:
    """MMDD of the end of a month or quarter that is written without a year: 3, Q1 or 中报."""
    text = cell_text(cell)
    if text.isdecimal() and len(text) < 3:
        text = f"Q{int(text)}" if in_quarters else f"{text}月"
    return period(f"2000 {text}") % YEAR


def split_period(header: str) -> tuple[str, int]:
    """The header without its period, and that period. It is 0 unless exactly one is named."""
    found = list(_IN_TEXT.finditer(header))
    if len(found) != 1:
        return header, 0
    return f"{header[: found[0].start()]} {header[found[0].end() :]}", period(found[0][0])


def year_named(texts: list[str]) -> int:
    """The one year that these titles or file names are about, or 0.

    The day on which a file was filled in or exported does not count.
    """
    years, dated = set(), set()
    for text in texts:
        text = _CITATION.sub("", _in_digits(unicodedata.normalize("NFKC", text)))
        if _RANGE.search(text):
            return 0
        if re.fullmatch(r"1[0-4]\d|(?i:fy) ?\d\d", text):
            years.add(period(text) // YEAR)
        for found in _IN_TEXT.finditer(text):
            before = compact_key(text[max(0, found.start() - 16) : found.start()])
            if re.search(f"({words().made_on})[a-z]*(日期|时间|于)?\\W*$", before):
                continue
            year, day = divmod(period(found[0]), YEAR)
            is_day = found[0][-1].isdigit() or found[0].endswith("日")
            if day in (0, YEAR_END):
                years.add(year)
            elif not is_day or re.search("截[至止]|统计|报告期|asof|asat", before):
                dated.add(year)
    named = (years or dated) - {0}
    return named.pop() if len(named) == 1 else 0


def month_days(periods: Ints) -> Ints:
    """MMDD of each period. A year alone counts as its 31 December."""
    days = periods % YEAR
    return np.where(days > 0, days, YEAR_END)


def year_keys(numbers: Ints, periods: Ints | int) -> Ints:
    """One integer for each pair of an enterprise's number and a period's year.

    The keys sort as the pairs do. `key // YEAR` is the number, and `key % YEAR` is the year.
    """
    keys: Ints = numbers.astype(np.int64) * YEAR + periods // YEAR
    return keys


def _one_day(text: str) -> str:
    """The last full date of a span or list of dates within one year. Other texts stay."""
    text = _MONTHS_SPANNED.sub("年", text)
    days = _FULL_DATE.findall(text)
    return (
        days[-1]
        if days and len({day[:4] for day in days}) == 1 and _FULL_DATE.match(text)
        else text
    )


def _in_digits(text: str) -> str:
    return _CHINESE_YEAR.sub(lambda year: year[0].translate(_NUMERALS), text)


def _from_number(number: float) -> int:
    """The period of a number: an Excel date, a year (2019 or 108), YYYYMM or YYYYMMDD."""
    if not 0 < number < 1e14:
        return 0
    if 20_000 < number < 73_000:
        day = _EXCEL_EPOCH + timedelta(int(number))
        return _period_of(day.year, day.month, day.day)
    whole = int(number)
    if whole != number:
        return 0
    if whole > 1e13:
        whole //= 1_000_000
    if 100 <= whole < 150:
        return _period_of(whole + _MINGUO_OFFSET)
    if 190_000 < whole < 210_000:
        return _period_of(*divmod(whole, 100))
    if whole > 800_000:
        year = whole // YEAR
        return _period_of(year + _MINGUO_OFFSET * (year < 150), whole // 100 % 100, whole % 100)
    return _period_of(whole)


def _century(year: int) -> int:
    return year if year > 99 else year + (2000 if year < 70 else 1900)


def _period_of(year: int, month: int = 0, day: int = 0) -> int:
    """The period, or 0 if it is out of range. A month alone counts as its last day."""
    if not (FIRST_YEAR <= year <= LAST_YEAR and month <= 12 and day <= 31):
        return 0
    return year * YEAR + (month * 100 + day if day and month else _MONTH_ENDS[month])
