"""The joined rows and columns become the Panel's DataFrames."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Texts
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.text_columns import TextColumn
from engine.tables.cells.vocabulary import loose_key, terms
from engine.tables.joining.panel_columns import PanelColumns
from engine.tables.joining.panel_rows import PanelRows
from engine.tables.panel import IDENTITY, KEYS, Panel


def build_panel(
    rows: PanelRows,
    ids: Texts,
    columns: PanelColumns,
    unfinished_year: int | None,
    checkpoint: Checkpoint,
) -> Panel:
    """The keys come first, then the known columns in the vocabulary's order, then the rest.

    `columns.numbers` is emptied on the way, so that no column is in memory twice.
    """
    texts = {**columns.texts, "id": TextColumn(rows.enterprises, ids.tolist())}
    sites = None
    if rows.is_site.any():
        sites = _frame(IDENTITY, rows, rows.is_site, {}, texts, checkpoint)
    present = {*columns.numbers, *texts}
    known = (name for name in terms() if name in present)
    names = dict.fromkeys((*KEYS, *known, *sorted(present, key=lambda n: (loose_key(n), n))))
    dated = rows.years > 0
    table = _frame(names, rows, dated, columns.numbers, texts, checkpoint)
    return Panel(table, rows.listed[dated], sites, unfinished_year, columns.grades)


def _frame(
    names: Iterable[str],
    rows: PanelRows,
    kept: Bools,
    numbers: dict[str, Floats],
    texts: Mapping[str, TextColumn],
    checkpoint: Checkpoint,
) -> pd.DataFrame:
    columns: dict[str, object] = {}
    for name in names:
        checkpoint()
        if name == "year":
            columns[name] = rows.years[kept].astype(np.int64)
        elif name in numbers:
            columns[name] = numbers.pop(name)[kept] + 0.0  # Adding zero turns -0.0 into 0.0.
        else:
            distinct_texts: Texts = np.array(texts[name].texts, object)
            columns[name] = pd.array(distinct_texts, dtype="str").take(texts[name].codes[kept])
    return pd.DataFrame(columns, copy=False)
