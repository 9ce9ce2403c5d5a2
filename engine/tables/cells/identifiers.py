"""Reads a column of ids: gives each a standard spelling, and checks that they can be trusted."""

import re
import unicodedata

import numpy as np

from engine.arrays import Ints
from engine.problems import Refusal
from engine.tables.cells.grid import Cell, Checkpoint, Grid, address
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.values import plain_text
from engine.tables.problems import ProblemCollector, TableProblem

STOCK_DIGITS = 6
_CREDIT_LENGTH = 18
_EXCHANGE = "SZ|SH|BJ|SS|SZSE|SSE|BSE|XSHE|XSHG|NQ"
_STOCK = re.compile(rf"(?:{_EXCHANGE})[.:]?(\d{{6}})|(\d{{1,6}})[. ](?:{_EXCHANGE})", re.IGNORECASE)
_A_SHARE = re.compile(r"(00[0-4]|20[01]|30[0-2]|60[0135]|68[89]|900|920|8[37]\d|43\d)\d{3}")
_SPELT_AS_NUMBER = re.compile(r"(\d+)\.0+|(\d{1,3}(?:,\d{3})+)")
_ROUNDED = re.compile(r"\d([.,]\d+)?E\+\d\d|\d[.,]\d+E\d\d", re.IGNORECASE)
_CREDIT = re.compile(r"[1-9ANY][1-9]\d{6}[0-9A-Z]{10}", re.IGNORECASE)


def read_ids(
    grid: Grid,
    column: int,
    rows: Ints,
    known: str,
    header: str,
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> TextColumn:
    """The ids in these rows. `known` is the kind of id that the header names.

    Codes that Excel has rounded are refused, and a credit code with a wrong check digit is
    reported.
    """
    ids = TextColumn.of(grid.columns[column].at(rows), checkpoint, _spelling)
    if known == "stock_code" or _are_stock_codes(ids.texts):
        ids = ids.mapped(_padded, checkpoint)

    def rows_with(codes: list[int]) -> Ints:
        return np.flatnonzero(np.isin(ids.codes, codes))

    long = [(code, text) for code, text in enumerate(ids.texts) if len(text) > 4]
    rounded = [code for code, text in long if text[1] in ".,eE" and _ROUNDED.fullmatch(text)]
    credit = [(code, text) for code, text in long if len(text) == _CREDIT_LENGTH]
    if known == "credit_code":
        wrong = _invalid_credit_codes(list(enumerate(ids.texts))[1:], checkpoint)
    elif (
        sum(bool(_CREDIT.fullmatch(text)) for _code, text in credit[:200]) > min(200, len(long)) / 2
    ):
        wrong = _invalid_credit_codes(credit, checkpoint)
    else:
        wrong = []
    # Excel keeps 15 digits of a number, and writes zeros for the rest.
    zeroed = [code for code in wrong if re.fullmatch(r"\d{15}000", ids.texts[code])]
    if rounded or (zeroed and len(zeroed) > sum(text.isdigit() for _code, text in credit) / 2):
        first = int(rows_with(rounded + zeroed)[0])
        place = grid.cell(int(rows[first]), column)
        raise Refusal.of(TableProblem.IDS_DESTROYED, place, column=header, value=ids[first])
    firsts = rows_with(wrong)
    firsts = np.sort(firsts[np.unique(ids.codes[firsts], return_index=True)[1]])
    problems.add_each(
        TableProblem.BAD_CREDIT_CODE,
        grid.place,
        firsts,
        lambda at: (address(int(rows[at]), column), {"value": ids[at]}),
        header,
    )
    return ids


def kind_of_id(text: str) -> str:
    """The known name for a code whose form shows its kind, such as "credit_code", or ""."""
    if _CREDIT.fullmatch(text) and not text.isdecimal():
        return "credit_code"
    return "stock_code" if _STOCK.fullmatch(text) else ""


def _padded(text: str) -> str:
    """A stock code with its leading zeros restored.

    One that begins with a zero has lost none: 00700 is in Hong Kong, and 000700 in Shenzhen.
    """
    return text.zfill(STOCK_DIGITS) if text.isdecimal() and text[0] != "0" else text


def _spelling(cell: Cell) -> str:
    text = plain_text(cell)
    if not text.isascii():
        text = unicodedata.normalize("NFKC", text)
    if not text.isalnum():
        if number := _SPELT_AS_NUMBER.fullmatch(text):
            return number[1] or number[2].replace(",", "")
        if _CREDIT.fullmatch(joined := text.replace(" ", "")):
            text = joined
    if len(text) == _CREDIT_LENGTH:
        return text.upper() if _CREDIT.fullmatch(text) else text
    stock = _STOCK.fullmatch(text)
    return (stock[1] or stock[2]).zfill(STOCK_DIGITS) if stock else text


def _are_stock_codes(texts: list[str]) -> bool:
    """Whether the values are all mainland stock codes, although the header does not say so."""
    codes = texts[1:]
    return all(_A_SHARE.fullmatch(_padded(code)) for code in codes) and any(
        len(code) == STOCK_DIGITS and code[0] in "36" for code in codes
    )


def _invalid_credit_codes(codes: list[tuple[int, str]], checkpoint: Checkpoint) -> list[int]:
    from stdnum.cn import uscc

    wrong = []
    for code, text in codes:
        if not code % 1000:
            checkpoint()
        if not uscc.is_valid(text):
            wrong.append(code)
    return wrong
