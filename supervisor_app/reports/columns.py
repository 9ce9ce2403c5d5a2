"""A table's column, declared once for the screen, the workbook and the CSV file."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, Texts
from supervisor_app.palette import Tone

# Excel's number formats. The screen follows them too.
TEXT = "@"
WHOLE = "#,##0"
PLAIN = "0"
DECIMAL = "0.000"
PERCENT = "0.0%"
TENTHS = "#,##0.0"
DATE = "yyyy-mm-dd"
LIST_LENGTH = 255
# A workbook has no use for the digits past these, which would only make it larger.
_DECIMALS = 9

type Cells = Sequence[Any] | Texts | pd.Series
type Columns = Mapping[str, Column]
"""A table's columns, under the names that they have in a CSV file."""


@dataclass(frozen=True)
class Computed:
    """Cells that are worked out only for the rows that are shown or exported."""

    of_rows: Callable[[Ints], Cells]


@dataclass(frozen=True, eq=False)
class Column:
    """`values` are text or numbers; None, "" and NaN are empty cells. `width` is in characters.

    tones: of the cells that have each text.
    choices: a drop-down list, of at most `LIST_LENGTH` characters with its commas.
    entry: tinted, as a column to fill in.
    codes: what a CSV file holds in place of `values`, the same in every language.
    text: a row's cell on screen, where the number format does not say it well enough.
    order: gives the number by which the screen sorts each row, if not by its value.
    explain: the header's tool tip.
    """

    header: str
    values: Cells | Computed
    width: float = 14
    number_format: str = "General"
    wrap: bool = False
    bold: bool = False
    choices: tuple[str, ...] = ()
    centred: bool = False
    entry: bool = False
    tones: Mapping[str, Tone] = field(default_factory=dict)
    codes: Cells | Computed | None = None
    text: Callable[[int], str] | None = None
    order: Callable[[], Floats | Ints] | None = None
    explain: str = ""

    @property
    def cells(self) -> Cells:
        """Every value. A column of `Computed` values goes through `sheet_columns` first."""
        assert not isinstance(self.values, Computed), self.header
        return self.values

    def at(self, row: int) -> Any:
        return _taken(self.values, np.array([row]))[0]


def each_of[T](items: Sequence[T], cell: Callable[[T], object]) -> Computed:
    """A cell for each item, worked out when it is needed."""
    return Computed(lambda rows: [cell(items[row]) for row in rows.tolist()])


def sheet_columns(columns: Iterable[Column], rows: Ints | int) -> list[Column]:
    """For a worksheet of these rows in this order, or of the first so many."""

    def cells(column: Column) -> Cells:
        values = _taken(column.values, rows)
        is_float = isinstance(values, np.ndarray) and values.dtype.kind == "f"
        return np.round(values, _DECIMALS) if is_float else values

    return [replace(each, values=cells(each)) for each in columns]


def csv_frame(columns: Columns, names: Iterable[str], rows: Ints | int) -> pd.DataFrame:
    """The named columns, as a command writes them."""

    def cells(column: Column) -> Cells:
        return _taken(column.values if column.codes is None else column.codes, rows)

    return pd.DataFrame({name: cells(columns[name]) for name in names})


def _taken(values: Cells | Computed, rows: Ints | int) -> Cells:
    rows = np.arange(rows) if isinstance(rows, int) else rows
    if isinstance(values, Computed):
        return values.of_rows(rows)
    if isinstance(values, np.ndarray | pd.Series):
        return np.asarray(values)[rows]
    return [values[row] for row in rows.tolist()]
