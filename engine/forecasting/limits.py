"""What the records allow to be learnt, and the notes that tell the user where they fall short."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Bools, Floats
from engine.forecasting.arranging import MAX_OTHER_COLUMNS, Arranged
from engine.forecasting.examples import Examples
from engine.forecasting.history import History
from engine.forecasting.methods import Method
from engine.forecasting.problems import ForecastNote
from engine.indicators import Kind
from engine.problems import Problem

FEW_CASES = 20


def learnable(examples: Examples, everyone: History) -> list[int]:
    """The targets that vary and are followed over years. Any incident is one only if it is new."""
    columns = examples.records.columns
    states = np.array([columns.is_state(target) for target in range(columns.finding + 1)])
    followed = np.where(states, examples.follow_ups > 0, examples.cases.sum(axis=1) > 0)
    able = followed & (examples.years_known > 1) & _varies(everyone, columns.finding + 1)
    repeats = any(
        np.array_equal(everyone.marked_bits[line], everyone.marked_bits[columns.finding])
        and np.array_equal(everyone.known_bits[line], everyone.known_bits[columns.finding])
        for line in np.flatnonzero(columns.incidents)
    )
    able[columns.finding] &= columns.incidents.any() and not repeats
    return [int(target) for target in np.flatnonzero(able)]


def notes_on(
    arranged: Arranged,
    everyone: History,
    examples: Examples,
    learnt: Sequence[int],
    method: Method,
    unfinished_year: int | None,
) -> tuple[Problem, ...]:
    records = arranged.records
    varies = _varies(everyone, records.columns.finding)
    notes = []
    describes = method is Method.COMBINED and not learnt and bool(varies.any())
    if describes or examples.years_known.max() == 1:
        notes.append(Problem.of(ForecastNote.ONE_YEAR, year=records.latest))
    if records.latest > records.finished:
        notes.append(Problem.of(ForecastNote.UNFINISHED, year=records.latest))
    elif records.latest == unfinished_year:
        notes.append(Problem.of(ForecastNote.ONLY_UNFINISHED, year=records.latest))
    notes += _column_notes(everyone, examples, learnt, varies)
    if learnt and arranged.left_out:
        kind = ForecastNote.COLUMNS_LEFT_OUT
        notes.append(Problem.of(kind, kept=MAX_OTHER_COLUMNS, count=arranged.left_out))
    return tuple(notes)


def _column_notes(
    everyone: History, examples: Examples, learnt: Sequence[int], varies: Bools
) -> Iterator[Problem]:
    for line, each in enumerate(examples.records.columns.indicators):
        if not everyone.last_year[line].any():
            yield Problem.of(ForecastNote.NEVER_KNOWN, column=each.name)
        elif each.kind is Kind.INCIDENT and not varies[line] and _only_bad(everyone.last[line]):
            yield Problem.of(ForecastNote.ONLY_BAD, column=each.name)
        elif not varies[line]:
            yield Problem.of(ForecastNote.CONSTANT, column=each.name)
        elif line in learnt and (count := int(examples.cases[line].min())) < FEW_CASES:
            yield Problem.of(ForecastNote.FEW_CASES, column=each.name, count=count)
        elif learnt and line not in learnt:
            yield Problem.of(ForecastNote.ONE_YEAR_OF, column=each.name)


def _only_bad(last: Floats) -> bool:
    return bool(np.isnan(last).any() and not (last == 0).any())


def _varies(everyone: History, count: int) -> Bools:
    marked, known = everyone.lasting[:count], everyone.lasting_years[:count]
    return np.asarray((marked > 0).any(axis=1) & (marked < known).any(axis=1))
