"""Whether a table writes decimals with a point or a comma, which decides what 1.234 means."""

import re
from collections.abc import Sequence

from engine.tables.cells.values import decimal_mark
from engine.tables.sheets.table import ColumnCells, TablePart

_SAMPLED = 100


def table_decimal_mark(parts: Sequence[TablePart], chosen: str, separator: str) -> tuple[str, bool]:
    """The mark, and whether it is sure. `chosen` is the user's mark, or ""."""
    columns = (column for part in parts for column in part.columns.values())
    texts = [text for column in columns for text in decimal_mark_sample(column)[:20]]
    proven = chosen or decimal_mark(texts)
    # Excel separates with semicolons where the comma is the decimal mark.
    commas = separator == ";" and any(re.fullmatch(r"-?\d+,\d+", text) for text in texts)
    return proven or ("," if commas else "."), bool(proven) or separator != ";"


def decimal_mark_sample(column: ColumnCells) -> list[str]:
    """Some of the column's texts that hold a point or a comma."""
    texts = column.cells.texts
    spread = texts[:: max(1, len(texts) // (10 * _SAMPLED))].tolist()
    return [text for text in spread if "," in text or "." in text][:_SAMPLED]
