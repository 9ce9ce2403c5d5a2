"""The Pool: every fact about the enterprises and about earlier visits that a draw may use."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import msgspec
import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints, Texts, positions_in
from engine.formats import schema
from engine.formats.packing import convert, fingerprint, pack, unpack, with_plain_numbers
from engine.indicators import Indicator, Veto, built_in
from engine.planning.fieldwork import Fieldwork
from engine.planning.period import Period, month_number
from engine.planning.plan import Visit
from engine.planning.public_lists import key_polluters, positive_list
from engine.planning.results.reports import agreed, follow_ups, shut_down
from engine.planning.settings import Inspector, Quota
from engine.supervision.assessment import CLASSES, Assessment
from engine.tables.cells.vocabulary import compact_key
from engine.tables.panel import Panel

# Coarse enough that the last digits of a fit, which differ between processors, rarely show.
CHANCE_UNITS = 1000
NEVER = -(10**6)


@dataclass(frozen=True, eq=False)
class Pool:
    """Rows follow the register, sorted by id.

    region_of: a position in `regions`, which are sorted.
    chances: the finding chance in `CHANCE_UNITS`, or all -1 if there is none.
    ranks: empty unless the top of the list is wanted.
    routine: routine visits already planned or made in the period's year.
    last_visit: a month number, or `NEVER`.
    booked: each inspector's visits under other plans: in the year, and within the period.
    """

    ids: Texts
    regions: tuple[str, ...]
    region_of: Ints
    levels: Ints
    chances: Ints
    ranks: Ints
    key: Bools
    positive: Bools
    shut: Bools
    follow_up: Bools
    routine: Ints
    last_visit: Ints
    booked: Mapping[str, tuple[int, int]]

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint(convert(self, schema.Pool))

    def packed(self) -> bytes:
        return pack(convert(self, schema.Pool))

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        return convert(convert(unpack(data), schema.Pool), cls)

    @cached_property
    def finding_chance(self) -> Floats:
        return np.where(self.chances < 0, np.nan, self.chances / CHANCE_UNITS)

    def rows_of(self, ids: Iterable[str]) -> Ints:
        """-1 for an id that is not in the register."""
        return _rows_of(self.ids, ids)

    def members(self, quota: Quota) -> Bools:
        """The group of a quota, less the sites that are shut down."""
        members = ~self.shut
        if quota.letter:
            members &= self.levels == CLASSES.index(quota.letter)
        if quota.region:
            named = np.array(
                [region_key(each) == region_key(quota.region) for each in self.regions]
            )
            members &= named[self.region_of]
        return members & self.key if quota.key_polluters else members

    def room(self, inspector: Inspector, period: Period) -> int | None:
        """The visits that an inspector can still make in the period, or None for no limit."""
        if inspector.capacity is None:
            return None
        in_year, in_period = self.booked.get(inspector.name, (0, 0))
        share = inspector.capacity * len(period.months) // 12
        return max(0, min(share - in_period, inspector.capacity - in_year))

    def recusals(self, inspectors: Iterable[Inspector]) -> Mapping[str, tuple[int, ...]]:
        """The rows that each recusal names. It holds even if the id lost its zeros or its case."""
        texts = sorted({text for each in inspectors for text in each.recused})
        exact = dict(zip(texts, self.rows_of(texts).tolist(), strict=True))
        return {
            text: (row,) if row >= 0 else tuple(self._by_bare_id.get(bare_id(text), ()))
            for text, row in exact.items()
        }

    @cached_property
    def _by_bare_id(self) -> Mapping[str, list[int]]:
        rows: dict[str, list[int]] = {}
        for row, id_ in enumerate(self.ids):
            rows.setdefault(bare_id(id_), []).append(row)
        return rows


@lru_cache(maxsize=8192)
def region_key(region: str) -> str:
    """A region's name in the form in which two names are compared."""
    return compact_key(region).replace("臺", "台")


def serves(inspector: Inspector, region: str) -> bool:
    """Whether an inspector works in a region. Anybody may visit one that is unknown."""
    return not (inspector.regions and region) or region_key(region) in map(
        region_key, inspector.regions
    )


