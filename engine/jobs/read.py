"""The read job: the user's files become a Panel."""

import io
from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.indicators import Indicator, built_in
from engine.progress import Progress, unwatched
from engine.tables.options import ReadOptions
from engine.tables.panel import KEYS, Panel
from engine.tables.sources import Source


def read(
    sources: Sequence[Source],
    options: ReadOptions = ReadOptions(),  # noqa: B008
    indicators: Sequence[Indicator] = built_in(),
    progress: Progress = unwatched,
    *,
    lenient: bool = False,
    extra_rows: pd.DataFrame | None = None,
    extra_unfinished: int | None = None,
) -> Panel:
    """Tidy tables joined on id and year."""
    frames = []
    for source in sources:
        file = io.BytesIO(source.data)
        frame = (
            pd.read_csv(file, dtype={"id": str})
            if source.name.endswith(".csv")
            else pd.read_excel(file, dtype={"id": str}, engine="calamine")
        ).rename(columns=options.mapped)
        if "year" not in frame:
            frame["year"] = frame.pop("date").str[:4].astype(int)
        frames.append(frame)
    if extra_rows is not None:
        frames.append(extra_rows)
    table = pd.concat(frames).groupby(["id", "year"], as_index=False).last()
    table = table.reindex(columns=[*KEYS, *(name for name in table if name not in KEYS)])
    for name in table.columns.drop("year"):
        is_number = name not in KEYS and table[name].dtype.kind in "fib"
        table[name] = table[name].astype(float) if is_number else table[name].fillna("").astype(str)
    progress(1)
    return Panel(table, np.ones(len(table), bool), unfinished_year=extra_unfinished)
