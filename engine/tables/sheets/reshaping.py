"""A table's columns become Parts: a column per year, or a row per measure, is turned long."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.tables.cells.grid import Grid, Tick, spelt
from engine.tables.cells.text_columns import Labels
from engine.tables.cells.values import Unit, plain_text, unit
from engine.tables.cells.vocabulary import Content, content_of
from engine.tables.limits import check_shape
from engine.tables.options import LEFT_OUT, OWN_NAME
from engine.tables.sheets.column_names import UNIT, Choices, Column
from engine.tables.sheets.headings import OWN, PARTIAL, heading, scope_of
from engine.tables.sheets.table import Field, Part

_NOT_FIELDS = ("id", "name", "year", "date", "statement_type", "measure_name", UNIT, LEFT_OUT)
_UNIT_IN_TITLE = re.compile(
    r"(?:单位|單位|units?)\s*[:：为]\s*([^\s,，;；。)）]+)|[(（]([^()（）]+)[)）]|\b(in\s.+)", re.I
)


@dataclass(frozen=True, eq=False)
class Shape:
    """The data rows of a sheet, with what applies to all of their columns."""

    grid: Grid
    rows: Ints
    columns: Sequence[Column]
    titles: Sequence[str]
    choices: Choices
    tick: Tick

    def column(self, name: str) -> Column | None:
        return next((column for column in self.columns if column.name == name), None)

    def labels(self, column: Column | None) -> Labels:
        if column is None:
            return Labels.blank(len(self.rows))
        return Labels.of(self.grid.columns[column.index].at(self.rows), self.tick)


def parts_of(shape: Shape, periods: Ints, remarks: Sequence[str]) -> list[Part]:
    """`periods` are the rows' own, 0 if they have none.

    In a wide table, columns without a period go to the rows' own if there is one, else to all.
    """
    records = np.arange(len(shape.rows), dtype=np.int32)
    scopes, sizes = _scopes(shape), _sizes(shape)
    place = shape.grid.place
    money = _unit_in((*shape.titles, *remarks[:20], place.sheet, place.file))
    groups: dict[tuple[int, int], dict[str, Field]] = defaultdict(dict)
    for column in shape.columns:
        if column.name not in _NOT_FIELDS and (
            column.heading.parts or shape.grid.columns[column.index].filled()[shape.rows].any()
        ):
            shape.tick()
            groups[column.when][column.name] = _field(shape, column, money, sizes)
    timeless = groups.pop((0, OWN), {})
    if not groups:
        return _by_measure(shape, Part(records, periods, scopes, timeless))
    parts = []
    if periods.any():
        own = {
            name: timeless.pop(name) for name in list(timeless) if content_of(name) != Content.TEXT
        }
        parts += [Part(records, periods, scopes, timeless | own)] if own else []
    for (period, scope), fields in sorted(groups.items()):
        # A year in which an enterprise has no value at all is not one of its rows.
        known = np.zeros(len(records), bool)
        for each in fields.values():
            known |= each.cells.each(_is_known, bool, shape.tick)[each.cells.codes]
        dated = np.full(len(records), period, np.int32)
        whole = Part(records, dated, np.maximum(scopes, scope), timeless | fields)
        parts += _by_measure(shape, whole.at(known))
    return parts


def _is_known(cell: str | float) -> bool:
    return not isinstance(cell, str) or cell[-1:].isdigit() or bool(plain_text(cell))


def _field(shape: Shape, column: Column, money: Unit | None, sizes: Floats | None) -> Field:
    found = column.heading.unit
    content = content_of(column.name)
    if content == Content.MONEY or column.name == "measure_value":
        found = found or money
    # A column that keeps its own name, unit and all, keeps that unit.
    converts = found is not None and found.size > 1 and heading([column.name]).unit is None
    cells = shape.grid.columns[column.index].at(shape.rows)
    sized = content == Content.MONEY or column.name == "measure_value"
    header = column.heading.text or column.key
    return Field(header, column.index, cells, found, converts, sizes if sized else None)


def _unit_in(titles: Sequence[str]) -> Unit | None:
    texts = (text for title in titles for pair in _UNIT_IN_TITLE.findall(title) for text in pair)
    return next((found for text in texts if text and (found := unit(text)) and found.money), None)


def _scopes(shape: Shape) -> Ints:
    labels = shape.labels(shape.column("statement_type"))
    scopes = [scope_of(text) if text else OWN for text in labels.texts]
    return np.array([PARTIAL if scope is None else scope for scope in scopes], np.int8)[
        labels.codes
    ]


def _sizes(shape: Shape) -> Floats | None:
    if not (column := shape.column(UNIT)):
        return None
    cells = shape.grid.columns[column.index].at(shape.rows)
    sizes: Floats = cells.each(
        lambda cell: max(1, (unit(spelt(cell)) or Unit(1)).size), float, shape.tick
    )
    return sizes[cells.codes]


def _by_measure(shape: Shape, part: Part) -> list[Part]:
    if "measure_value" not in part.fields:
        return [part]
    measures = shape.labels(shape.column("measure_name")).at(part.records)
    check_shape(len(part.records), len(measures.texts), shape.grid.place)
    parts = []
    for code, text in enumerate(measures.texts):
        shape.tick()
        found, said = heading([text]), shape.choices.of(text)
        piece = part.at(measures.codes == code)
        if said != LEFT_OUT and len(piece.records):
            known = (
                found.known if content_of(found.known) not in (Content.ID, Content.PERIOD) else ""
            )
            name = (known if not said else "" if said == OWN_NAME else said) or text or "value"
            fields = dict(piece.fields)
            value = fields.pop("measure_value")
            is_money = content_of(name) == Content.MONEY
            own = found.unit or (value.unit if is_money else None)
            field = replace(value, header=text, unit=own, converts=is_money and own is not None)
            key = f"{name} (2)" if name in _NOT_FIELDS else name
            parts.append(replace(piece, fields=fields | {key: field}))
    return parts
