"""The features of a study: a table's own columns, and the papers' measures derived from them."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.forecasting.ratios import (
    COMMON_RATIOS,
    STATEMENT_LINES,
    Formula,
    Numbers,
    filled,
    units_differ,
)
from engine.progress import Progress, unwatched
from engine.studies.firms import Firms, values_or_nan

AMOUNT_LINES = (
    *STATEMENT_LINES,
    *("paid_in_capital", "short_term_debt", "long_term_debt", "payables", "selling_expense"),
    *("advertising_expense", "depreciation", "ebit", "dividends"),
)
"""Amounts that mostly restate a firm's size, so that the default set-up uses only their ratios."""

_INDUSTRY_MEDIANS = {"industry_leverage": "leverage", "industry_growth": "asset_growth"}
_EARNINGS = ("ebit", "total_profit", "operating_profit")
_LARGEST = 1e30


def _z_score(n: Numbers) -> Floats:
    """Altman's score for emerging markets, as the carbon disclosure paper gives it."""
    working = n.over("current_assets") - n.over("current_liabilities")
    earnings = n.over(next((name for name in _EARNINGS if name in n), _EARNINGS[0]))
    return 3.25 + 6.56 * working + 3.26 * n["roa"] + 6.72 * earnings + 1.05 * _equity_to_debt(n)


def _equity_to_debt(n: Numbers) -> Floats:
    return np.where(n["leverage"] > 0, 1 / n["leverage"] - 1, np.nan)


def _sa_index(n: Numbers) -> Floats:
    """Hadlock and Pierce's size-age index, with assets in millions."""
    size = n["size"] - np.log(1e6)
    return np.asarray(-0.737 * size + 0.043 * size**2 - 0.04 * n["firm_age"])


_FORMULAS: dict[str, Formula] = {
    **COMMON_RATIOS,
    "second_over_largest": lambda n: n.over("second_holding", "largest_holding"),
    "z_score": _z_score,
    "financing_constraints": _sa_index,
    "admin_expense_ratio": lambda n: n.over("admin_expense", "revenue"),
    "business_credit": lambda n: n.over("payables"),
    "debt_to_equity": lambda n: np.where(_equity_to_debt(n) > 0, 1 / _equity_to_debt(n), np.nan),
    "market_assets": lambda n: n["market_value"] + n["short_term_debt"] + n["long_term_debt"],
    "market_to_book": lambda n: n.over("market_assets"),
    "market_debt_ratio": lambda n: 1 - n.over("market_value", "market_assets"),
    "book_debt_ratio": lambda n: n.over("short_term_debt") + n.over("long_term_debt"),
    "long_market_debt_ratio": lambda n: n.over("long_term_debt", "market_assets"),
    "long_book_debt_ratio": lambda n: n.over("long_term_debt"),
    "operating_return": lambda n: n.over("operating_profit"),
    "investment_rate": lambda n: n.over("capital_spending"),
    "overhead_ratio": lambda n: n["admin_expense_ratio"] + n.over("selling_expense", "revenue"),
    "advertising_rate": lambda n: n.over("advertising_expense"),
    "depreciation_rate": lambda n: n.over("depreciation"),
    "payout_rate": lambda n: n.over("dividends"),
}


def columns_of(table: pd.DataFrame) -> list[str]:
    """The names of the table's numeric columns, and of the common ratios that they allow."""
    return sorted(Numbers(table.iloc[:1]).common())


def obtainable(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Those of `names` that the table has, or that can be derived from it."""
    numbers = Numbers(table.iloc[:1], _FORMULAS)
    return [
        name for name in names if name in numbers or _INDUSTRY_MEDIANS.get(name, name) in numbers
    ]


def gather(
    firms: Firms, names: Sequence[str], rows: Ints, carry: bool, progress: Progress = unwatched
) -> Floats:
    """(rows, names) the values of obtainable features at some of the table's rows.

    With `carry`, a value that is neither given nor derivable takes the firm's last known one.
    """
    derivable = obtainable(firms.table, list(_INDUSTRY_MEDIANS.values()))
    medians = {name: of for name, of in _INDUSTRY_MEDIANS.items() if of in derivable}
    matrix = _own_values(firms, [medians.get(name, name) for name in names], rows, carry, progress)
    for at, name in enumerate(names):
        if name in medians:
            matrix[:, at] = _industry_median(firms, name, matrix[:, at], rows, carry)
    return matrix


def _own_values(
    firms: Firms, names: Sequence[str], rows: Ints, carry: bool, progress: Progress = unwatched
) -> Floats:
    """In single precision, and a block of firms at a time, to save memory."""
    matrix = np.empty((len(rows), len(names)), np.float32, order="F")
    other_units = Numbers(firms.table, _FORMULAS).in_other_units()
    for block in firms.blocks():
        progress(block.start / len(firms.years))
        inside = np.flatnonzero((rows >= block.start) & (rows < block.stop))
        numbers = Numbers(firms.table.iloc[block], _FORMULAS, other_units)
        wanted, positions = rows[inside] - block.start, np.arange(block.stop - block.start)
        first_rows = firms.starts[firms.numbers[rows[inside]]] - block.start
        for at, name in enumerate(names):
            values = numbers[name]
            known = np.abs(values) < _LARGEST
            last = np.maximum.accumulate(np.where(known, positions, -1))[wanted]
            usable = last >= (first_rows if carry else wanted)
            matrix[inside, at] = values_or_nan(values, np.where(usable, last, -1))
    return matrix


def _industry_median(firms: Firms, name: str, own: Floats, rows: Ints, carry: bool) -> Floats:
    """The table's column `name`, with the median of `own` by industry and year in its blanks."""
    industries = firms.industries[rows]
    peers = pd.Series(own).groupby([industries, firms.years[rows]])
    derived = np.where(industries >= 0, peers.transform("median"), np.nan)
    if name not in columns_of(firms.table):
        return derived
    given, carried = (_own_values(firms, [name], rows, each)[:, 0] for each in (False, carry))
    return carried if units_differ(given, derived) else filled(filled(given, derived), carried)
