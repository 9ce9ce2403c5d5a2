"""The name under which each column of a table is read."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import count

from engine.arrays import Ints
from engine.tables.cells.grid import Cells, Grid, cell_text, column_letters
from engine.tables.cells.vocabulary import ColumnContent, content_of, loose_key, recognise, terms
from engine.tables.options import LEFT_OUT, OWN_NAME
from engine.tables.sheets.column_contents import CellKind, cannot_be_yes_no, count_kinds, share
from engine.tables.sheets.column_inference import (
    context_text,
    key_kind_from_values,
    names_in_context,
    subject,
)
from engine.tables.sheets.headings import CONSOLIDATED, Heading, heading, is_unit, scope_of
from engine.tables.sheets.layout import Layout

# The name of a column that gives the unit of each row.
UNIT = "(unit)"
_DESCRIPTIVE = ("name", "industry", "region")
_SAMPLED_ROWS = 5000
_KEY_WITHIN = 10


@dataclass(frozen=True)
class NamedColumn:
    """A column of the sheet, with the name under which it is read.

    index: its position in the sheet.
    key: names it in a `Correction`. It is the same in every year's file, and for all the years
        of a table with a column per year.
    name: a known name, its own header, `UNIT` or `LEFT_OUT`.
    known: the known name that its header stands for. It can differ from `name`: the column that
        is read as "id" may be a "credit_code".
    chosen: whether the user chose the name.
    period: that of its values, in a table with a column per year, and otherwise 0.
    """

    index: int
    heading: Heading
    key: str
    name: str
    known: str = ""
    chosen: bool = False
    period: int = 0

    @property
    def header(self) -> str:
        """What messages call it."""
        return self.heading.text or self.key

    @property
    def when(self) -> tuple[int, int]:
        """Its period and scope. Columns may share a name only if they differ in these."""
        return self.period, self.heading.scope if self.period else CONSOLIDATED


class ColumnChoices:
    """The names that the user has chosen for headers. Case and spacing need not match."""

    def __init__(self, chosen: Mapping[str, str]) -> None:
        self._names = {loose_key(header) or header: name for header, name in chosen.items()} | dict(
            chosen
        )

    def of(self, *headers: str) -> str:
        """The name chosen for the first of these headers that has one, or ""."""
        keys = (*headers, *map(loose_key, headers))
        name = next((self._names[key] for key in keys if key and key in self._names), "")
        known = name not in (OWN_NAME, LEFT_OUT) and recognise(name)
        return known[0] if known else name


def name_columns(
    grid: Grid, layout: Layout, rows: Ints, choices: ColumnChoices
) -> list[NamedColumn]:
    """Name every column that has a header or a value. `rows` are those below the header."""
    sample, table_subject = rows[:_SAMPLED_ROWS], subject(grid.place, layout.titles)
    headers = [each.text for each in layout.headings]
    vague = names_in_context(context_text(grid.place, (*layout.titles, *headers)))

    def cells(column: NamedColumn) -> Cells:
        return grid.columns[column.index].at(sample)

    present = [
        (index, each)
        for index, each in enumerate(layout.headings)
        if each.parts or grid.columns[index].filled()[rows].any()
    ]
    columns, seen = [], Counter[object]()
    for index, each in present:
        seen[each.stem, each.period, each.scope] += bool(each.stem)
        occurrence = seen[each.stem, each.period, each.scope]
        known, rank = vague.get(loose_key(each.stem), (each.known, each.rank))
        found = replace(each, known=known, rank=rank)
        columns.append(_first_guess(index, found, choices, table_subject, occurrence))
    columns = [column if column.chosen else _checked_by_values(column, cells) for column in columns]
    columns = _with_periods(_with_id(_with_inferred_key(columns, cells), cells), choices)
    return _with_distinct_names(_with_measures(columns))


def _first_guess(
    index: int, found: Heading, choices: ColumnChoices, table_subject: str, occurrence: int
) -> NamedColumn:
    """Name a column from its header and the user's choices, before its values are looked at.

    table_subject: the name for a column that is headed by a year alone.
    occurrence: 1 for the first column with this header, 2 for the second, and so on.
    """
    if found.period and not found.stem:
        named = heading([table_subject])
        found = replace(
            found,
            stem=named.stem or table_subject,
            known=named.known,
            unit=found.unit or named.unit,
        )
    key = found.stem or found.text or f"Column {column_letters(index)}"
    full = " ".join(found.parts)
    if occurrence > 1:
        key = f"{key} ({occurrence})"
        chosen = choices.of(key) or (choices.of(full) if len(found.parts) > 1 else "")
    else:
        chosen = choices.of(full, found.text, key, *reversed(found.parts))
    known = found.known if not chosen else "" if chosen in (OWN_NAME, LEFT_OUT) else chosen
    name = LEFT_OUT if chosen == LEFT_OUT else known or found.text or key
    return NamedColumn(index, found, key, name, known, bool(chosen))


def _under_own_name(column: NamedColumn) -> NamedColumn:
    name = column.key if column.period else column.header
    return replace(column, name=name, known="")


def _checked_by_values(column: NamedColumn, cells: Callable[[NamedColumn], Cells]) -> NamedColumn:
    """Some headers mean different things in different files, and the values tell which."""
    if content_of(column.known) == ColumnContent.YES_NO and cannot_be_yes_no(
        count_kinds(cells(column))
    ):
        return _under_own_name(column)
    if loose_key(column.key) in ("单位", "unit", "units", "计量单位", "金额单位", "货币单位"):
        texts = _texts(cells(column))
        if texts and all(map(is_unit, texts)):
            return replace(column, name=UNIT, known="")
    if column.known == "statement_type":
        scopes = [scope_of(text) for text in _texts(cells(column))]
        if not scopes or scopes.count(None) > len(scopes) / 3:
            return _under_own_name(column)
    if (
        loose_key(column.key) in ("area", "index")
        and share(count_kinds(cells(column)), CellKind.NUMBER) > 0.5
        and not _is_serial(cells(column))
    ):
        return _under_own_name(column)
    if not column.heading.parts and _is_serial(cells(column)):
        return replace(column, name="row_number", known="row_number")
    return column


def _texts(cells: Cells) -> list[str]:
    return [text for text in map(cell_text, cells.values(0, 200)) if text]


def _is_serial(cells: Cells) -> bool:
    """Whether the values count upward from 0 or 1, in whatever order the rows are."""
    texts = [text for text in map(cell_text, cells.values()) if text]
    numbers = {int(text) for text in texts if re.fullmatch(r"0|[1-9][0-9]{0,7}", text)}
    if len(numbers) <= 0.7 * len(texts):
        return False
    return len(cells.codes) == _SAMPLED_ROWS or (
        min(numbers) <= 1 and max(numbers) <= 1.3 * len(numbers)
    )


def _with_inferred_key(
    columns: list[NamedColumn], cells: Callable[[NamedColumn], Cells]
) -> list[NamedColumn]:
    """If no header names an id, look for a column whose values are ids or company names."""
    if any(content_of(c.known) == ColumnContent.ID and c.known != "row_number" for c in columns):
        return columns
    columns = list(columns)
    has_names = any(column.known == "name" for column in columns)
    for place, column in enumerate(columns[:_KEY_WITHIN]):
        if not column.chosen and content_of(column.known) in (None, ColumnContent.PERIOD):
            known = key_kind_from_values(column.key, _texts(cells(column)))
            if known and not (known == "name" and has_names):
                columns[place] = replace(column, name=known, known=known)
                has_names |= known == "name"
    return columns


def _with_id(
    columns: list[NamedColumn], cells: Callable[[NamedColumn], Cells]
) -> list[NamedColumn]:
    """Name the best id column "id". The others keep their `known` kind, so as to link files.

    A column that only numbers the rows is left out.
    """
    names = [column for column in columns if column.known == "name"]
    periods = [column for column in columns if content_of(column.known) == ColumnContent.PERIOD]
    ids = [
        c for c in columns if content_of(c.known) == ColumnContent.ID and c.known != "row_number"
    ]
    numbers = [column for column in columns if column.known == "row_number"]

    def distinct_count(*some: NamedColumn) -> int:
        known = cells(some[0]).filled()
        return len(set(zip(*(cells(c).codes[known].tolist() for c in some), strict=True)))

    def stays_with_its_name(column: NamedColumn) -> bool:
        return (
            distinct_count(column)
            == distinct_count(column, names[0])
            < int(cells(column).filled().sum())
        )

    if not ids:
        vague = (c for c in numbers if loose_key(c.key) in ("编号", "no", "nr"))
        ids = [c for c in vague if not names or not _is_serial(cells(c)) or stays_with_its_name(c)]

    def is_row_key(column: NamedColumn) -> bool:
        """Whether it is a database's own key: new in every row, while enterprises recur."""
        rows = len(cells(column).codes)
        if column.chosen or not periods or distinct_count(column) < rows or rows < 6:
            return False
        others = [other for other in ids if other is not column]
        if column.known == "row_number" or _is_serial(cells(column)):
            others += names
        return any(
            distinct_count(o) <= 0.7 * distinct_count(o, periods[0]) >= 0.35 * rows for o in others
        )

    row_keys = [c for c in ids if loose_key(c.key) in ("id", "编号", "no", "nr") and is_row_key(c)]
    ids = [column for column in ids if column not in row_keys]
    order = list(terms())
    most = max(map(distinct_count, ids), default=0)
    best = min(
        ids,
        key=lambda c: (
            not c.chosen,
            distinct_count(c) < 0.8 * most,
            order.index(c.known),
            c.heading.rank,
            c.key,
        ),
        default=None,
    )

    def renamed(column: NamedColumn) -> NamedColumn:
        if column is best:
            return replace(column, name="id", known=column.known.replace("row_number", "id"))
        if column in row_keys or column in numbers:
            return replace(column, name=LEFT_OUT, known="")
        return replace(_under_own_name(column), known=column.known) if column in ids else column

    return list(map(renamed, columns))


