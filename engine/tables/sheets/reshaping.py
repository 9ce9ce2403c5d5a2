"""A table's columns become TableParts, so that every row has one period and named columns."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.tables.cells.grid import Checkpoint, Grid, cell_text
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.values import Unit, plain_text, unit
from engine.tables.cells.vocabulary import ColumnContent, content_of
from engine.tables.limits import check_shape
from engine.tables.options import LEFT_OUT, OWN_NAME
from engine.tables.sheets.column_names import UNIT, ColumnChoices, NamedColumn
from engine.tables.sheets.headings import CONSOLIDATED, PARTIAL, heading, scope_of
from engine.tables.sheets.table import ColumnCells, TablePart

_NOT_VALUES = ("id", "name", "year", "date", "statement_type", "measure_name", UNIT, LEFT_OUT)
_UNIT_IN_TITLE = re.compile(
    r"(?:单位|單位|units?)\s*[:：为]\s*([^\s,，;；。)）]+)|[(（]([^()（）]+)[)）]|\b(in\s.+)", re.I
)


@dataclass(frozen=True, eq=False)
class DataArea:
    """The rows of a sheet that are being read as one table, with its columns and titles."""

    grid: Grid
    rows: Ints
    columns: Sequence[NamedColumn]
    titles: Sequence[str]
    choices: ColumnChoices
    checkpoint: Checkpoint

    def column(self, name: str) -> NamedColumn | None:
        return next((column for column in self.columns if column.name == name), None)

    @property
    def key_column(self) -> NamedColumn | None:
        """The column that says which enterprise a row is: the id, or else the name."""
        return self.column("id") or self.column("name")

    @property
    def header_years(self) -> set[int]:
        """The years that the headers name, in a table with a column per year."""
        return {column.period // YEAR for column in self.columns} - {0}

    def texts(self, column: NamedColumn | None) -> TextColumn:
        """The column's text in each row, or blanks if there is no such column."""
        if column is None:
            return TextColumn.blank(len(self.rows))
        return TextColumn.of(self.grid.columns[column.index].at(self.rows), self.checkpoint)


def parts_of(area: DataArea, periods: Ints, remarks: Sequence[str]) -> list[TablePart]:
    """The table's parts. `periods` are those that the rows themselves have, or 0.

    In a table with a column per year, a column without a year belongs to the rows' own period if
    they have one. Otherwise it is copied into every year's part, as text columns always are.
    """
    positions = np.arange(len(area.rows), dtype=np.int32)
    scopes, sizes = _scopes(area), _row_unit_sizes(area)
    place = area.grid.place
    money = _unit_in((*area.titles, *remarks[:20], place.sheet, place.file))
    groups: dict[tuple[int, int], dict[str, ColumnCells]] = defaultdict(dict)
    for column in area.columns:
        if column.name not in _NOT_VALUES and (
            column.heading.parts or area.grid.columns[column.index].filled()[area.rows].any()
        ):
            area.checkpoint()
            groups[column.when][column.name] = _column_cells(area, column, money, sizes)
    undated = groups.pop((0, CONSOLIDATED), {})
    if not groups:
        return _by_measure(area, TablePart(positions, periods, scopes, undated))
    parts = []
    if periods.any():
        own = {
            name: undated.pop(name)
            for name in list(undated)
            if content_of(name) != ColumnContent.TEXT
        }
        parts += [TablePart(positions, periods, scopes, undated | own)] if own else []
    for (period, scope), columns in sorted(groups.items()):
        # An enterprise gets no row for a year in which it has no value at all.
        known = np.zeros(len(positions), bool)
        for each in columns.values():
            known |= each.cells.each(_is_known, bool, area.checkpoint)[each.cells.codes]
        dated = np.full(len(positions), period, np.int32)
        whole = TablePart(positions, dated, np.maximum(scopes, scope), undated | columns)
        parts += _by_measure(area, whole.at(known))
    return parts


def _is_known(cell: str | float) -> bool:
    return not isinstance(cell, str) or cell[-1:].isdigit() or bool(plain_text(cell))


def _column_cells(
    area: DataArea, column: NamedColumn, money: Unit | None, sizes: Floats | None
) -> ColumnCells:
    found = column.heading.unit
    may_be_money = content_of(column.name) == ColumnContent.MONEY or column.name == "measure_value"
    if may_be_money:
        found = found or money
    # A column whose name in the Panel still states the unit, such as 罚款(万元), is not converted.
    converts = found is not None and found.size > 1 and heading([column.name]).unit is None
    cells = area.grid.columns[column.index].at(area.rows)
    return ColumnCells(
        column.header, column.index, cells, found, converts, sizes if may_be_money else None
    )


def _unit_in(titles: Sequence[str]) -> Unit | None:
    """The first unit of money that these titles or notes state, or None."""
    texts = (text for title in titles for pair in _UNIT_IN_TITLE.findall(title) for text in pair)
    return next((found for text in texts if text and (found := unit(text)) and found.money), None)


def _scopes(area: DataArea) -> Ints:
    types = area.texts(area.column("statement_type"))
    scopes = [scope_of(text) if text else CONSOLIDATED for text in types.texts]
    return np.array([PARTIAL if scope is None else scope for scope in scopes], np.int8)[types.codes]


def _row_unit_sizes(area: DataArea) -> Floats | None:
    if not (column := area.column(UNIT)):
        return None
    cells = area.grid.columns[column.index].at(area.rows)
    sizes: Floats = cells.each(
        lambda cell: max(1, (unit(cell_text(cell)) or Unit(1)).size), float, area.checkpoint
    )
    return sizes[cells.codes]


def _by_measure(area: DataArea, part: TablePart) -> list[TablePart]:
    """A part for each measure, if the table has a row per measure, or else the part itself."""
    if "measure_value" not in part.columns:
        return [part]
    measures = area.texts(area.column("measure_name")).at(part.positions)
    check_shape(len(part.positions), len(measures.texts), area.grid.place)
    parts = []
    for code, text in enumerate(measures.texts):
        area.checkpoint()
        found, said = heading([text]), area.choices.of(text)
        piece = part.at(measures.codes == code)
        if said != LEFT_OUT and len(piece.positions):
            known = (
                found.known
                if content_of(found.known) not in (ColumnContent.ID, ColumnContent.PERIOD)
                else ""
            )
            name = (known if not said else "" if said == OWN_NAME else said) or text or "value"
            columns = dict(piece.columns)
            value = columns.pop("measure_value")
            is_money = content_of(name) == ColumnContent.MONEY
            own = found.unit or (value.unit if is_money else None)
            column = replace(value, header=text, unit=own, converts=is_money and own is not None)
            key = f"{name} (2)" if name in _NOT_VALUES else name
            parts.append(replace(piece, columns=columns | {key: column}))
    return parts
