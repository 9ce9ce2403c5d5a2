"""Which targets can be learnt from the data, and the notes that say where it falls short."""

from collections.abc import Iterator, Sequence

import numpy as np

from engine.arrays import Bools, Floats
from engine.forecasting.arranging import MAX_OTHER_COLUMNS, ArrangedPanel
from engine.forecasting.examples import ExampleCollector
from engine.forecasting.history import History
from engine.forecasting.methods import Method
from engine.forecasting.problems import ForecastNote
from engine.indicators import Kind
from engine.problems import Problem

FEW_CASES = 20


def learnable(examples: ExampleCollector, everyone: History) -> list[int]:
    """The targets that take both values and are known in more than one year.

    "Any incident" is left out if it only repeats one indicator.
    """
    columns = examples.yearly.columns
    states = np.array([columns.is_state(target) for target in range(columns.finding + 1)])
    followed = np.where(states, examples.follow_ups > 0, examples.cases.sum(axis=1) > 0)
    able = followed & (examples.years_known > 1) & _varies(everyone, columns.finding + 1)
    repeats = any(
        np.array_equal(everyone.marked_bits[column], everyone.marked_bits[columns.finding])
        and np.array_equal(everyone.known_bits[column], everyone.known_bits[columns.finding])
        for column in np.flatnonzero(columns.incidents)
    )
    able[columns.finding] &= columns.incidents.any() and not repeats
    return [int(target) for target in np.flatnonzero(able)]


def notes_on(
    arranged: ArrangedPanel,
    everyone: History,
    examples: ExampleCollector,
    learnt: Sequence[int],
    method: Method,
    unfinished_year: int | None,
) -> tuple[Problem, ...]:
    """What the user should know about the limits of this forecast."""
    yearly = arranged.yearly
    varies = _varies(everyone, yearly.columns.finding)
    notes = []
    describes = method is Method.COMBINED and not learnt and bool(varies.any())
    if describes or examples.years_known.max() == 1:
        notes.append(Problem.of(ForecastNote.ONE_YEAR, year=yearly.latest))
    if yearly.latest > yearly.finished:
        notes.append(Problem.of(ForecastNote.UNFINISHED, year=yearly.latest))
    elif yearly.latest == unfinished_year:
        notes.append(Problem.of(ForecastNote.ONLY_UNFINISHED, year=yearly.latest))
    notes += _column_notes(everyone, examples, learnt, varies)
    if learnt and arranged.left_out:
        kind = ForecastNote.COLUMNS_LEFT_OUT
        notes.append(Problem.of(kind, kept=MAX_OTHER_COLUMNS, count=arranged.left_out))
    return tuple(notes)


def _column_notes(
    everyone: History, examples: ExampleCollector, learnt: Sequence[int], varies: Bools
) -> Iterator[Problem]:
    for column, each in enumerate(examples.yearly.columns.indicators):
        if not everyone.last_year[column].any():
            yield Problem.of(ForecastNote.NEVER_KNOWN, column=each.name)
        elif each.kind is Kind.INCIDENT and not varies[column] and _only_bad(everyone.last[column]):
            yield Problem.of(ForecastNote.ONLY_BAD, column=each.name)
        elif not varies[column]:
            yield Problem.of(ForecastNote.CONSTANT, column=each.name)
        elif column in learnt and (count := int(examples.cases[column].min())) < FEW_CASES:
            yield Problem.of(ForecastNote.FEW_CASES, column=each.name, count=count)
        elif learnt and column not in learnt:
            yield Problem.of(ForecastNote.ONE_YEAR_OF, column=each.name)


def _only_bad(last: Floats) -> bool:
    """Whether a column is a bare list of incidents: marked for some, and blank for the rest."""
    return bool(np.isnan(last).any() and not (last == 0).any())


def _varies(everyone: History, count: int) -> Bools:
    """For each of the first `count` columns, whether it was ever marked and ever clear."""
    marked, known = everyone.lasting[:count], everyone.lasting_years[:count]
    return np.asarray((marked > 0).any(axis=1) & (marked < known).any(axis=1))