def _with_periods(columns: list[NamedColumn], choices: ColumnChoices) -> list[NamedColumn]:
    """Give columns the periods that their headers name, unless a column gives the year."""
    dated = [
        c
        for c in columns
        if c.heading.period and content_of(c.known) not in (ColumnContent.ID, ColumnContent.PERIOD)
    ]
    series = Counter(column.key for column in dated)
    names = {column.name for column in columns}
    wide = "year" not in names and ("date" not in names or max(series.values(), default=0) > 1)
    changed = {}
    for column in dated:
        if column.name == LEFT_OUT or (column.known in _DESCRIPTIVE and series[column.key] == 1):
            continue
        if wide:
            changed[column.index] = replace(
                column, name=column.known or column.key, period=column.heading.period
            )
        elif not (column.chosen and choices.of(column.heading.text)):
            changed[column.index] = _under_own_name(column)
    if wide and changed:
        changed |= {
            column.index: _under_own_name(column) for column in columns if column.name == "date"
        }
    return [changed.get(column.index, column) for column in columns]


def _with_measures(columns: list[NamedColumn]) -> list[NamedColumn]:
    """Settle whether the table has a row per measure (指标, 数值).

    A column of measure names counts only beside a column of values, or columns headed by years
    alone.
    """
    names = {column.name for column in columns}
    years = [
        c
        for c in columns
        if c.period and not any(map(str.isalpha, re.sub("[年度]", "", c.heading.text)))
    ]
    if "measure_name" in names and years:
        return [
            replace(c, name="measure_value", known="measure_value") if c in years else c
            for c in columns
        ]
    if {"measure_name", "measure_value"} <= names:
        return columns
    return [
        _under_own_name(c) if c.name in ("measure_name", "measure_value") else c for c in columns
    ]


