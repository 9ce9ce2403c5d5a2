"""The features of a study: a table's own columns, and the papers' measures derived from them."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.forecasting.ratios import STATEMENT_LINES, ratios
from engine.progress import Progress, unwatched
from engine.studies.firms import Firms, taken

LINES = (
    *STATEMENT_LINES,
    *("paid_in_capital", "short_term_debt", "long_term_debt", "payables", "selling_expense"),
    *("advertising_expense", "depreciation", "ebit", "dividends"),
)
"""Amounts that mostly restate a firm's size, so that the default set-up uses only their ratios."""

_INDUSTRY_MEDIANS = {"industry_leverage": "leverage", "industry_growth": "asset_growth"}
_LARGEST = 1e30


class _Columns(dict[str, Floats]):
    """A block's columns. A missing one is derived, or raises KeyError if it cannot be."""

    def __init__(self, table: pd.DataFrame) -> None:
        derived = ratios(table)
        super().__init__({str(name): derived[name].to_numpy() for name in derived})
        for name in map(str, table.select_dtypes("float")):
            given = table[name].to_numpy()
            self[name] = np.where(np.isnan(given), self[name], given) if name in self else given

    def __missing__(self, name: str) -> Floats:
        with np.errstate(all="ignore"):
            self[name] = _FORMULAS[name](self)
        return self[name]

    def over(self, top: str, base: str = "total_assets") -> Floats:
        return self[top] / np.where(self[base] > 0, self[base], np.nan)

    def first(self, *names: str) -> str:
        return next((name for name in names if name in self), names[0])

    def has(self, name: str) -> bool:
        try:
            return self[name] is not None
        except KeyError:
            return False


def _z_score(c: _Columns) -> Floats:
    """Altman's score for emerging markets, as the carbon disclosure paper gives it."""
    working = c.over("current_assets") - c.over("current_liabilities")
    earnings = c.over(c.first("ebit", "total_profit", "operating_profit"))
    return 3.25 + 6.56 * working + 3.26 * c["roa"] + 6.72 * earnings + 1.05 * _cover(c)


def _cover(c: _Columns) -> Floats:
    """Equity over liabilities."""
    return np.where(c["leverage"] > 0, 1 / c["leverage"] - 1, np.nan)


def _sa_index(c: _Columns) -> Floats:
    """Hadlock and Pierce's size-age index, with assets in millions."""
    size = c["size"] - np.log(1e6)
    return np.asarray(-0.737 * size + 0.043 * size**2 - 0.04 * c["firm_age"])


_FORMULAS: dict[str, Callable[[_Columns], Floats]] = {
    "second_over_largest": lambda c: c.over("second_holding", "largest_holding"),
    "z_score": _z_score,
    "financing_constraints": _sa_index,
    "admin_expense_ratio": lambda c: c.over("admin_expense", "revenue"),
    "business_credit": lambda c: c.over("payables"),
    "debt_to_equity": lambda c: np.where(_cover(c) > 0, 1 / _cover(c), np.nan),
    "market_assets": lambda c: c["market_value"] + c["short_term_debt"] + c["long_term_debt"],
    "market_to_book": lambda c: c.over("market_assets"),
    "market_debt_ratio": lambda c: 1 - c.over("market_value", "market_assets"),
    "book_debt_ratio": lambda c: c.over("short_term_debt") + c.over("long_term_debt"),
    "long_market_debt_ratio": lambda c: c.over("long_term_debt", "market_assets"),
    "long_book_debt_ratio": lambda c: c.over("long_term_debt"),
    "operating_return": lambda c: c.over("operating_profit"),
    "investment_rate": lambda c: c.over("capital_spending"),
    "overhead_ratio": lambda c: c["admin_expense_ratio"] + c.over("selling_expense", "revenue"),
    "advertising_rate": lambda c: c.over("advertising_expense"),
    "depreciation_rate": lambda c: c.over("depreciation"),
    "payout_rate": lambda c: c.over("dividends"),
    # Each firm's own value, which `gather` turns into its industry's median.
    "industry_leverage": lambda c: c["leverage"],
    "industry_growth": lambda c: c["asset_growth"],
}


def columns_of(table: pd.DataFrame) -> list[str]:
    """The table's numbers, and the common ratios that they allow."""
    return sorted(_Columns(table.iloc[:1]))


def obtainable(table: pd.DataFrame, names: Sequence[str]) -> list[str]:
    """Those of `names` that the table has, or that can be derived from it."""
    return list(filter(_Columns(table.iloc[:1]).has, names))


def gather(
    firms: Firms, names: Sequence[str], rows: Ints, carry: bool, progress: Progress = unwatched
) -> Floats:
    """(rows, names) in single precision. With `carry`, a blank takes the last known value."""
    matrix = np.empty((len(rows), len(names)), np.float32, order="F")
    for block in firms.blocks():
        progress(block.start / len(firms.years))
        inside = np.flatnonzero((rows >= block.start) & (rows < block.stop))
        columns = _Columns(firms.table.iloc[block])
        wanted, positions = rows[inside] - block.start, np.arange(block.stop - block.start)
        opening = firms.starts[firms.numbers[rows[inside]]] - block.start
        for at, name in enumerate(names):
            values = columns[name]
            known = np.abs(values) < _LARGEST
            last = np.maximum.accumulate(np.where(known, positions, -1))[wanted]
            usable = last >= (opening if carry else wanted)
            matrix[inside, at] = taken(values, np.where(usable, last, -1))
    for at, name in enumerate(names):
        if name in _INDUSTRY_MEDIANS and name not in firms.table:
            industries = firms.industries[rows]
            peers = pd.Series(matrix[:, at]).groupby([industries, firms.years[rows]])
            matrix[:, at] = np.where(industries >= 0, peers.transform("median"), np.nan)
    return matrix
