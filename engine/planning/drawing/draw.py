"""Drawing a Plan from a ranking, and replaying the draw."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from importlib.metadata import PackageNotFoundError, version

import numpy as np
import pandas as pd

from engine.arrays import Ints, Texts
from engine.forecasting.methods import Method
from engine.forecasting.problems import ForecastNote
from engine.formats import schema
from engine.formats.packing import convert, fingerprint
from engine.indicators import Kind
from engine.planning.drawing.outlook import random_rate, suggested_visits
from engine.planning.drawing.pool import Pool, build_pool, ranking_fingerprint, region_key
from engine.planning.drawing.rule_checks import check_rules
from engine.planning.drawing.schedule import slots, teams
from engine.planning.drawing.selection import listed, select
from engine.planning.drawing.staffing import Staffing
from engine.planning.fieldwork import Fieldwork
from engine.planning.period import Period
from engine.planning.plan import SIZES, Basis, DrawRecord, Plan, Visit, in_schedule_order
from engine.planning.problems import PlanningProblem
from engine.planning.results.reports import conflicts
from engine.planning.settings import Action, DrawRequest, Inspector
from engine.problems import Problem
from engine.progress import Progress, part, unwatched
from engine.supervision.assessment import Assessment
from engine.supervision.dossier import Dossier
from engine.tables.lookup import size_column, size_thirds
from engine.tables.panel import Panel

type Flags = Mapping[str, tuple[str, ...]]
"""Codes of further risks, by enterprise id."""

_NOTHING_LEARNT = (ForecastNote.ONE_YEAR, ForecastNote.ONLY_UNFINISHED)


@dataclass(frozen=True)
class DrawnVisit:
    """What the draw decides about a visit: who is visited, why, when and by whom."""

    id: str
    basis: Basis
    month: int
    team: tuple[str, ...]


def period_of(assessment: Assessment, fieldwork: Fieldwork) -> Period:
    return fieldwork.settings.period or Period(assessment.forecast.year)


def request(
    assessment: Assessment, panel: Panel | None, fieldwork: Fieldwork
) -> tuple[Pool, DrawRequest]:
    """The Pool and the request that a draw made now would use."""
    settings, period = fieldwork.settings, period_of(assessment, fieldwork)
    pool = build_pool(assessment, panel, fieldwork, period)
    edits = tuple(edit for edit in fieldwork.edits if edit.period == period)
    # Two ways of asking for the same draw give the same terms, and so the same plan code.
    rules = replace(settings, visits=None, period=None)
    terms = DrawRequest(settings.visits or 1, period, rules, in_order(fieldwork.inspectors), edits)
    return pool, replace(terms, visits=settings.visits or suggested_visits(pool, terms))


def in_order(inspectors: Iterable[Inspector]) -> tuple[Inspector, ...]:
    tidy = (
        replace(each, regions=tuple(sorted(each.regions)), recused=tuple(sorted(each.recused)))
        for each in inspectors
    )
    return tuple(sorted(tidy, key=lambda each: each.name))


def run_draw(
    pool: Pool, terms: DrawRequest, seed: str, progress: Progress = unwatched
) -> tuple[list[DrawnVisit], list[Problem]]:
    """The visits, sorted by id, and notes. The same pool, request and seed give the same ones."""
    names = [each.name for each in terms.inspectors]
    seating = Staffing(pool, terms, seed)
    seated = 0

    def admit(row: int) -> bool:
        nonlocal seated
        if not seated % 16:
            progress(0.6 * seated / terms.visits)
        admitted = not names or seating.admit(row)
        seated += admitted
        return admitted

    bases, notes = select(pool, terms, seed, admit)
    seating.even_out(part(progress, 0.6, 0.7))
    placed = slots(pool, terms, seed, bases)
    dealt: dict[int, tuple[int, ...]] = {}
    for group in seating.groups.values():
        progress(0.7 + 0.3 * len(dealt) / terms.visits)
        dealt |= teams(group, terms.settings.team_size, seed, placed) if group.rows else {}
    drawn = [
        DrawnVisit(
            pool.ids[row], basis, placed[row][0], tuple(names[i] for i in dealt.get(row, ()))
        )
        for row, basis in sorted(bases.items())
    ]
    return drawn, notes


def digest(drawn: list[DrawnVisit]) -> str:
    return fingerprint(convert(drawn, list[schema.DrawnVisit]))


def draw_plan(
    assessment: Assessment,
    panel: Panel | None,
    fieldwork: Fieldwork,
    seed: str,
    flags: Flags | None = None,
    files: Iterable[str] = (),
    progress: Progress = unwatched,
) -> Plan:
    pool, terms = request(assessment, panel, fieldwork)
    drawn, notes = run_draw(pool, terms, seed, part(progress, 0.1, 0.7))
    rows = pool.rows_of(each.id for each in drawn)
    register = register_of(assessment, panel)
    visits = sorted(visits_of(register, rows, drawn, flags or {}), key=in_schedule_order)
    progress(0.8)
    checks = check_rules(pool, terms, visits)
    progress(0.9)
    origin = assessment.rules, tuple(sorted(files)), _version(), now()
    record = DrawRecord(seed, pool.fingerprint, digest(drawn), terms, *origin)
    mark = fingerprint([seed, record.fingerprint, record.digest])
    rate = random_rate(pool)
    return Plan(
        code=f"P{terms.period}-{mark[:6].upper()}",
        number=len(fieldwork.plans) + 1,
        record=record,
        visits=tuple(visits),
        checks=checks,
        incidents=tuple(i.name for i in assessment.indicators if i.kind is Kind.INCIDENT),
        register={
            column: dict(sorted(register[column].value_counts().to_dict().items()))  # type: ignore[arg-type]
            for column in ("letter", "region", "industry", "size")
        },
        mean_chance=None if np.isnan(rate) else rate,
        ranking=ranking_fingerprint(assessment),
        pool=pool.packed(),
        dossiers=(Dossier.of(assessment, rows).packed(),),
        notes=(*warnings(assessment, fieldwork, pool, terms), *notes),
    )


def register_of(assessment: Assessment, panel: Panel | None) -> pd.DataFrame:
    """A row per enterprise with the fields of a Visit that come from the ranking."""
    return assessment.enterprises[["id", "name", "industry", "region"]].assign(
        size=_sizes(assessment.enterprises["id"], panel),
        letter=assessment.classes,
        chance=assessment.forecast.finding_chance.astype(float).round(6),
    )


def visits_of(
    register: pd.DataFrame, rows: Ints, drawn: Iterable[DrawnVisit], flags: Flags
) -> Iterator[Visit]:
    columns = [register[name].iloc[rows].tolist() for name in register]
    for each, id_, name, industry, region, size, letter, chance in zip(
        drawn, *columns, strict=True
    ):
        known = chance if chance == chance else None
        yield Visit(
            *(id_, name, industry, region, size, letter, known),
            *(each.basis, each.month, each.team, tuple(flags.get(id_, ()))),
        )


def warnings(
    assessment: Assessment, fieldwork: Fieldwork, pool: Pool, terms: DrawRequest
) -> Iterator[Problem]:
    """What the user should know about a request that can be met."""
    year, period = assessment.forecast.year, terms.period
    if period.year > year:
        yield Problem.of(PlanningProblem.BEYOND_FORECAST, period=str(period), year=year)
    elif period.year < year:
        yield Problem.of(PlanningProblem.BEFORE_FORECAST, period=str(period), year=year)
    if pool.chances.min() < 0:
        yield Problem.of(PlanningProblem.NO_CHANCES)
    elif assessment.forecast.method is not Method.COMBINED or any(
        note.kind in _NOTHING_LEARNT for note in assessment.forecast.notes
    ):
        yield Problem.of(PlanningProblem.UNTESTED_CHANCES)
    named = {region for each in terms.inspectors for region in each.regions}
    named |= {quota.region for quota in terms.settings.quotas if quota.region}
    known = set(map(region_key, pool.regions))
    if named and not any(known):
        yield Problem.of(PlanningProblem.NO_REGIONS)
    elif strange := sorted(region for region in named if region_key(region) not in known):
        yield Problem.of(PlanningProblem.UNKNOWN_REGIONS, regions=listed(strange))
    if strange := [text for text, rows in pool.recusals(terms.inspectors).items() if not rows]:
        yield Problem.of(PlanningProblem.UNKNOWN_RECUSALS, ids=listed(strange))
    wishes = {edit.id: edit.action for edit in terms.edits}
    for (id_, wish), row in zip(wishes.items(), pool.rows_of(wishes).tolist(), strict=True):
        capped = wish is Action.ADD and pool.routine[row] >= terms.settings.cap
        if wish is not Action.REMOVE and (row < 0 or pool.shut[row] or capped):
            yield Problem.of(PlanningProblem.EDIT_LAPSED, id=id_)
    if disputed := len(conflicts(fieldwork)):
        yield Problem.of(PlanningProblem.OPEN_CONFLICTS, count=disputed)


def now() -> str:
    return datetime.now().astimezone().isoformat(sep=" ", timespec="seconds")


def _sizes(ids: "pd.Series[str]", panel: Panel | None) -> Texts:
    found = size_thirds(panel, size_column(panel), ids) if panel else np.zeros(len(ids), np.int8)
    sizes: Texts = np.array(["", *SIZES], dtype=object)[found]
    return sizes


def _version() -> str:
    try:
        return version("precise-supervision")
    except PackageNotFoundError:
        return ""
