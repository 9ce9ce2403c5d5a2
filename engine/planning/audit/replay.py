"""Whether a plan is the one that its record draws, and whether its inputs have since changed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from engine.planning.drawing.draw import digest, in_order, run_draw
from engine.planning.drawing.pool import Pool, ranking_fingerprint
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Amendment, DrawRecord, Plan, Visit
from engine.planning.settings import Action
from engine.progress import Progress, unwatched
from engine.supervision.assessment import Assessment

type ScheduleEntry = tuple[str, int, tuple[str, ...]]
"""What a schedule says of a visit: its `selected_by`, its month and its team."""


@dataclass(frozen=True)
class Verification:
    """What replaying a draw showed.

    same_inputs: the Pool has the recorded fingerprint. If not, nothing was replayed.
    same_draw: the replay gave the visits that were recorded at the draw.
    differing: the ids whose schedule entry is not what the draw and its amendments give.
    """

    visits: int
    same_inputs: bool
    same_draw: bool = False
    differing: tuple[str, ...] = ()

    @property
    def holds(self) -> bool:
        return self.same_inputs and self.same_draw and not self.differing


class Change(StrEnum):
    RANKING = "ranking"
    SETTINGS = "settings"
    INSPECTORS = "inspectors"


def entry(visit: Visit) -> ScheduleEntry:
    return visit.basis.selected_by, visit.month, visit.team


def replay(
    pool: Pool,
    record: DrawRecord,
    amendments: Sequence[Amendment],
    schedule: Mapping[str, ScheduleEntry],
    progress: Progress = unwatched,
) -> Verification:
    if pool.fingerprint != record.fingerprint:
        return Verification(len(schedule), same_inputs=False)
    drawn, _notes = run_draw(pool, record.terms, record.seed, progress)
    right: dict[str, ScheduleEntry] = {d.id: (d.basis.selected_by, d.month, d.team) for d in drawn}
    for each in amendments:
        if each.edit.action is Action.REMOVE:
            right.pop(each.visit.id, None)
        else:
            right[each.visit.id] = entry(each.visit)
    differing = sorted(id_ for id_ in {*right, *schedule} if right.get(id_) != schedule.get(id_))
    return Verification(len(schedule), True, digest(drawn) == record.digest, tuple(differing))


def changes(plan: Plan, assessment: Assessment, fieldwork: Fieldwork) -> tuple[Change, ...]:
    """What is no longer as it was when the plan was drawn."""
    terms, settings = plan.record.terms, fieldwork.settings
    changed = {
        Change.RANKING: ranking_fingerprint(assessment) != plan.ranking,
        Change.SETTINGS: settings.visits not in (None, terms.visits)
        or replace(settings, visits=None, period=None, legal_basis=terms.settings.legal_basis)
        != terms.settings,
        Change.INSPECTORS: in_order(fieldwork.inspectors) != terms.inspectors,
    }
    return tuple(change for change, happened in changed.items() if happened)


def is_kept(plan: Plan, fieldwork: Fieldwork) -> bool:
    """Whether a plan stays in force when its inputs change: the user kept it, or it has results."""
    return plan.code in fieldwork.kept or any(
        code == plan.code for code, _id in fieldwork.standing_reports
    )