def _with_distinct_names(columns: list[NamedColumn]) -> list[NamedColumn]:
    """Of columns with one name, the best fit keeps it, and the others take their own headers."""
    by_name = defaultdict(list)
    for column in columns:
        by_name[column.name, column.when].append(column)
    taken, changed = set(by_name), {}
    for (name, when), group in by_name.items():
        group.sort(
            key=lambda c: (not c.chosen, not c.known, c.heading.scope, c.heading.rank, c.key)
        )
        # A column that was denied a known name must not get it back through its own header.
        keeps = (
            bool(group[0].known) if content_of(name) else len({c.heading.parts for c in group}) == 1
        )
        for column in group[keeps:] if name != LEFT_OUT else ():
            free = next(
                n for n in _other_names(column) if (n, when) not in taken and not content_of(n)
            )
            taken.add((free, when))
            known = column.known if content_of(column.known) == ColumnContent.ID else ""
            changed[column.index] = replace(column, name=free, known=known)
    return [changed.get(column.index, column) for column in columns]


def _other_names(column: NamedColumn) -> Iterator[str]:
    """Names to try in turn: its own header, that with the headers above it, then numbered ones."""
    own = _under_own_name(column).name
    yield own
    parts = (part for part in column.heading.parts if not column.period or heading([part]).stem)
    yield " ".join(parts) or own
    yield from (f"{own} ({number})" for number in count(2))
