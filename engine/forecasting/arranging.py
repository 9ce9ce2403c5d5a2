"""Arranging a Panel for a forecast: its years, its enterprises and the columns to follow."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints, positions_in, run_starts
from engine.forecasting.columns import AmountScale, Columns
from engine.forecasting.history import YearlyRows
from engine.forecasting.name_codes import name_codes
from engine.forecasting.ratios import Numbers
from engine.indicators import Indicator
from engine.learning.sampling import sample_positions
from engine.progress import Progress, unwatched
from engine.tables.panel import Panel

MAX_OTHER_COLUMNS = 24
_MAX_SIZES = 4
_SCREENED_ROWS = 30_000
_GROUPS = ("industry", "region")


@dataclass(frozen=True, eq=False)
class ArrangedPanel:
    """A Panel's rows as arrays, and where each site of the register is found in them.

    who: (register,) each site's enterprise number. Sites with no row are numbered last.
    groups: (2, register) the codes of each site's industry and region; 0 is unknown.
    codes: (2,) how many industry codes there are, and how many region codes.
    left_out: how many columns were dropped because others were more relevant.
    other_units: the ratios that the user gave in another unit than the derived ones.
    """

    yearly: YearlyRows
    who: Ints
    groups: Ints
    codes: Ints
    left_out: int
    other_units: frozenset[str]


def arrange(
    panel: Panel, indicators: tuple[Indicator, ...], progress: Progress = unwatched
) -> ArrangedPanel:
    table, register = panel.table, panel.register
    ids = np.asarray(table["id"])
    starts = run_starts(ids)
    who = positions_in(ids[starts], np.asarray(register["id"]))
    absent = who < 0
    who[absent] = starts.sum() + np.arange(absent.sum())
    groups = np.zeros((2, len(table) + len(register)), np.int32)
    for place, name in enumerate(_GROUPS):
        progress(0.1 + 0.2 * place)
        groups[place], _ = name_codes(np.asarray(table[name]), np.asarray(register[name]))
    finished, latest = _last_years(panel, indicators)
    numbers = Numbers(table)
    yearly = YearlyRows(
        columns=Columns(indicators, panel.years[0]),
        values=numbers.common(),
        who=np.cumsum(starts, dtype=np.int32) - 1,
        years=table["year"].to_numpy(),
        groups=groups[:, : len(table)],
        size=int(starts.sum() + absent.sum()),
        calendar=tuple(year for year in panel.years if year <= finished or year == latest),
        finished=finished,
        latest=latest,
    )
    progress(0.5)
    columns, left_out = _choose(yearly, panel, progress)
    values = {name: yearly.values[name] for name in columns.names if name}
    return ArrangedPanel(
        replace(yearly, columns=columns, values=values),
        who,
        groups[:, len(table) :],
        groups.max(axis=1) + 1,
        left_out,
        numbers.in_other_units(),
    )


def outcome_years(panel: Panel, indicators: tuple[Indicator, ...]) -> list[int]:
    """The years in which any indicator is known."""
    known = np.logical_or.reduce([panel.table[each.name].notna() for each in indicators])
    return sorted(pd.unique(panel.table["year"].to_numpy()[known]).tolist())


def _last_years(panel: Panel, indicators: tuple[Indicator, ...]) -> tuple[int, int]:
    """The last finished year in which an indicator is known, and the last such year of all.

    If the unfinished year is the only one, it is treated as finished.
    """
    years = outcome_years(panel, indicators) or list(panel.years)
    if years[-1] == panel.unfinished_year and len(years) > 1:
        return years[-2], years[-1]
    return years[-1], years[-1]


def _choose(yearly: YearlyRows, panel: Panel, progress: Progress) -> tuple[Columns, int]:
    """The columns to follow besides the indicators, and how many were left out.

    They are those that vary within the finished years, up to `MAX_OTHER_COLUMNS` of the most
    relevant.
    """
    own = yearly.columns
    counted = np.flatnonzero(yearly.years <= yearly.finished)
    sample = counted[sample_positions(len(counted), _SCREENED_ROWS)]
    names = sorted(set(yearly.values) - set(own.names))
    scales: dict[str, AmountScale] = {}
    graded = set()
    for done, name in enumerate(names):
        progress(0.5 + 0.4 * done / len(names))
        values = yearly.values[name][sample]
        known = values[np.isfinite(values)]
        if len(known) and (known.min() < known.max() or len(known) < len(values)):
            scales[name] = AmountScale.fitted(known)
            if np.unique(np.quantile(known, (0, 1 / 3, 2 / 3, 1))).size > 2:
                graded.add(name)
    relevance = _relevance(yearly, sample, scales)
    kept = sorted(sorted(scales, key=lambda name: -relevance[name])[:MAX_OTHER_COLUMNS])
    flags = tuple(name for name in kept if _is_flag(yearly, name, counted, panel))
    amounts = tuple(name for name in kept if name not in flags)
    columns = replace(
        own, flags=flags, amounts=amounts, scales=tuple(map(scales.__getitem__, amounts))
    )
    by_size = sorted(
        (name for name in amounts if name in graded), key=lambda name: -relevance[name]
    )
    sizes = tuple(map(columns.names.index, by_size[:_MAX_SIZES]))
    return replace(columns, sizes=sizes), len(scales) - len(kept)


def _is_flag(yearly: YearlyRows, name: str, rows: Ints, panel: Panel) -> bool:
    """Whether a column holds only 0, 1 and blanks, and is not a grade."""
    values = yearly.values[name][rows]
    return name not in panel.grades and not ((values != 0) & (np.abs(values - 1) > 0)).any()


def _relevance(
    yearly: YearlyRows, rows: Ints, scales: Mapping[str, AmountScale]
) -> dict[str, float]:
    """Each column's strongest correlation with an indicator in the enterprise's next row."""
    rows = rows[rows + 1 < len(yearly.who)]
    after = rows + 1
    rows = rows[(yearly.who[after] == yearly.who[rows]) & (yearly.years[after] <= yearly.finished)]
    outcomes = np.array(
        [_unit_length(yearly.values[each.name][rows + 1]) for each in yearly.columns.indicators]
    )
    relevance = {}
    for name, scale in scales.items():
        values = _unit_length(scale.of(yearly.values[name][rows]))
        relevance[name] = float(np.abs(np.einsum("kn,n->k", outcomes, values)).max())
    return relevance


def _unit_length(values: Floats) -> Floats:
    """Centred and scaled so that the dot product of two is their correlation. A blank is 0."""
    known = np.isfinite(values)
    centred = np.where(known, values - (values[known].mean() if known.any() else 0), 0)
    length = np.sqrt(np.square(centred).sum())
    return centred / length if length else centred
