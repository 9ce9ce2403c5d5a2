"""One spelling for a column's name, a region or an industry that the files spell differently."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.vocabulary import compact_key, loose_key
from engine.tables.sheets.table import SheetTable


def with_column_names_unified(
    tables: Sequence[SheetTable], indicators: Collection[str]
) -> list[SheetTable]:
    """Give one name to a column that files spell in another case or with other spaces.

    An indicator's spelling is preferred. Two such columns within one table stay apart.
    """
    spellings: dict[str, set[str]] = defaultdict(set)
    for table in tables:
        for name in table.column_names:
            spellings[_name_key(name)].add(name)

    def unified(table: SheetTable) -> SheetTable:
        own = Counter(map(_name_key, table.column_names))
        new_names = {
            name: min(names, key=lambda each: (each not in indicators, each))
            for name in table.column_names
            if own[_name_key(name)] == 1 and len(names := spellings[_name_key(name)]) > 1
        }
        return table.renamed(new_names) if new_names else table

    return list(map(unified, tables))


def with_one_spelling(column: TextColumn, years: Ints) -> TextColumn:
    """Spell a region or industry in the way that is commonest in the first year that names it.

    Later years have no say, so that adding a year's file does not change the earlier rows.
    """
    spellings = defaultdict(list)
    for code, text in enumerate(column.texts):
        spellings[compact_key(text).rstrip(".。")].append(code)
    variants = [codes for key, codes in spellings.items() if key and len(codes) > 1]
    if not variants:
        return column
    first = np.full(len(column.texts), YEAR, years.dtype)
    np.minimum.at(first, column.codes, years)
    counts = np.bincount(column.codes[years == first[column.codes]], minlength=len(first))
    chosen = np.arange(len(first), dtype=np.int32)
    for codes in variants:
        chosen[codes] = min(codes, key=lambda code: (first[code], -counts[code]))
    return TextColumn(chosen[column.codes], column.texts)


def _name_key(name: str) -> str:
    """Punctuation is ignored, except a per cent sign, which tells a share from an amount."""
    return loose_key(name) + "%" * ("%" in name)
