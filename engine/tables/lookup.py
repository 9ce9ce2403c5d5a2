"""What a Panel knows of some enterprises, given by their ids."""

import numpy as np
import pandas as pd

from engine.arrays import ABSENT, Bools, Floats, Ints, positions_in, run_starts
from engine.tables.panel import Panel

_SIZES = ("total_assets", "revenue", "employees")


def last_rows(panel: Panel, among: Bools, ids: "pd.Series[str]") -> Ints:
    """For each id, its latest row of `panel.table` among those marked, or `ABSENT`."""
    all_ids, rows = np.asarray(panel.table["id"]), np.flatnonzero(among)
    enterprises = run_starts(all_ids).cumsum()[rows]
    latest = rows[np.diff(enterprises, append=0) != 0]
    found: Ints = np.append(latest, ABSENT)[positions_in(all_ids[latest], np.asarray(ids))]
    return found


def values_at(panel: Panel, column: str, rows: Ints) -> Floats:
    """A column's values in these rows, and NaN for a row that is `ABSENT`."""
    return np.where(rows == ABSENT, np.nan, panel.table[column].to_numpy()[rows])


def size_column(panel: Panel) -> str:
    """The name of the Panel's best measure of an enterprise's size, or "" if it has none."""
    return next((name for name in _SIZES if name in panel.numbers), "")


def size_thirds(panel: Panel, column: str, ids: "pd.Series[str]") -> Ints:
    """The third in which each id's last known value lies: 1 (lowest) to 3, or 0 if unknown."""
    if not column:
        return np.zeros(len(ids), np.int8)
    rows = last_rows(panel, panel.table[column].notna().to_numpy(), ids)
    shares = pd.Series(values_at(panel, column, rows)).rank(pct=True).fillna(0)
    found: Ints = np.ceil(3 * shares.to_numpy()).astype(np.int8)
    return found
