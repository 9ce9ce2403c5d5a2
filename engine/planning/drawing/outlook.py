"""What a draw can be expected to find, and how many visits to suggest."""

from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.planning.drawing.lottery import inclusion, odds_of
from engine.planning.drawing.pool import Pool, build_pool
from engine.planning.drawing.selection import (
    Eligibility,
    class_turns,
    eligibility_of,
    fixed_visits,
    least_visits,
    most_staffed,
    narrowest_first,
)
from engine.planning.fieldwork import Fieldwork
from engine.planning.period import Period
from engine.planning.settings import MOST_VISITS, DrawRequest
from engine.progress import Progress, unwatched
from engine.supervision.assessment import Assessment

_YEARLY_RATE = 0.10
_CURVE_POINTS = 24


@dataclass(frozen=True, eq=False)
class Outlook:
    """Expected findings, before any limit that inspectors set. NaN without a finding chance.

    planned, at_random: for the visits asked for.
    visits, curve: the same for a range of visits; `rate` x visits is the plain random draw.
    """

    planned: float
    at_random: float
    visits: Ints
    curve: Floats
    rate: float


def draw_chances(assessment: Assessment, visits: int) -> Floats:
    """(n,) each enterprise's chance of being drawn under the default settings."""
    pool, terms = _by_default(assessment, visits)
    return _chances(pool, terms, eligibility_of(pool, terms))


def outlook(pool: Pool, terms: DrawRequest, progress: Progress = unwatched) -> Outlook:
    eligible = eligibility_of(pool, terms)
    most = len(eligible.required) + int(eligible.open.sum())
    rate = random_rate(pool)

    def expected(visits: int) -> float:
        progress(visits / max(1, reach))
        return float(_chances(pool, replace(terms, visits=visits), eligible) @ pool.finding_chance)

    asked = min(terms.visits, most)
    least = min(sum(fixed_visits(pool, terms, eligible)), most)
    reach = min(most, max(3 * asked, 2 * least))
    visits = np.unique(np.linspace(least, reach, _CURVE_POINTS).round().astype(int))
    curve = np.array([expected(each) for each in visits.tolist()])
    return Outlook(expected(asked), rate * asked, visits, curve, rate)


def random_rate(pool: Pool) -> float:
    """The finding rate to expect of a plain random draw."""
    working = pool.finding_chance[~pool.shut]
    return float(working.mean()) if len(working) else np.nan


def suggested_visits(pool: Pool, terms: DrawRequest) -> int:
    """About a tenth of the register a year, within capacity, with room for what is required."""
    eligible = eligibility_of(pool, terms)
    visits = _YEARLY_RATE * len(pool.ids) * len(terms.period.months) / 12
    visits = max(1, round(float(f"{visits:.2g}")))
    visits = max(visits, least_visits(terms, sum(fixed_visits(pool, terms, eligible))))
    visits = min(visits, len(eligible.required) + int(eligible.open.sum()), MOST_VISITS)
    if terms.inspectors:
        visits = most_staffed(pool, replace(terms, visits=visits)) or visits
    return max(1, visits)


def _by_default(assessment: Assessment, visits: int) -> tuple[Pool, DrawRequest]:
    fieldwork, period = Fieldwork(), Period(assessment.forecast.year)
    pool = build_pool(assessment, None, fieldwork, period)
    return pool, DrawRequest(min(visits, len(pool.ids)), period, fieldwork.settings)


def _chances(pool: Pool, terms: DrawRequest, eligible: Eligibility) -> Floats:
    """Each enterprise's chance of being drawn, worked out by following the steps of `select`."""
    settings = terms.settings
    chances = np.zeros(len(pool.ids))
    chances[list(eligible.required)] = 1
    free, open_ = max(0, terms.visits - len(eligible.required)), max(1, int(eligible.open.sum()))
    chances[eligible.open] = min(settings.random_visits(terms.visits), free, open_) / open_
    odds = odds_of(pool.chances, settings.steepness)

    def take(members: Bools, wanted: float) -> float:
        rows = np.flatnonzero(members & eligible.by_risk)
        undrawn = 1 - chances[rows]
        wanted = min(max(wanted, 0), undrawn.sum())
        if settings.top_of_list:
            order = np.argsort(pool.ranks[rows])
            before = undrawn[order].cumsum() - undrawn[order]
            chances[rows[order]] += np.clip(wanted - before, 0, undrawn[order])
        elif wanted:
            chances[rows] += undrawn * inclusion(odds[rows], undrawn, wanted)
        return wanted

    for members, wanted in narrowest_first(pool, terms):
        take(members, min(wanted - chances[members].sum(), terms.visits - chances.sum()))
    left = max(0.0, terms.visits - chances.sum())
    if settings.top_of_list:
        left -= take(eligible.by_risk, left)
    else:
        turns, left = class_turns(round(left), settings.class_shares), 0
        for level, target in turns:
            left += target
            if left > 1e-9:
                left -= take(pool.levels == level, left)
    undrawn = np.where(eligible.open, 1 - chances, 0)
    return chances + undrawn * min(1, left / max(undrawn.sum(), 1e-9))
