"""Why each visit of a plan was chosen and what to check, as the ranking stood at the draw."""

from dataclasses import dataclass

from engine.planning.plan import Basis, Plan, Visit
from engine.supervision.dossier import Dossier
from supervisor_app.language import _
from supervisor_app.wording.measures import checklist, checks
from supervisor_app.wording.plans import basis_label
from supervisor_app.wording.reasons import reason_lists
from supervisor_app.wording.risks import risk_check, risk_label


@dataclass(frozen=True, eq=False)
class ExplainedVisit:
    """A visit in words. `row` is its row of `dossier`, and `why` is how it was selected.

    checks: each thing to check with its measure. subjects: the things alone.
    """

    visit: Visit
    dossier: Dossier
    row: int
    why: str
    reason_list: list[str]
    checks: str
    subjects: str

    @property
    def reasons(self) -> str:
        return _("; ").join(self.reason_list)

    @property
    def risks(self) -> str:
        return _("; ").join(map(risk_label, self.visit.flags))

    @property
    def checklist(self) -> list[tuple[str, str]]:
        return [*checklist(self.dossier, self.row), *_further(self.visit)]


def explained_visits(plan: Plan) -> list[ExplainedVisit]:
    """In the order of `plan.visits`."""
    told: dict[str, tuple[Dossier, int, list[str], str]] = {}
    # An enterprise that was removed and added again is explained by its later dossier.
    for part in map(Dossier.unpacked, plan.dossiers):
        words = enumerate(zip(part.ids, reason_lists(part), checks(part), strict=True))
        told |= {id_: (part, row, reasons, to_check) for row, (id_, reasons, to_check) in words}
    given = {edit.id: edit.reason for edit in plan.edits}
    template, found = _("{subject}: {measure}"), []
    subjects: dict[str, str] = {}
    for visit in plan.visits:
        part, row, reasons, to_check = told[visit.id]
        why = basis_label(visit.basis)
        if visit.basis in (Basis.HAND, Basis.COMPLAINT):
            why = template.format(subject=why, measure=given[visit.id])
        more = (template.format(subject=s, measure=m) for s, m in _further(visit))
        whole = _("; ").join([to_check, *more])
        if whole not in subjects:
            items = (*checklist(part, row), *_further(visit))
            subjects[whole] = _("; ").join(subject for subject, _measure in items) or to_check
        found.append(ExplainedVisit(visit, part, row, why, reasons, whole, subjects[whole]))
    return found


def _further(visit: Visit) -> list[tuple[str, str]]:
    further = [(risk_label(code), risk_check(code)) for code in visit.flags]
    if visit.basis is Basis.FOLLOW_UP:
        measure = _("Verify that what the last visit found, or could not see, is in order")
        further.append((_("Follow-up"), measure))
    return further
