"""The plan job: preview a draw, make it, and verify one."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.jobs.evidence import EvidenceSummary, evidence, summarise
from engine.jobs.rank import fitted_to
from engine.jobs.risks import risk_flags, risks
from engine.planning.audit.replay import Change, Verification, changes, entry, is_kept, replay
from engine.planning.drawing.draw import Flags, draw_plan, request, warnings
from engine.planning.drawing.lottery import fresh_seed
from engine.planning.drawing.outlook import Outlook, outlook
from engine.planning.drawing.pool import Pool
from engine.planning.drawing.selection import select
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Plan
from engine.planning.settings import DrawRequest
from engine.problems import Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.supervision.assessment import Assessment
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class DrawPreview:
    """What drawing now would mean.

    obstacles: why a draw would be refused. Regions and recusals show theirs only in the draw.
    in_force: the plan that a draw would supersede, if any.
    changes: since that plan was drawn.
    may_export: that plan is still current, or has been kept in force.
    """

    terms: DrawRequest
    outlook: Outlook
    regions: tuple[str, ...]
    obstacles: tuple[Problem, ...]
    warnings: tuple[Problem, ...]
    in_force: Plan | None
    changes: tuple[Change, ...]
    may_export: bool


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
    changed = changes(drawn, assessment, fieldwork) if drawn else ()
    return DrawPreview(
        terms,
        outlook(pool, terms, part(progress, 0.5, 1)),
        tuple(filter(None, pool.regions)),
        obstacles,
        tuple(warnings(assessment, fieldwork, pool, terms)),
        drawn,
        changed,
        drawn is not None and (not changed or is_kept(drawn, fieldwork)),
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
    """Draw the visits. Without a seed, a fresh one is used. Either way it is recorded.

    flags: each enterprise's high greenwashing and ESG risks. By default they are worked out from
        the Panel, as the window and the `plan` command do.
    """
    if flags is None and panel is not None:
        flags = risk_flags(risks(panel, assessment.rules, assessment.forecast))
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
    return replay(Pool.unpacked(drawn.pool), drawn.record, drawn.amendments, schedule, progress)
