"""Filled Results sheets become Reports. A row that cannot be used is named, never dropped."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import cache

from engine.planning.drawing.pool import bare_id
from engine.planning.fieldwork import Fieldwork, Outcome, VisitReport
from engine.planning.forms.form_rows import Row, form_rows, grids_of, meaning
from engine.planning.period import Period
from engine.planning.plan import Plan
from engine.planning.problems import PlanningProblem
from engine.problems import NOWHERE, Place, Problem, Refusal
from engine.tables.cells.grid import Cell, cell_text
from engine.tables.cells.periods import YEAR, period
from engine.tables.cells.values import plain_text
from engine.tables.cells.vocabulary import loose_key, recognise
from engine.tables.sources import Source

FINDING_COLUMNS = ("found", "found_2", "found_3")
_NUMBERED = re.compile(r"(\d{1,3})(?:[.、].*)?")


def results_rows(source: Source) -> list[Row]:
    rows = form_rows(grids_of(source), "visits", {"id", "outcome"})
    if rows is None:
        raise Refusal.of(PlanningProblem.NO_RESULTS_SHEET, Place(source.name))
    return rows


def read_reports(source: Source, fieldwork: Fieldwork) -> tuple[list[VisitReport], list[Problem]]:
    rows = results_rows(source)

    @cache
    def ids_of(code: str) -> Mapping[str, str]:
        """The plan's ids, by each form in which a returned sheet may have them."""
        ids = fieldwork.by_code[code].by_id
        alike = Counter(map(bare_id, ids))
        return {bare_id(i): i for i in ids if alike[bare_id(i)] == 1} | {i: i for i in ids}

    reports, problems, strangers = [], [], Counter[str]()
    for row in rows:
        if not any(map(row.text, ("outcome", "day", "note", *FINDING_COLUMNS))):
            continue
        code, text = row.text("plan").upper(), row.text("id")
        if code and code not in fieldwork.by_code:
            strangers[code] += 1
            continue
        codes = [code] if code else [plan.code for plan in fieldwork.in_force.values()]
        known = [(c, ids_of(c).get(text) or ids_of(c).get(bare_id(text))) for c in codes]
        match [(fieldwork.by_code[code], id_) for code, id_ in known if id_]:
            case [(plan, id_)]:
                for each in _read_row(row, plan, id_):
                    reports.append(each) if isinstance(each, VisitReport) else problems.append(each)
            case _:
                problems.append(Problem.of(PlanningProblem.UNKNOWN_VISIT, row.place("id"), id=text))
    unknown = [
        Problem.of(PlanningProblem.UNKNOWN_PLAN, Place(source.name), code=code, count=count)
        for code, count in strangers.items()
    ]
    return reports, unknown + problems


def read_day(cell: Cell, planned: Period, place: Place = NOWHERE) -> date | None:
    """The date of a visit. One outside the plan's year and the next is refused as a slip."""
    if not plain_text(cell):
        return None
    year, day = divmod(period(cell), YEAR)
    if planned.year <= year <= planned.year + 1:
        with suppress(ValueError):
            return date(year, *divmod(day, 100))
    raise Refusal.of(PlanningProblem.BAD_DATE, place, text=cell_text(cell), year=planned.year)


def report_of(
    plan: Plan,
    id_: str,
    outcome: Outcome,
    found: set[str],
    day: date | None,
    note: str,
    source: str,
) -> VisitReport:
    """With a single incident indicator, a problem that is not named can only be that one."""
    if outcome is not Outcome.PROBLEM:
        found = set()
    elif not found and len(plan.incidents) == 1:
        found = set(plan.incidents)
    named = tuple(sorted(found & set(plan.incidents)))
    return VisitReport(plan.code, id_, outcome, named, day, plain_text(note), source)


def _read_row(row: Row, plan: Plan, id_: str) -> Iterator[VisitReport | Problem]:
    found = set()
    for column in FINDING_COLUMNS:
        for text in filter(None, map(str.strip, re.split("[;；]", row.text(column)))):
            finding = _finding(text, plan)
            found.add(finding or "other")
            if not finding:
                yield Problem.of(PlanningProblem.BAD_FINDING, row.place(column), text=text)
    said = row.text("outcome")
    key = meaning("outcomes", said) if said or not found else Outcome.PROBLEM
    if key is None:
        yield Problem.of(PlanningProblem.BAD_OUTCOME, row.place("outcome"), text=said)
        return
    if found and key != Outcome.PROBLEM:
        yield Problem.of(PlanningProblem.CONTRADICTION, row.place("outcome"), text=said)
        return
    day = None
    try:
        day = read_day(row.cell("day"), plan.period, row.place("day"))
    except Refusal as refusal:
        yield from refusal.problems
    yield report_of(plan, id_, Outcome(key), found, day, row.text("note"), row.grid.place.file)


def _finding(text: str, plan: Plan) -> str | None:
    """The list's entries are numbered, so that they read the same in any language."""
    if (numbered := _NUMBERED.fullmatch(text)) and 1 <= int(numbered[1]) <= len(plan.incidents):
        return plan.incidents[int(numbered[1]) - 1]
    spellings = {loose_key(text), loose_key((recognise(text) or ("",))[0])} - {""}
    labels = plan.record.rules.labels
    named = (n for n in plan.incidents if spellings & {loose_key(n), loose_key(labels.get(n, ""))})
    return next(named, None) or meaning("findings", text)
