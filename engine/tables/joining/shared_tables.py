"""Attaches tables by region and year, industry and year, or year alone to their enterprises."""

import re
from collections.abc import Mapping, Sequence

import numpy as np

from engine.arrays import Ints
from engine.indicators import Indicator
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn, distinct
from engine.tables.cells.vocabulary import ColumnContent, loose_key
from engine.tables.joining.column_values import PlacedCells, PlacedRows
from engine.tables.joining.merging import with_gaps_filled
from engine.tables.joining.number_columns import number_column
from engine.tables.joining.panel_columns import PanelColumns
from engine.tables.joining.panel_rows import PanelRows
from engine.tables.joining.reading_counts import counted_report
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import TableReport
from engine.tables.sheets.column_inference import names_in_context
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.table import GROUPINGS, SheetTable, TablePart

_KIND_OF_PLACE = re.compile(
    "(?<=..)(特别行政区|(壮族|回族|维吾尔)?自治区|自治州|省|市|province|county|city)$"
)


def attach_shared_tables(
    tables: Sequence[SheetTable],
    rows: PanelRows,
    columns: PanelColumns,
    indicators: Mapping[str, Indicator],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> tuple[PanelColumns, list[TableReport]]:
    """The columns with these tables' numbers added, and each table's report. No row is added.

    A column whose name the enterprises' own tables use is renamed, as in "revenue (region)".
    """
    numbers, contents, grades = dict(columns.numbers), dict(columns.contents), dict(columns.grades)
    taken, reports = {*numbers, *columns.texts} - set(GROUPINGS), []
    for table in tables:
        by = next((name for name in GROUPINGS if name in table.column_names), "year")
        table = table.renamed({n: f"{n} ({by})" for n in table.column_names if n in taken})
        reached = np.zeros(len(rows.keys), bool)
        for part in table.parts:
            of_part, of_panel, size = _group_numbers(part, rows.years, columns.texts, checkpoint)
            reached |= of_panel > 0
            placed_rows = PlacedRows.of(table, part, of_part)
            for name, cells in part.columns.items():
                placed = [PlacedCells(placed_rows, cells)]
                column = number_column(name, placed, size, indicators, problems, checkpoint)
                contents[name] = column.content if column else ColumnContent.TEXT
                if column:
                    numbers[name] = with_gaps_filled(numbers.get(name), column.values[of_panel])
                    if column.scale:
                        grades[name] = column.scale
        count = len(distinct(rows.enterprises[reached]))
        reports.append(counted_report(table, count, count))
        if not count:
            problems.add(TableProblem.NOTHING_MATCHES, table.place)
    return PanelColumns(numbers, columns.texts, contents, grades), reports


def _group_numbers(
    part: TablePart, years: Ints, texts: Mapping[str, TextColumn], checkpoint: Checkpoint
) -> tuple[Ints, Ints, int]:
    """Number from 1 each combination of year, region and industry that the part has.

    Returns the number for each row of the part, the number for each row of the Panel (0 if the
    part says nothing of it), and one more than the highest. `years` and `texts` are the Panel's.
    """
    own, others = (part.periods // YEAR).astype(np.int64), years.astype(np.int64)
    for grouping in (name for name in GROUPINGS if name in part.columns):
        groups = _group_keys(part, grouping, checkpoint)
        index = _other_spellings(part, grouping, groups, checkpoint)
        index |= {text: code for code, text in enumerate(groups.texts) if text}
        # A table by province may match another column than the one that is read as the region.
        candidates = [
            texts[grouping],
            *(texts[name] for name in sorted(texts) if name not in (*GROUPINGS, "name")),
        ]
        found = max((_codes(each, index, checkpoint) for each in candidates), key=np.count_nonzero)
        own = own * len(groups.texts) + groups.codes
        others = np.where((found > 0) & (others >= 0), others * len(groups.texts) + found, -1)
    combinations = distinct(own)
    nearest = np.minimum(np.searchsorted(combinations, others), len(combinations) - 1)
    return (
        np.searchsorted(combinations, own) + 1,
        np.where(combinations[nearest] == others, nearest + 1, 0),
        len(combinations) + 1,
    )


def _other_spellings(
    part: TablePart, grouping: str, groups: TextColumn, checkpoint: Checkpoint
) -> dict[str, int]:
    """Each group's code in `groups`, by the other names that the table gives it.

    A table may have both the name and the official code of a group, and the enterprises only one.
    """
    codes = {text: code for code, text in enumerate(groups.texts)}
    found: dict[str, int] = {}
    for name in part.columns:
        meanings = (known_name(name), names_in_context("").get(name, ("",))[0])
        if name != grouping and grouping in meanings:
            pairs = _group_keys(part, name, checkpoint).pairs(groups)
            if len(pairs) == len(dict(pairs)):
                found |= {other: codes[text] for other, text in pairs}
    return found


def _group_keys(part: TablePart, name: str, checkpoint: Checkpoint) -> TextColumn:
    return TextColumn.of(part.columns[name].cells, checkpoint).mapped(_group_key, checkpoint)


def _group_key(text: str) -> str:
    """The same for 广东 and 广东省."""
    return _KIND_OF_PLACE.sub("", loose_key(text))


def _codes(column: TextColumn, index: Mapping[str, int], checkpoint: Checkpoint) -> Ints:
    """Each row's code in `index`, or 0. A Chinese place also matches one that begins its name."""

    def code(key: str) -> int:
        starts = (key[:length] for length in range(2, 8) if not key.isascii())
        return index.get(key) or next((index[start] for start in starts if start in index), 0)

    keys = column.mapped(_group_key, checkpoint)
    return np.array(list(map(code, keys.texts)), np.int32)[keys.codes]
