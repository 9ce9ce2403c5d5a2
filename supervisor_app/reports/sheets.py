"""What a worksheet holds, apart from how it is written."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from engine.arrays import Texts

TEXT = "@"
WHOLE = "#,##0"
PLAIN = "0"
DECIMAL = "0.000"
PERCENT = "0.0%"


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are text or numbers; None, "" and NaN are empty cells. `width` is in characters."""

    header: str
    values: "Sequence[object] | Texts | pd.Series"
    width: float = 14
    number_format: str = "General"
    wrap: bool = False
    bold: bool = False
    choices: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table under a title and notes.

    pictures: PNG files from `charts.style.picture`, stacked below the table.
    """

    name: str
    columns: Sequence[Column]
    title: str = ""
    notes: Sequence[str] = ()
    pictures: Sequence[bytes] = ()
    frozen_columns: int = 0
    filterable: bool = True
    landscape: bool = True
