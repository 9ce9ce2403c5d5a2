"""A table over arrays: filtering and sorting only reorder a NumPy index."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, QRect, Qt
from PySide6.QtGui import QPainter

from engine.arrays import Floats, Ints, stable_order
from supervisor_app.language import numeral
from supervisor_app.window.widgets.basics import tip
from supervisor_app.wording.pinyin import text_order

type Index = QModelIndex | QPersistentModelIndex
type CellPainter = Callable[[QPainter, QRect, int], None]

_ROOT = QModelIndex()
_Role = Qt.ItemDataRole


@dataclass(frozen=True)
class Field:
    """A column. Its functions take a row of the underlying arrays, not a position on screen.

    order: gives the number to sort by for every row, NaN last. Without it the text is sorted.
    paint: draws the cell in place of `text`, which is still what is copied and read aloud.
    explain: the header's tool tip.
    detail: the cell's tool tip, if not its text.
    hidden: left out until the user chooses it.
    """

    header: str
    text: Callable[[int], str]
    width: int = 110
    order: Callable[[], Floats | Ints] | None = None
    right: bool = False
    paint: CellPainter | None = None
    explain: str = ""
    detail: Callable[[int], str] | None = None
    hidden: bool = False
    sortable: bool = True


def text_field(header: str, values: Any, width: int = 160, **more: Any) -> Field:
    """A column of text from a list, an array or a Series."""
    texts = np.asarray(values, dtype=object)
    return Field(header, lambda row: str(texts[row]), width, **more)


def number_field(
    header: str, values: Any, spec: str = ",.0f", width: int = 90, **more: Any
) -> Field:
    """A column of numbers in a format such as ".1%". Unknown is blank."""
    numbers = np.asarray(values, dtype=float)

    def text(row: int) -> str:
        return "" if np.isnan(numbers[row]) else numeral(numbers[row], spec)

    return Field(header, text, width, lambda: numbers, **{"right": True, **more})


class ArrayModel(QAbstractTableModel):
    """`rows` lists the underlying rows in the order shown."""

    def __init__(self) -> None:
        super().__init__()
        self.fields: Sequence[Field] = ()
        self.rows: Ints = np.arange(0)
        self._given: Ints = self.rows
        self.sorted_by: tuple[str, bool] | None = None

    def show(self, fields: Sequence[Field], rows: Ints) -> None:
        self.beginResetModel()
        self.fields, self._given = fields, rows
        self.rows = self._sorted()
        self.endResetModel()

    def sort_by(self, header: str, descending: bool) -> None:
        self.sorted_by = (header, descending)
        self.show(self.fields, self._given)

    def _sorted(self) -> Ints:
        header, descending = self.sorted_by or ("", False)
        field = next((each for each in self.fields if each.header == header), None)
        if field is None or self.sorted_by is None:
            return self._given
        rows = self._given
        keys = field.order()[rows] if field.order else text_order(list(map(field.text, rows)))
        return rows[stable_order(-keys if descending else keys)]

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.fields)

    def data(self, index: Index, role: int = _Role.DisplayRole) -> str | None:
        field, row = self.fields[index.column()], int(self.rows[index.row()])
        if role == _Role.DisplayRole:
            return field.text(row)
        if role == _Role.ToolTipRole:
            return tip((field.detail or field.text)(row))
        if role == _Role.AccessibleTextRole:
            return (field.detail or field.text)(row)
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.fields):
            return None
        field = self.fields[section]
        if role == _Role.DisplayRole:
            return field.header
        if role == _Role.ToolTipRole:
            return tip(field.explain or field.header)
        if role == _Role.TextAlignmentRole:
            return alignment(field.right)
        return None


def alignment(right: bool = False) -> Qt.AlignmentFlag:
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    return side | Qt.AlignmentFlag.AlignVCenter
