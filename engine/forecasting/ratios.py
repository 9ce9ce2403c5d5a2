"""Financial ratios, derived from whichever statement lines a table has.

Forecasts and studies share one rule. A value that the user gave stands. A blank is derived if the
same row allows it, and otherwise stays unknown.
"""

from collections.abc import Callable, Collection, Mapping
from functools import cached_property

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, run_starts

STATEMENT_LINES = (
    *("total_assets", "total_liabilities", "total_equity", "cash", "receivables", "inventory"),
    *("current_assets", "current_liabilities", "fixed_assets", "intangible_assets", "revenue"),
    *("operating_cost", "admin_expense", "rd_expense", "operating_profit", "total_profit"),
    *("net_profit", "operating_cash_flow", "capital_spending"),
)

type Formula = Callable[[Numbers], Floats]
"""Derives one ratio. It raises KeyError if the table lacks a column that it needs."""

COMMON_RATIOS: Mapping[str, Formula] = {
    "size": lambda n: np.log(_positive(n["total_assets"])),
    "leverage": lambda n: n.balance_side("total_liabilities") / _positive(n["total_assets"]),
    "roa": lambda n: n.over("net_profit"),
    "roe": lambda n: n["net_profit"] / _positive(n.balance_side("total_equity")),
    "net_margin": lambda n: n.over("net_profit", "revenue"),
    "operating_margin": lambda n: n.over("operating_profit", "revenue"),
    "asset_turnover": lambda n: n.over("revenue"),
    "current_ratio": lambda n: n.over("current_assets", "current_liabilities"),
    "cash_to_assets": lambda n: n.over("cash"),
    "cash_flow_to_assets": lambda n: n.over("operating_cash_flow"),
    "fixed_asset_share": lambda n: n.over("fixed_assets"),
    "rd_intensity": lambda n: n.over("rd_expense", "revenue"),
    "asset_growth": lambda n: n.growth("total_assets"),
    "revenue_growth": lambda n: n.growth("revenue"),
}

HEALTHY = {"leverage": -1} | dict.fromkeys(
    (
        *("roa", "roe", "net_margin", "operating_margin", "current_ratio", "cash_to_assets"),
        "cash_flow_to_assets",
    ),
    1,
)
"""The ratios with an agreed reading: 1 if a high value is a good sign, -1 if it is a bad one."""

# Definitions of a ratio differ a little, such as by average or closing assets. Units differ more.
_SAME_UNIT = (0.8, 1.25)


class Numbers:
    """A table's numeric columns by name, and the ratios that `formulas` derive from them.

    table: rows of a Panel, sorted by id and year.
    other_units: the result of `in_other_units` for the whole table, if this is only a part of it.
    """

    def __init__(
        self,
        table: pd.DataFrame,
        formulas: Mapping[str, Formula] = COMMON_RATIOS,
        other_units: Collection[str] | None = None,
    ) -> None:
        self._table, self._formulas = table, formulas
        self._given = {
            str(name): values.to_numpy()
            for name, values in table.items()
            if values.dtype.kind == "f"
        }
        self._other_units = other_units
        self._completed: dict[str, Floats] = {}

    def __getitem__(self, name: str) -> Floats:
        """Raises KeyError if the column is neither given nor derivable."""
        if name not in self._completed:
            derived = None if self._is_in_other_unit(name) else self._derived(name)
            self._completed[name] = (
                self._given[name] if derived is None else filled(self._given.get(name), derived)
            )
        return self._completed[name]

    def __contains__(self, name: str) -> bool:
        try:
            self[name]
        except KeyError:
            return False
        return True

    def common(self) -> dict[str, Floats]:
        """Every numeric column, and each of `COMMON_RATIOS` that the table allows."""
        return {name: self[name] for name in (*COMMON_RATIOS, *self._given) if name in self}

    def in_other_units(self) -> frozenset[str]:
        """The given ratios whose blanks must stay, as 0.05 cannot stand among percentages."""
        return frozenset(filter(self._is_in_other_unit, self._formulas))

    def over(self, top: str, base: str = "total_assets") -> Floats:
        """A quotient, unknown unless the base is positive: two negatives would read as a gain."""
        return self[top] / _positive(self[base])

    def growth(self, line: str) -> Floats:
        """Against the same enterprise's value of the calendar year before."""
        values = self[line]
        return values / _positive(np.where(self._follows, np.roll(values, 1), np.nan)) - 1

    def balance_side(self, side: str) -> Floats:
        """Liabilities or equity, with blanks filled by total assets less the other of the two."""
        other = "total_equity" if side == "total_liabilities" else "total_liabilities"
        if "total_assets" not in self or other not in self:
            return self[side]
        return filled(self._given.get(side), self["total_assets"] - self[other])

    @cached_property
    def _follows(self) -> Bools:
        """Whether the row before is the same enterprise's, of the year before."""
        table = self._table
        return np.asarray(~run_starts(np.asarray(table["id"])) & (table["year"].diff() == 1))

    def _derived(self, name: str) -> Floats | None:
        try:
            with np.errstate(all="ignore"):
                values = self._formulas[name](self)
        except KeyError:
            return None
        return np.where(np.isinf(values), np.nan, values)

    def _is_in_other_unit(self, name: str) -> bool:
        if self._other_units is not None:
            return name in self._other_units
        derived = self._derived(name) if name in self._given else None
        return derived is not None and units_differ(self._given[name], derived)


def filled(given: Floats | None, derived: Floats) -> Floats:
    """The given values, with the derived ones in their blanks."""
    return derived if given is None else np.where(np.isnan(given), derived, given)


def units_differ(given: Floats, derived: Floats) -> bool:
    """Whether the given values are typically far from the derived, where both are known."""
    with np.errstate(all="ignore"):
        quotients = given / derived
    quotients = quotients[np.isfinite(quotients)]
    return bool(len(quotients) and not _SAME_UNIT[0] <= np.median(quotients) <= _SAME_UNIT[1])


def _positive(values: Floats) -> Floats:
    return np.where(values > 0, values, np.nan)
