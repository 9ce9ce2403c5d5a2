"""Field results: taking reports in, conflicts between them, and what follows from them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from engine.indicators import Indicator, Kind
from engine.planning.fieldwork import Fieldwork, Outcome, VisitKey, VisitReport
from engine.planning.period import Period, month_number
from engine.planning.plan import Basis, Plan, Visit


@dataclass(frozen=True)
class VisitResult:
    """A visit on whose outcome all reports agree."""

    plan: Plan
    visit: Visit
    report: VisitReport

    @property
    def month(self) -> int:
        """As a month number: when it was made, or else when it was planned."""
        if day := self.report.day:
            return month_number(day.year, day.month)
        return month_number(self.plan.period.year, self.visit.month)


def with_reports(fieldwork: Fieldwork, reports: Iterable[VisitReport]) -> Fieldwork:
    """Add the reports that say something new, whatever file they come in."""
    known = {_content(report): report for report in fieldwork.reports}
    for report in sorted(reports, key=lambda each: (each.key, each.source, repr(each))):
        known.setdefault(_content(report), report)
    return replace(fieldwork, reports=tuple(known.values()))


def with_ruling(fieldwork: Fieldwork, key: VisitKey, report: VisitReport | None) -> Fieldwork:
    """Overrule every report of a visit except `report`. None leaves the visit without a result."""
    reports = {
        _content(each): replace(each, overruled=True) if each.key == key else each
        for each in fieldwork.reports
    }
    if report:
        first = reports.get(_content(report), report)
        reports[_content(report)] = replace(report, overruled=False, uid=first.uid)
    return replace(fieldwork, reports=tuple(reports.values()))


def agreed(reports: Sequence[VisitReport]) -> VisitReport | None:
    """The reports as one, or None if they differ in outcome, findings or date."""
    if len(reports) == 1:
        return reports[0]
    days = {report.day for report in reports} - {None}
    if len({(report.outcome, report.found) for report in reports}) > 1 or len(days) > 1:
        return None
    notes = sorted({part for report in reports for part in report.note.split(" / ")} - {""})
    return replace(reports[0], day=next(iter(days), None), note=" / ".join(notes))


def conflicts(fieldwork: Fieldwork) -> Mapping[VisitKey, tuple[VisitReport, ...]]:
    """The visits whose reports disagree. Until the user chooses, each counts as made, outcome
    unknown.
    """
    return {
        key: reports for key, reports in fieldwork.standing_reports.items() if not agreed(reports)
    }


def results(fieldwork: Fieldwork) -> list[VisitResult]:
    """Every visit with an agreed outcome, oldest first, under superseded plans too."""
    settled = [
        VisitResult(fieldwork.by_code[code], fieldwork.by_code[code].by_id[id_], report)
        for (code, id_), reports in fieldwork.standing_reports.items()
        if (report := agreed(reports))
    ]
    return sorted(settled, key=lambda each: (each.month, each.plan.number, each.visit.id))


def shut_down(fieldwork: Fieldwork) -> Mapping[str, VisitResult]:
    """The sites that are out of the draw, each with the result that took it out."""
    restored = set(fieldwork.restored)
    return {
        id_: result
        for id_, result in _latest(fieldwork).items()
        if result.report.outcome is Outcome.SHUT_DOWN and result.report.key not in restored
    }


def with_restored(fieldwork: Fieldwork, enterprise_id: str) -> Fieldwork:
    key = shut_down(fieldwork)[enterprise_id].report.key
    return replace(fieldwork, restored=(*fieldwork.restored, key))


def follow_ups(fieldwork: Fieldwork, period: Period | None = None) -> Mapping[str, VisitResult]:
    """Those whose last visit found a problem or was refused, and which no plan follows up yet.

    Given a period, those that a new draw for it must follow up.
    """
    planned = {
        visit.id
        for plan in fieldwork.in_force.values()
        for visit in plan.visits
        if visit.basis is Basis.FOLLOW_UP
        and plan.period != period
        and (plan.code, visit.id) not in fieldwork.standing_reports
    }
    return {
        id_: result
        for id_, result in _latest(fieldwork).items()
        if result.report.outcome in (Outcome.PROBLEM, Outcome.REFUSED) and id_ not in planned
    }


def history_rows(fieldwork: Fieldwork, indicators: Iterable[Indicator]) -> pd.DataFrame | None:
    """What the visits found, a row per enterprise and year: id, year and the incident indicators.

    A visit without a problem clears every incident, a named problem marks its own, and all else is
    unknown. A finding outweighs a clean visit in the same year. Who inspected is left behind.
    A late visit counts for its plan's year: a row in the next would make this one seem finished.
    """
    incidents = [each for each in indicators if each.kind is Kind.INCIDENT]
    names = [each.name for each in incidents]
    inspected = [each for each in results(fieldwork) if each.report.outcome.inspected]
    if not inspected or not incidents:
        return None
    found = pd.DataFrame([_found(each, names) for each in inspected], columns=names)
    found["id"] = [each.visit.id for each in inspected]
    found["year"] = [each.plan.period.year for each in inspected]
    years = found.groupby(["id", "year"]).max().dropna(how="all").dropna(how="all", axis=1)
    for each in incidents:
        if each.name in years and not each.bad:
            years[each.name] = 1 - years[each.name]
    return years.reset_index() if len(years) else None


def _found(result: VisitResult, names: list[str]) -> list[float]:
    if result.report.outcome is Outcome.NO_PROBLEM:
        asked = result.plan.incidents
        return [0.0 if name in asked else np.nan for name in names]
    return [1.0 if name in result.report.found else np.nan for name in names]


def _latest(fieldwork: Fieldwork) -> dict[str, VisitResult]:
    """Each enterprise's latest result. "Not found" is passed over, since it changes nothing.

    A report without a date cannot be later than its own follow-up, whatever month was planned.
    """
    latest: dict[str, VisitResult] = {}
    for result in results(fieldwork):
        last = latest.get(result.visit.id, result)
        followed = last.visit.basis is Basis.FOLLOW_UP and last.plan.number > result.plan.number
        if result.report.outcome is not Outcome.NOT_FOUND and (result.report.day or not followed):
            latest[result.visit.id] = result
    return latest


def _content(report: VisitReport) -> tuple[object, ...]:
    return report.key, report.outcome, report.found, report.day, report.note
