"""Financial ratios, derived from whichever statement lines a table has."""

import numpy as np
import pandas as pd

from engine.arrays import Floats, run_starts

STATEMENT_LINES = (
    *("total_assets", "total_liabilities", "total_equity", "cash", "receivables", "inventory"),
    *("current_assets", "current_liabilities", "fixed_assets", "intangible_assets", "revenue"),
    *("operating_cost", "admin_expense", "rd_expense", "operating_profit", "total_profit"),
    *("net_profit", "operating_cash_flow", "capital_spending"),
)
_QUOTIENTS = {
    "leverage": ("total_liabilities", "total_assets"),
    "roa": ("net_profit", "total_assets"),
    "roe": ("net_profit", "total_equity"),
    "net_margin": ("net_profit", "revenue"),
    "operating_margin": ("operating_profit", "revenue"),
    "asset_turnover": ("revenue", "total_assets"),
    "current_ratio": ("current_assets", "current_liabilities"),
    "cash_to_assets": ("cash", "total_assets"),
    "cash_flow_to_assets": ("operating_cash_flow", "total_assets"),
    "fixed_asset_share": ("fixed_assets", "total_assets"),
    "rd_intensity": ("rd_expense", "revenue"),
}
_GROWTHS = {"asset_growth": "total_assets", "revenue_growth": "revenue"}
RATIOS = ("size", *_QUOTIENTS, *_GROWTHS)

HEALTHY = {"leverage": -1} | dict.fromkeys(
    (
        *("roa", "roe", "net_margin", "operating_margin", "current_ratio", "cash_to_assets"),
        "cash_flow_to_assets",
    ),
    1,
)
"""Where accountants agree: 1 if a high value is a good sign, -1 if it is a bad one."""


def ratios(table: pd.DataFrame) -> pd.DataFrame:
    """A column for each of `RATIOS` that the lines allow, aligned with a Panel's table.

    A ratio over a base that is not positive is unknown: a loss over negative equity is no return.
    Growth is against the calendar year before. `size` is the natural log of total assets.
    """
    lines = _lines(table)
    derived: dict[str, Floats] = {}
    if "total_assets" in lines:
        derived["size"] = np.log(_positive(lines["total_assets"]))
    with np.errstate(over="ignore"):
        for name, (top, base) in _QUOTIENTS.items():
            if top in lines and base in lines:
                derived[name] = lines[top] / _positive(lines[base])
        if growths := {name: line for name, line in _GROWTHS.items() if line in lines}:
            follows = ~run_starts(np.asarray(table["id"])) & (table["year"].diff() == 1)
            for name, line in growths.items():
                before = np.where(follows, np.roll(lines[line], 1), np.nan)
                derived[name] = lines[line] / _positive(before) - 1
    for values in derived.values():
        values[np.isinf(values)] = np.nan
    return pd.DataFrame(derived, index=table.index, copy=False)


def _lines(table: pd.DataFrame) -> dict[str, Floats]:
    """The statement lines, with liabilities or equity completed from the balance."""
    lines = {
        name: table[name].to_numpy(dtype=float)
        for name in STATEMENT_LINES
        if name in table and table[name].dtype.kind in "fi"
    }
    sides = ("total_liabilities", "total_equity")
    for side, other in (sides, sides[::-1]):
        if "total_assets" in lines and other in lines:
            balance = lines["total_assets"] - lines[other]
            given = lines.get(side, balance)
            lines[side] = np.where(np.isnan(given), balance, given)
    return lines


def _positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)
