"""Inspectors, from a file or as they are typed."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from engine.planning.forms.form_rows import Row, form_rows, grids_of
from engine.planning.problems import PlanningProblem
from engine.planning.settings import MOST_VISITS, Inspector
from engine.problems import NOWHERE, Place, Problem, Refusal
from engine.tables.cells.grid import Cell, cell_text
from engine.tables.cells.values import number, plain_text
from engine.tables.sources import Source

MOST_INSPECTORS = 5000
# A comma before a space belongs to a name, such as "Washington, DC".
_BETWEEN = re.compile(r"[;；、\n，]|,(?! )")
_BETWEEN_IDS = re.compile(r"[;；、\n,，]")
# Excel keeps 15 digits of a number, and shows a longer one as 9.11E+17.
_ROUNDED = re.compile(r"\d(\.\d+)?e\+\d+", re.IGNORECASE)
_NO_LIMIT = ("", "none", "any", "all", "无", "無", "不限", "全部")
_TOTALS = ("合计", "总计", "total")


@dataclass(frozen=True)
class Roster:
    inspectors: tuple[Inspector, ...]
    warnings: tuple[Problem, ...]


def read_roster(source: Source) -> Roster:
    """A fault refuses the whole file: a plan made without one recusal would be unlawful."""
    rows = form_rows(grids_of(source), "inspectors", {"name"})
    if not rows:
        raise Refusal.of(PlanningProblem.NO_INSPECTORS, Place(source.name))
    if len(rows) > 10 * MOST_INSPECTORS:
        raise _too_many(Place(source.name))
    found, problems = [], []
    for row in rows:
        if row.text("name").casefold() not in _TOTALS:
            try:
                cells = map(row.cell, ("name", "region", "capacity", "recused"))
                found.append((inspector(*cells), row.place("name")))
            except Refusal as refusal:
                (problem,) = refusal.problems
                problems.append(replace(problem, place=row.place(str(problem.details["column"]))))
    if problems:
        raise Refusal(*problems[:10])
    return Roster(merged(found), _unread_columns(rows, Place(source.name)))


def _unread_columns(rows: Iterable[Row], place: Place) -> tuple[Problem, ...]:
    """A warning, since a recusal or a limit may stand under a header that was not understood."""
    unread = dict.fromkeys(header for row in rows for header in row.unread_headers())
    columns = ", ".join(list(unread)[:10])
    problem = Problem.of(PlanningProblem.UNREAD_COLUMNS, place, columns=columns)
    return (problem,) if unread else ()


def inspector(name: Cell, regions: Cell = "", capacity: Cell = "", recused: Cell = "") -> Inspector:
    text, visits = plain_text(name), number("" if cell_text(capacity) == "不限" else capacity)
    if not text:
        raise Refusal.of(PlanningProblem.NO_NAME, column="name")
    if ";" in text:
        raise Refusal.of(PlanningProblem.BAD_NAME, column="name", name=text)
    if not math.isnan(visits) and not 0 <= visits <= MOST_VISITS:
        raise Refusal.of(PlanningProblem.BAD_CAPACITY, column="capacity", text=cell_text(capacity))
    ids = _parts(recused, _BETWEEN_IDS)
    if any(map(_ROUNDED.fullmatch, ids)):
        raise Refusal.of(PlanningProblem.DAMAGED_RECUSAL, column="recused", name=text)
    limit = None if math.isnan(visits) else int(visits)
    return Inspector(text, _parts(regions, _BETWEEN), limit, ids)


def merged(found: Iterable[tuple[Inspector, Place]]) -> tuple[Inspector, ...]:
    """Rows that differ only in their recusals are one person, who has them all."""
    by_name: dict[str, Inspector] = {}
    for each, place in found:
        known = by_name.get(each.name, each)
        if replace(known, recused=()) != replace(each, recused=()):
            raise Refusal(Problem.of(PlanningProblem.SAME_NAME, place, name=each.name))
        by_name[each.name] = replace(each, recused=tuple(sorted({*known.recused, *each.recused})))
        if len(by_name) > MOST_INSPECTORS:
            raise _too_many(Place(place.file))
    return tuple(by_name[name] for name in sorted(by_name))


def with_inspector(others: Iterable[Inspector], new: Inspector) -> tuple[Inspector, ...]:
    return merged((each, NOWHERE) for each in (*others, new))


def _parts(cell: Cell, between: re.Pattern[str]) -> tuple[str, ...]:
    parts = {plain_text(part.strip()) for part in between.split(cell_text(cell))}
    return tuple(sorted(part for part in parts if part.casefold() not in _NO_LIMIT))


def _too_many(place: Place) -> Refusal:
    return Refusal.of(PlanningProblem.TOO_MANY_INSPECTORS, place, most=MOST_INSPECTORS)
