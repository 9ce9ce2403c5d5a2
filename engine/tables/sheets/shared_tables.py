"""Tables by region and year, industry and year, or year alone, attached to their enterprises."""

import re
from collections.abc import Mapping

import numpy as np

from engine.arrays import Floats, Ints
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn, distinct
from engine.tables.cells.vocabulary import folded
from engine.tables.sheets.column_inference import names_in_context
from engine.tables.sheets.headings import known_name
from engine.tables.sheets.table import TablePart

GROUPINGS = ("region", "industry")
_KIND_OF_PLACE = re.compile(
    "(?<=..)(特别行政区|(壮族|回族|维吾尔)?自治区|自治州|省|市|province|county|city)$"
)


def attach(
    part: TablePart, years: Ints, texts: Mapping[str, TextColumn], checkpoint: Checkpoint
) -> tuple[Ints, Ints, int]:
    """Slots for the part's rows and for the Panel's, and how many there are.

    Rows with the same slot belong together, and slot 0 of the Panel is for those with no match.
    `texts` are the Panel's text columns.
    """
    own, others = (part.periods // YEAR).astype(np.int64), years.astype(np.int64)
    for grouping in (name for name in GROUPINGS if name in part.fields):
        groups = TextColumn.of(part.fields[grouping].cells, checkpoint).mapped(_key, checkpoint)
        index = _other_spellings(part, grouping, groups, checkpoint)
        index |= {text: code for code, text in enumerate(groups.texts) if text}
        # A province's table may match another column than the one that is read as the region.
        candidates = [
            texts[grouping],
            *(texts[name] for name in sorted(texts) if name not in (*GROUPINGS, "name")),
        ]
        found = max((_codes(each, index, checkpoint) for each in candidates), key=np.count_nonzero)
        own = own * len(groups.texts) + groups.codes
        others = np.where((found > 0) & (others >= 0), others * len(groups.texts) + found, -1)
    slots = distinct(own)
    places = np.minimum(np.searchsorted(slots, others), len(slots) - 1)
    return (
        np.searchsorted(slots, own) + 1,
        np.where(slots[places] == others, places + 1, 0),
        len(slots) + 1,
    )


def fill(column: Floats | None, values: Floats) -> Floats:
    return values if column is None else np.where(np.isnan(column), values, column)


def _other_spellings(
    part: TablePart, grouping: str, groups: TextColumn, checkpoint: Checkpoint
) -> dict[str, int]:
    """A table may give both the name and the code of each group, and the enterprises only one."""
    codes = {text: code for code, text in enumerate(groups.texts)}
    found: dict[str, int] = {}
    for name, field in part.fields.items():
        if name != grouping and grouping in (
            known_name(name),
            names_in_context("").get(name, ("",))[0],
        ):
            pairs = TextColumn.of(field.cells, checkpoint).mapped(_key, checkpoint).pairs(groups)
            if len(pairs) == len(dict(pairs)):
                found |= {other: codes[text] for other, text in pairs}
    return found


def _key(text: str) -> str:
    return _KIND_OF_PLACE.sub("", folded(text))


def _codes(column: TextColumn, index: Mapping[str, int], checkpoint: Checkpoint) -> Ints:
    """A place also matches the province or city with which its name begins."""

    def code(key: str) -> int:
        starts = (key[:length] for length in range(2, 8) if not key.isascii())
        return index.get(key) or next((index[start] for start in starts if start in index), 0)

    keys = column.mapped(_key, checkpoint)
    return np.array(list(map(code, keys.texts)), np.int32)[keys.codes]
