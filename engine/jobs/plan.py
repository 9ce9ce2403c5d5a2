"""The plan job: preview a draw, make it, and verify one."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from engine.jobs.derive import read_project
from engine.jobs.evidence import EvidenceSummary, evidence, summarise
from engine.jobs.rank import fitted_to, rank
from engine.planning.audit.replay import Change, ScheduleEntry, Verification, changes, entry, replay
from engine.planning.audit.replay_data import ReplayData
from engine.planning.drawing.draw import Flags, draw_plan, request, warnings
from engine.planning.drawing.lottery import fresh_seed
from engine.planning.drawing.outlook import Outlook, outlook
from engine.planning.drawing.pool import Pool, build_pool
from engine.planning.drawing.selection import select
from engine.planning.fieldwork import Fieldwork
from engine.planning.packing import unpack
from engine.planning.plan import Plan
from engine.planning.settings import DrawRequest
from engine.problems import Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.project.project import Project
from engine.supervision.assessment import Assessment
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class DrawPreview:
    """What drawing now would mean.

    obstacles: why a draw would be refused. Regions and recusals show theirs only in the draw.
    changes: since the plan in force for this period was drawn, if there is one.
    """

    terms: DrawRequest
    outlook: Outlook
    regions: tuple[str, ...]
    obstacles: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    changes: tuple[Change, ...]


def preview(
    assessment: Assessment,
    panel: Panel | None,
    fieldwork: Fieldwork,
    progress: Progress = unwatched,
) -> DrawPreview:
    pool, terms = request(assessment, panel, fieldwork)
    progress(0.3)
    obstacles: tuple[Problem, ...] = ()
    try:
        select(pool, terms, "preview")
    except Refusal as refusal:
        obstacles = refusal.problems
    progress(0.5)
    drawn = fieldwork.in_force.get(terms.period)
    return DrawPreview(
        terms,
        outlook(pool, terms, part(progress, 0.5, 1)),
        tuple(filter(None, pool.regions)),
        obstacles,
        tuple(warnings(assessment, fieldwork, pool, terms)),
        changes(drawn, assessment, fieldwork) if drawn else (),
    )


def plan(
    assessment: Assessment,
    panel: Panel | None,
    fieldwork: Fieldwork,
    seed: str | None = None,
    flags: Flags | None = None,
    files: Iterable[str] = (),
    progress: Progress = unwatched,
) -> Plan:
    """Without a seed, a fresh one is used. Either way it is recorded."""
    seed = (seed or "").strip() or fresh_seed()
    return draw_plan(assessment, panel, fieldwork, seed, flags, files, progress)


def with_plan(fieldwork: Fieldwork, drawn: Plan) -> Fieldwork:
    """Put a plan in force. The one that it supersedes stays on record, less its explanations."""
    earlier = (replace(p, dossiers=()) if p.period == drawn.period else p for p in fieldwork.plans)
    return replace(fieldwork, plans=(*earlier, drawn))


def last_year_evidence(
    drawn: Plan, panel: Panel, progress: Progress = unwatched
) -> EvidenceSummary | None:
    """The forward test of the last year alone, for as many visits as the plan has.

    None if the files have changed since the draw and no longer suit its rules.
    """
    rules = fitted_to(panel, drawn.record.rules)
    try:
        tested = evidence(panel, rules, part(progress, 0, 0.9), last=1)
    except Refusal:
        return None
    return summarise(tested, rules, max(1, len(drawn.visits)), part(progress, 0.9, 1))


def verify(drawn: Plan, progress: Progress = unwatched) -> Verification:
    schedule = {visit.id: entry(visit) for visit in drawn.visits}
    return replay(unpack(drawn.pool, Pool), drawn.record, drawn.amendments, schedule, progress)


def verify_workbook(
    receipt: ReplayData,
    schedule: Mapping[str, ScheduleEntry],
    project: Project,
    progress: Progress = unwatched,
) -> Verification:
    """Replay from the Pool that the project keeps, else from its files and the recorded rules."""
    record, terms = receipt.record, receipt.record.terms
    same = (p.pool for p in project.fieldwork.plans if p.record.fingerprint == record.fingerprint)
    if stored := next(same, None):
        pool = unpack(stored, Pool)
    else:
        panel = read_project(replace(project, rules=record.rules), part(progress, 0, 0.4))
        assessment = rank(panel, record.rules, part(progress, 0.4, 0.8))
        fieldwork = replace(project.fieldwork, settings=terms.settings)
        pool = build_pool(assessment, panel, fieldwork, terms.period)
    return replay(pool, record, receipt.amendments, schedule, part(progress, 0.8, 1))
