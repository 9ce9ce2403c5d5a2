"""Adding or removing an enterprise by hand, which leaves the rest of a drawn plan as it is."""

from collections import Counter
from dataclasses import replace

import numpy as np

from engine.planning.drawing.draw import DrawnVisit, Flags, register_of, visits_of
from engine.planning.drawing.lottery import uniforms
from engine.planning.drawing.pool import Pool, build_pool, serves
from engine.planning.drawing.rule_checks import check_rules
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Amendment, Basis, Plan, in_schedule_order
from engine.planning.problems import PlanningProblem
from engine.planning.settings import Action, HandEdit
from engine.problems import Refusal
from engine.supervision.assessment import Assessment
from engine.supervision.dossier import Dossier
from engine.tables.panel import Panel


def with_edit(
    fieldwork: Fieldwork,
    edit: HandEdit,
    assessment: Assessment,
    panel: Panel | None,
    flags: Flags | None = None,
) -> Fieldwork:
    """Record the edit for any later draw of its period, and amend the plan in force, if any."""
    plan = fieldwork.in_force.get(edit.period)
    planned = plan.by_id.get(edit.id) if plan else None
    row = assessment.row_of(edit.id)
    recorded = replace(fieldwork, edits=(*fieldwork.edits, edit))

    if edit.action is Action.REMOVE and plan and planned:
        if (plan.code, edit.id) in fieldwork.standing_reports:
            raise Refusal.of(PlanningProblem.ALREADY_VISITED, id=edit.id)
        return _amended(recorded, plan, Amendment(edit, planned))
    if row is None:
        raise Refusal.of(PlanningProblem.NOT_REGISTERED, id=edit.id)
    if edit.action is Action.REMOVE:
        return recorded

    pool = build_pool(assessment, panel, fieldwork, edit.period)
    if planned:
        raise Refusal.of(PlanningProblem.ALREADY_PLANNED, id=edit.id)
    if pool.shut[row]:
        raise Refusal.of(PlanningProblem.ADDED_SHUT, id=edit.id)
    if edit.action is Action.ADD and pool.routine[row] >= fieldwork.settings.cap:
        raise Refusal.of(PlanningProblem.ADDED_OVER_CAP, id=edit.id, cap=fieldwork.settings.cap)
    if not plan:
        return recorded

    basis = Basis.COMPLAINT if edit.action is Action.COMPLAINT else Basis.HAND
    # The plan's own visits must not be counted again as booked.
    reports = tuple(report for report in fieldwork.reports if report.plan != plan.code)
    others = build_pool(assessment, panel, replace(fieldwork, reports=reports), edit.period)
    drawn = DrawnVisit(edit.id, basis, _month(plan, edit), _team(plan, others, row))
    rows = np.array([row])
    (visit,) = visits_of(register_of(assessment, panel), rows, [drawn], flags or {})
    explained = replace(plan, dossiers=(*plan.dossiers, Dossier.of(assessment, rows).packed()))
    return _amended(recorded, explained, Amendment(edit, visit))


def _amended(fieldwork: Fieldwork, plan: Plan, amendment: Amendment) -> Fieldwork:
    visits = [visit for visit in plan.visits if visit.id != amendment.visit.id]
    if amendment.edit.action is not Action.REMOVE:
        visits = sorted([*visits, amendment.visit], key=in_schedule_order)
    amendments = (*plan.amendments, amendment)
    checks = check_rules(Pool.unpacked(plan.pool), plan.record.terms, visits, amendments)
    plan = replace(plan, visits=tuple(visits), checks=checks, amendments=amendments)
    plans = tuple(plan if each.uid == plan.uid else each for each in fieldwork.plans)
    return replace(fieldwork, plans=plans)


def _month(plan: Plan, edit: HandEdit) -> int:
    """The month for an added visit: the least busy one ahead or, after a complaint, the next."""
    period = plan.period
    ahead = [m for m in period.months if f"{period.year}-{m:02}" >= edit.time[:7]]
    months = ahead or list(period.months)
    visits = Counter(visit.month for visit in plan.visits)
    return months[0] if edit.action is Action.COMPLAINT else min(months, key=visits.__getitem__)


def _team(plan: Plan, pool: Pool, row: int) -> tuple[str, ...]:
    """The team for an added visit, drawn at random among the least busy inspectors who may go."""
    terms, region = plan.record.terms, pool.regions[pool.region_of[row]]
    loads = Counter(name for visit in plan.visits for name in visit.team)
    recusals = pool.recusals(terms.inspectors)
    luck = uniforms(plan.record.seed, f"added {pool.ids[row]}", len(terms.inspectors))
    able = sorted(
        (loads[each.name] + turn, each.name)
        for each, turn in zip(terms.inspectors, luck.tolist(), strict=True)
        if serves(each, region)
        and not any(row in recusals[text] for text in each.recused)
        and ((room := pool.room(each, terms.period)) is None or loads[each.name] < room)
    )
    size = terms.settings.team_size
    if terms.inspectors and len(able) < size:
        raise Refusal.of(PlanningProblem.NO_TEAM, id=pool.ids[row], size=size)
    return tuple(sorted(name for _turn, name in able[:size]))
