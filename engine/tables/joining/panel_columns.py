"""The Panel's columns, each put together from every table that has it."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.indicators import Indicator, Kind
from engine.problems import NOWHERE
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import Checkpoint, last_filled
from engine.tables.cells.periods import year_keys
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.vocabulary import ColumnContent, terms
from engine.tables.joining.column_values import PlacedCells, PlacedRows
from engine.tables.joining.completeness import CompleteColumn, indicator_tables
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.joining.merging import merge_texts, with_gaps_filled
from engine.tables.joining.number_columns import number_column
from engine.tables.joining.panel_rows import PanelRows
from engine.tables.joining.spellings import with_one_spelling
from engine.tables.problems import ProblemCollector
from engine.tables.report import TableRole
from engine.tables.sheets.table import GROUPINGS


@dataclass(frozen=True, eq=False)
class PanelColumns:
    """Columns by name, each with a value for every one of the PanelRows.

    contents: what each column turned out to hold.
    grades: for each column of grades, its scale from the lowest upward.
    """

    numbers: dict[str, Floats]
    texts: Mapping[str, TextColumn]
    contents: Mapping[str, ColumnContent]
    grades: Mapping[str, tuple[str, ...]]


def build_columns(
    tables: list[MatchedTable],
    rows: PanelRows,
    complete: Mapping[str, CompleteColumn],
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    progress: Progress,
) -> PanelColumns:
    """`tables` is emptied, so that each column's cells are freed as soon as they are read."""
    size, checkpoint = len(rows.keys), partial(progress, 0)
    checkpoint()
    all_placed, waiting = _placed(tables, rows, indicators)
    tables.clear()
    limits.check_shape(size, 1 + len(waiting), NOWHERE)
    checkpoint()
    first_rows = np.searchsorted(rows.enterprises, rows.enterprises).astype(np.int32)
    texts = {name: TextColumn.blank(size) for name in GROUPINGS}
    texts["name"] = _carried_forward(_names(all_placed, size, checkpoint), first_rows)
    numbers, contents, grades = {}, {}, {}
    names = list(waiting)
    for done, name in enumerate(names):
        checkpoint = partial(progress, done / len(names))
        placed = waiting.pop(name)
        of_sites = any(each.rows.table.role == TableRole.SITES for each in placed)
        if column := number_column(name, placed, size, indicators, problems, checkpoint):
            values, contents[name] = column.values, column.content
            if of_sites:
                of_year_0 = np.where(rows.years[first_rows] == 0, values[first_rows], np.nan)
                values = with_gaps_filled(values, of_year_0)
            if listed := complete.get(name):
                values[np.isnan(values) & np.isin(rows.years, listed.years)] = listed.absent_value
            numbers[name] = values
            if column.scale:
                grades[name] = column.scale
        else:
            merged, contents[name] = _texts(placed, size, checkpoint), ColumnContent.TEXT
            if name in GROUPINGS:
                merged = with_one_spelling(merged, rows.years)
            if of_sites or name in GROUPINGS:
                merged = _carried_forward(merged, first_rows)
            texts[name] = merged
    return PanelColumns(numbers, texts, contents, grades)


def with_sums(columns: PanelColumns) -> PanelColumns:
    """A total that is not given is the sum of its parts, and is unknown if one of them is."""
    parts = defaultdict(list)
    for name, term in terms().items():
        if term.part_of and name in columns.numbers:
            parts[term.part_of].append(columns.numbers[name])
    sums = {
        total: with_gaps_filled(columns.numbers.get(total), np.sum(given, axis=0))
        for total, given in parts.items()
        if len(given) > 1
    }
    return replace(columns, numbers=columns.numbers | sums)


def without_clean_records(
    columns: PanelColumns, rows: Bools, indicators: Mapping[str, Indicator]
) -> PanelColumns:
    """In these rows an incident that happened stays, and "no incident" becomes unknown."""
    incidents = {
        name: np.where(rows & (values != indicators[name].bad), np.nan, values)
        for name, values in columns.numbers.items()
        if name in indicators and indicators[name].kind == Kind.INCIDENT
    }
    return replace(columns, numbers=columns.numbers | incidents)


def _placed(
    tables: Sequence[MatchedTable], rows: PanelRows, indicators: Collection[str]
) -> tuple[list[PlacedRows], dict[str, list[PlacedCells]]]:
    """The rows of every part, and all the cells by the name of their column."""
    with_indicators = set(indicator_tables(tables, indicators))
    all_placed, by_name = [], defaultdict(list)
    for table in tables:
        for part in table.parts:
            keys = year_keys(table.enterprises[part.positions], part.periods)
            targets = np.searchsorted(rows.keys, keys).astype(np.int32)
            placed = PlacedRows.of(table, part, targets, table in with_indicators)
            all_placed.append(placed)
            for name, column in part.columns.items():
                by_name[name].append(PlacedCells(placed, column))
    return all_placed, by_name


def _names(placed: Sequence[PlacedRows], size: int, checkpoint: Checkpoint) -> TextColumn:
    pieces = [(rows, rows.table.names.at(rows.positions)) for rows in placed]
    return merge_texts(pieces, size, checkpoint)


def _texts(placed: Sequence[PlacedCells], size: int, checkpoint: Checkpoint) -> TextColumn:
    pieces = [(each.rows, TextColumn.of(each.column.cells, checkpoint)) for each in placed]
    return merge_texts(pieces, size, checkpoint)


def _carried_forward(column: TextColumn, first_rows: Ints) -> TextColumn:
    """Fill each blank from the same enterprise's earlier rows, and never from its later ones.

    first_rows: for each row, the first row of its enterprise.
    """
    return column.at(np.maximum(last_filled(column.codes == 0), first_rows))
