"""What a worksheet holds, apart from how it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import pandas as pd

from engine.arrays import Texts

TEXT = "@"
WHOLE = "#,##0"
PLAIN = "0"
DECIMAL = "0.000"
PERCENT = "0.0%"
TENTHS = "#,##0.0"
DATE = "yyyy-mm-dd"
LIST_LENGTH = 255


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are text or numbers; None, "" and NaN are empty cells. `width` is in characters.

    choices: a drop-down list, of at most `LIST_LENGTH` characters with its commas.
    entry: tinted, as a column to fill in.
    tones: the ink and the tint of the cells that start with each text.
    """

    header: str
    values: "Sequence[object] | Texts | pd.Series"
    width: float = 14
    number_format: str = "General"
    wrap: bool = False
    bold: bool = False
    choices: tuple[str, ...] = ()
    centred: bool = False
    entry: bool = False
    tones: Mapping[str, tuple[str, str]] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Sheet:
    """A table under a title and notes.

    pictures: PNG files from `charts.style.picture`, stacked below the table.
    marking: printed at the top of every page, such as "Confidential".
    heights: in points, for rows of the table, counted from 0, that must not fit their text.
    """

    name: str
    columns: Sequence[Column]
    title: str = ""
    notes: Sequence[str] = ()
    pictures: Sequence[bytes] = ()
    frozen_columns: int = 0
    filterable: bool = True
    landscape: bool = True
    marking: str = ""
    heights: Mapping[int, float] = field(default_factory=dict)
