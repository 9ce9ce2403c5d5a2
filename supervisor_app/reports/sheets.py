"""What a worksheet holds, apart from how it is written."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from supervisor_app.reports.columns import Column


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
