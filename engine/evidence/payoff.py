"""What the default draw would have found in past years, and whom it would have visited."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Floats
from engine.evidence.forward import Evidence, PastForecast, has_enough
from engine.evidence.verdict import judged_past
from engine.planning.drawing.outlook import draw_chances
from engine.planning.summary import FindingRate
from engine.progress import Progress, unwatched
from engine.supervision.assessment import Assessment, assess
from engine.supervision.rules import Rules

GROUPINGS = ("region", "industry", "size")
_CURVE_POINTS = 9
_LEAST_FOR_RATE = 10
_MOSTLY_KNOWN = 0.9


@dataclass(frozen=True, eq=False)
class Payoff:
    """How many visits would have found a problem in a year, averaged over `years`.

    An enterprise whose outcome is unknown is assumed to do like the others that are drawn.

    planned, low, high: the number under the default plan, and its 95% interval.
    at_random: the number if sites were drawn at random.
    top: the number if the top of the ranking were visited, or NaN if too few of those are known.
    known_share: the share of the register whose outcome is known.
    curve: the columns `visits`, `planned`, `at_random` and `top`, for a range of visits.
    burden: for each `grouping` and `group`, its `enterprises`, the share `selected`, the `hit_rate`
        of those selected and the `finding_rate` of all. A rate is NaN on too few outcomes.
    """

    years: tuple[int, ...]
    visits: int
    planned: float
    low: float
    high: float
    at_random: float
    top: float
    known_share: float
    curve: pd.DataFrame
    burden: pd.DataFrame

    @property
    def only_visited(self) -> bool:
        """Whether so many outcomes are unknown that probably only visited sites have one."""
        return self.known_share < _MOSTLY_KNOWN


def payoff(
    evidence: Evidence, rules: Rules, visits: int, progress: Progress = unwatched
) -> Payoff | None:
    """Replay the default draw on past forecasts. None if no past year has known incidents."""
    past = _enough(judged_past(evidence))
    if not past:
        return None
    assessments = [assess(each.forecast, rules) for each in past]
    found = np.concatenate([each.found for each in past]).astype(float)
    known = ~np.isnan(found)
    ranks = np.concatenate([each.ranks for each in assessments])
    register = min(len(each.found) for each in past)
    visits = min(visits, register)
    reach = min(register, 3 * visits)
    points = sorted(
        {visits, *np.linspace(0, reach, _CURVE_POINTS + 1).round().astype(int).tolist()} - {0}
    )
    rows: list[tuple[float, ...]] = [(0, 0, 0, 0)]
    drawn: Floats = np.zeros(len(found))
    for done, count in enumerate(points):
        progress(done / len(points))
        chances = _draw_chances(assessments, count)
        drawn = chances if count == visits else drawn
        top = found[known & (ranks <= count)]
        is_reliable = len(top) >= min(_LEAST_FOR_RATE, count * len(past))
        rates = _rate(chances, found), found[known].mean(), top.mean() if is_reliable else np.nan
        rows.append((count, *(count * each for each in rates)))
    curve = pd.DataFrame(rows, columns=["visits", "planned", "at_random", "top"])
    _, planned, at_random, top_found = rows[1 + points.index(visits)]
    low, high = _interval(drawn, found, visits)
    return Payoff(
        years=tuple(each.year for each in past),
        visits=visits,
        planned=planned,
        low=min(planned, visits * low),
        high=max(planned, visits * high),
        at_random=float(at_random),
        top=float(top_found),
        known_share=float(known.mean()),
        curve=curve,
        burden=_burden(past, drawn, found),
    )


def _enough(past: Sequence[PastForecast]) -> Sequence[PastForecast]:
    """The last year, and as many years before it as `has_enough` needs."""
    spans = (past[first:] for first in reversed(range(len(past))))
    return next(filter(has_enough, spans), past)


def _draw_chances(assessments: Sequence[Assessment], visits: int) -> Floats:
    return np.concatenate([draw_chances(each, visits) for each in assessments])


def _rate(chances: Floats, found: Floats) -> float:
    """The finding rate of a draw, among the known outcomes."""
    known = ~np.isnan(found)
    weight = chances[known].sum()
    return float((chances[known] * found[known]).sum() / weight) if weight else np.nan


def _interval(chances: Floats, found: Floats, visits: int) -> tuple[float, float]:
    """The 95% interval of `_rate`, allowing for the luck of the draw and for unknown outcomes."""
    rate, weights = _rate(chances, found), chances[~np.isnan(found)]
    if np.isnan(rate):
        return 0.0, 1.0
    draw_variance = (chances * (1 - chances)).sum() / chances.sum() / visits
    unknown = 1 - weights.sum() / chances.sum()
    variance = draw_variance + unknown * np.square(weights).sum() / weights.sum() ** 2
    if variance < 1e-9:
        return rate, rate
    effective_size = max(1, round(1 / variance))
    return FindingRate(round(rate * effective_size), effective_size).interval


def _burden(past: Sequence[PastForecast], chances: Floats, found: Floats) -> pd.DataFrame:
    """The table `Payoff.burden`, from each enterprise's chance of being drawn."""
    known = ~np.isnan(found)
    parts = pd.DataFrame(
        {
            "enterprises": 1,
            "drawn": chances,
            "known": known,
            "found": np.nan_to_num(found),
            "drawn_known": chances * known,
            "drawn_found": chances * np.nan_to_num(found),
        }
    )
    tables = []
    for grouping in GROUPINGS:
        if grouping == "size":
            keys = np.array(["", "1", "2", "3"])[np.concatenate([each.sizes for each in past])]
        else:
            keys = np.concatenate([each.forecast.enterprises[grouping] for each in past])
        sums = parts.groupby(keys).sum()
        if grouping != "size":
            sums = sums.sort_values("enterprises", ascending=False, kind="stable")
        is_reliable = sums["known"] >= _LEAST_FOR_RATE
        table = {
            "grouping": grouping,
            "group": sums.index,
            "enterprises": np.ceil(sums["enterprises"] / len(past)),
            "selected": sums["drawn"] / sums["enterprises"],
            "hit_rate": (sums["drawn_found"] / sums["drawn_known"]).where(is_reliable),
            "finding_rate": (sums["found"] / sums["known"]).where(is_reliable),
        }
        tables.append(pd.DataFrame(table))
    return pd.concat(tables, ignore_index=True)
