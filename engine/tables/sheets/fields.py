"""A field's cells become numbers, with every cell that cannot be read reported."""

import math
import re
from collections.abc import Iterable, Mapping

import numpy as np

from engine.arrays import Floats
from engine.indicators import Indicator, Kind
from engine.tables.cells.grid import BATCH, Cell, Checkpoint, address, spelt
from engine.tables.cells.values import (
    UNREADABLE,
    answer,
    decimal_mark,
    grade,
    is_phrased_as_fault,
    number,
    numbers,
)
from engine.tables.cells.vocabulary import Content, folded, words
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.sheets.column_contents import holds_counts
from engine.tables.sheets.table import ColumnCells, Table, TablePart

# Beyond this a number is a placeholder or a fault, and would overflow in single precision.
_LARGEST = 1e30
_TIMES = ("次", "件", "起")
MARK_SAMPLE = 100


def read_field(
    name: str,
    content: Content,
    bad: int,
    table: Table,
    part: TablePart,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> Floats:
    """A value for each row, NaN where unknown. Grades are places in `grade_names`."""
    field = part.fields[name]
    if content == Content.YES_NO:
        values = flag_values(name, field, bad, indicators, checkpoint)
        if _counts(name, field, indicators):
            problems.add(TableProblem.COUNTS, table.place, column=field.header)
    elif content == Content.GRADE:
        values = field.cells.each(grade, float, checkpoint)
    else:
        values = _numbers(table, field, problems, checkpoint)
    unreadable = np.isinf(values)
    if unreadable.any():
        values[unreadable] = np.nan

        def describe(row: int) -> tuple[str, dict[str, str | int | float]]:
            cell = address(int(table.rows[part.records[row]]), field.column)
            return cell, {"value": spelt(field.cells[row])[:60], "content": content}

        rows = np.flatnonzero(unreadable[field.cells.codes])
        problems.add_each(TableProblem.UNREADABLE, table.place, rows, describe, field.header)
    values = values[field.cells.codes]
    return values if field.sizes is None or field.converts else _scaled(values, field.sizes)


def bad_value(name: str, fields: Iterable[ColumnCells], indicators: Mapping[str, Indicator]) -> int:
    """The indicator's. Any other column's is 1, unless it speaks of passes, such as 合格."""
    if name in indicators:
        return indicators[name].bad
    texts = (text for field in fields for text in field.cells.texts[:MARK_SAMPLE].tolist())
    is_adverse = bool(re.search(words().adverse_header, folded(name)))
    return int(is_adverse or is_phrased_as_fault([*texts, *([] if name.isascii() else [name])]))


def flag_values(
    name: str,
    field: ColumnCells,
    bad: int,
    indicators: Mapping[str, Indicator],
    checkpoint: Checkpoint = lambda: None,
) -> Floats:
    """0, 1, NaN or `UNREADABLE` for each of the field's distinct values."""
    texts = field.cells.texts[:MARK_SAMPLE].tolist()
    counts = _counts(name, field, indicators)
    # With no ticks beside it, an x is as often a tick as a cross.
    crosses_alone = {text.lower() for text in texts if text} == {"x"} and not len(
        field.cells.numbers
    )

    def read(cell: Cell) -> float:
        if crosses_alone and cell:
            return UNREADABLE
        is_count = counts or (_is_counted(name, indicators) and spelt(cell).endswith(_TIMES))
        if is_count and 1 < (times := number(cell)) < math.inf and times == int(times):
            return 1
        return answer(cell, bad)

    values: Floats = field.cells.each(read, float, checkpoint)
    return values


def decimal_mark_sample(field: ColumnCells) -> list[str]:
    """Some of the texts that may show which mark is the decimal one."""
    texts = field.cells.texts
    spread = texts[:: max(1, len(texts) // (10 * MARK_SAMPLE))].tolist()
    return [text for text in spread if "," in text or "." in text][:MARK_SAMPLE]


def _is_counted(name: str, indicators: Mapping[str, Indicator]) -> bool:
    indicator = indicators.get(name)
    return indicator is not None and indicator.kind == Kind.INCIDENT and indicator.bad == 1


def _counts(name: str, field: ColumnCells, indicators: Mapping[str, Indicator]) -> bool:
    return _is_counted(name, indicators) and (
        holds_counts(field.kind_counts) or bool(re.search("[(（][次件起][)）]", field.header))
    )


def _numbers(
    table: Table, field: ColumnCells, problems: ProblemCollector, checkpoint: Checkpoint
) -> Floats:
    sample = decimal_mark_sample(field)
    proven = decimal_mark(sample)
    mark = proven or table.decimal_mark
    if proven == "" and not table.sure_of_mark:
        example = next(text for text in sample if decimal_mark([text]) == "")
        read = spelt(number(example, mark))
        problems.add(
            TableProblem.AMBIGUOUS_NUMBER,
            table.place,
            column=field.header,
            value=example,
            read=read,
        )
    size = field.unit.size if field.unit else 1.0
    values = np.concatenate([np.full(len(field.cells.texts), np.nan), field.cells.numbers])
    written = np.flatnonzero(field.cells.texts != "")
    for start in range(0, len(written), BATCH):
        checkpoint()
        places = written[start : start + BATCH]
        values[places] = numbers(field.cells.texts[places].tolist(), mark, size)
    values[np.abs(values) > _LARGEST] = UNREADABLE
    return _scaled(values, size) if field.converts else values


def _scaled(values: Floats, sizes: Floats | float) -> Floats:
    """To 15 digits, as in a spreadsheet, so that 384.79 亿 is a whole number of yuan."""
    with np.errstate(all="ignore"):
        product = values * sizes
        places = 10.0 ** np.clip(14 - np.floor(np.log10(np.abs(product))), 0, 15)
        rounded: Floats = np.round(product * places) / places
    return rounded
