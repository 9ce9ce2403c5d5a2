"""How a yes/no column is read: which value is the bad one, and whether counts stand for yes."""

import math
import re
from collections.abc import Iterable, Mapping

from engine.arrays import Floats
from engine.indicators import Indicator, Kind
from engine.tables.cells.grid import Cell, Checkpoint, cell_text
from engine.tables.cells.values import UNREADABLE, answer, is_phrased_as_fault, number
from engine.tables.cells.vocabulary import loose_key, words
from engine.tables.sheets.column_contents import holds_counts
from engine.tables.sheets.table import ColumnCells

_TIMES = ("次", "件", "起")
_SAMPLED = 100


def bad_value(
    name: str, columns: Iterable[ColumnCells], indicators: Mapping[str, Indicator]
) -> int:
    """An indicator states its bad value. Any other column's is 1, or 0 if it speaks of passing."""
    if name in indicators:
        return indicators[name].bad
    texts = (text for column in columns for text in column.cells.texts[:_SAMPLED].tolist())
    is_adverse = bool(re.search(words().adverse_header, loose_key(name)))
    return int(is_adverse or is_phrased_as_fault([*texts, *([] if name.isascii() else [name])]))


def flag_values(
    name: str,
    column: ColumnCells,
    bad: int,
    indicators: Mapping[str, Indicator],
    checkpoint: Checkpoint = lambda: None,
) -> Floats:
    """0, 1, NaN or `UNREADABLE` for each of the column's distinct values."""
    texts = {text.lower() for text in column.cells.texts[:_SAMPLED].tolist() if text}
    counts = counts_incidents(name, column, indicators)
    # In a column with no other mark, an x means yes as often as it means no.
    crosses_alone = texts == {"x"} and not len(column.cells.numbers)

    def read(cell: Cell) -> float:
        if crosses_alone and cell:
            return UNREADABLE
        is_count = counts or (
            _can_be_counted(name, indicators) and cell_text(cell).endswith(_TIMES)
        )
        if is_count and 1 < (times := number(cell)) < math.inf and times == int(times):
            return 1
        return answer(cell, bad)

    values: Floats = column.cells.each(read, float, checkpoint)
    return values


def counts_incidents(name: str, column: ColumnCells, indicators: Mapping[str, Indicator]) -> bool:
    """Whether an incident's column says how many there were, so that 2 or more means yes."""
    return _can_be_counted(name, indicators) and (
        holds_counts(column.kind_counts) or bool(re.search("[(（][次件起][)）]", column.header))
    )


def _can_be_counted(name: str, indicators: Mapping[str, Indicator]) -> bool:
    indicator = indicators.get(name)
    return indicator is not None and indicator.kind == Kind.INCIDENT and indicator.bad == 1