def ranking_fingerprint(assessment: Assessment) -> str:
    """A hash that differs whenever the ranking could give another draw, or other reasons."""
    names = [assessment.enterprises[column].tolist() for column in ("id", "name", "region")]
    indicators = list(map(_as_fingerprinted, assessment.indicators))
    rules = indicators, assessment.forecast.method, assessment.forecast.year
    facts = assessment.levels.astype(np.int8), _chances(assessment), assessment.recent
    return fingerprint([names, rules, facts])


def _as_fingerprinted(indicator: Indicator) -> object:
    """Saved plans carry fingerprints in which an untouched built-in indicator has no empty veto."""
    plain = msgspec.to_builtins(convert(with_plain_numbers(indicator), schema.Indicator))
    if indicator.veto is Veto.NONE and indicator in built_in():
        del plain["veto"]
    return plain


def build_pool(
    assessment: Assessment, panel: Panel | None, fieldwork: Fieldwork, period: Period
) -> Pool:
    """The Pool for a new draw, which will supersede any plan for the same period."""
    settings, forecast = fieldwork.settings, assessment.forecast
    ids = assessment.enterprises["id"].to_numpy(dtype=object)
    region_of, regions = pd.factorize(assessment.enterprises["region"], sort=True)

    last_visit = np.full(len(ids), NEVER, dtype=np.int32)
    if settings.records_are_visits and assessment.incidents.any():
        year = forecast.last_year[:, assessment.incidents].max(axis=1).astype(np.int32)
        last_visit[year > 0] = 12 * year[year > 0] + 11
    routine = np.zeros(len(ids), dtype=np.int16)
    in_year, in_period = Counter[str](), Counter[str]()
    others = list(_other_visits(fieldwork, period))
    rows = _rows_of(ids, (visit.id for visit, _month, _entered in others))
    for row, (visit, month, entered) in zip(rows.tolist(), others, strict=True):
        this_year = month // 12 == period.year
        in_year.update(visit.team if this_year else ())
        in_period.update(visit.team if period.start <= month <= period.end else ())
        if row >= 0:
            routine[row] += this_year and visit.basis.routine
            last_visit[row] = max(last_visit[row], month if entered else NEVER)

    return Pool(
        ids=ids,
        regions=tuple(regions),
        region_of=region_of.astype(np.int32),
        levels=assessment.levels.astype(np.int8),
        chances=_chances(assessment),
        ranks=assessment.ranks[: None if settings.top_of_list else 0].astype(np.int32),
        key=key_polluters(assessment),
        positive=positive_list(assessment, panel),
        shut=_marked(ids, shut_down(fieldwork)),
        follow_up=_marked(ids, follow_ups(fieldwork, period)),
        routine=routine,
        last_visit=last_visit,
        booked={name: (in_year[name], in_period[name]) for name in sorted(in_year)},
    )


def _other_visits(fieldwork: Fieldwork, period: Period) -> Iterator[tuple[Visit, int, bool]]:
    """The visits of the other plans in force, and those already made under any plan.

    Each comes with its month number, and with False if the inspectors did not get in.
    """
    standing = {plan.code for plan in fieldwork.in_force.values() if plan.period != period}
    for code, plan in fieldwork.by_code.items():
        for visit in plan.visits:
            reports = fieldwork.standing_reports.get((code, visit.id))
            if reports or code in standing:
                report = agreed(reports) if reports else None
                day = report.day if report else None
                when = (day.year, day.month) if day else (plan.period.year, visit.month)
                yield visit, month_number(*when), not report or report.outcome.inspected


def _chances(assessment: Assessment) -> Ints:
    units = np.rint(assessment.forecast.finding_chance.astype(float) * CHANCE_UNITS)
    chances: Ints = np.nan_to_num(units, nan=-1).astype(np.int16)
    return chances


def _rows_of(ids: Texts, wanted: Iterable[str]) -> Ints:
    return positions_in(ids, np.array(list(wanted), dtype=object))


def _marked(ids: Texts, wanted: Iterable[str]) -> Bools:
    marked = np.zeros(len(ids), dtype=bool)
    rows = _rows_of(ids, wanted)
    marked[rows[rows >= 0]] = True
    return marked


_EXCHANGE = re.compile(r"\.[A-Z]{2}$")


def bare_id(id_: str) -> str:
    """An id without leading zeros or an exchange suffix, which Excel drops and vendors add."""
    return _EXCHANGE.sub("", id_.strip().upper()).lstrip("0")
