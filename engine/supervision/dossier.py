"""A Dossier: why some enterprises have their classes, and what to check at each.

Reasons, checklists and the Method sheet are all worded from one. It is complete in itself, so a
plan keeps the Dossier of its visits, and explains them as they stood at the draw.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from engine.arrays import Bools, Floats, Ints, Texts
from engine.forecasting.drivers import Driver, Topic
from engine.forecasting.methods import Method
from engine.forecasting.problems import ForecastNote
from engine.formats import schema
from engine.formats.packing import convert, pack, unpack, with_plain_numbers
from engine.indicators import Indicator
from engine.problems import Problem
from engine.supervision.assessment import Assessment
from engine.supervision.problems import RulesProblem
from engine.supervision.risk_terms import study_of
from engine.supervision.rules import Rules


@dataclass(frozen=True, eq=False)
class Dossier:
    """Each array has a row for each of `ids`. Fields mean what they do in Assessment and Forecast.

    chances, last_year, checks: a column for each of `indicators`.
    pulls: SHAP values, with a column for each of `drivers`. A row totals its score less
        `base_score`.
    """

    rules: Rules
    indicators: tuple[Indicator, ...]
    method: Method
    year: int
    forecast_notes: tuple[Problem, ...]
    thresholds: tuple[float, float]
    base_score: float
    drivers: tuple[Driver, ...]
    ids: Texts
    ranks: Ints
    scores: Floats
    levels: Ints
    vetoed_by: Ints
    chances: Floats
    last_year: Ints
    checks: Bools
    pulls: Floats

    @classmethod
    def of(cls, assessment: Assessment, rows: Ints | list[int]) -> Self:
        """Of these rows of the assessment, in this order."""
        forecast, rows = assessment.forecast, np.asarray(rows, dtype=np.intp)
        return cls(
            rules=assessment.rules,
            indicators=assessment.indicators,
            method=forecast.method,
            year=forecast.year,
            forecast_notes=forecast.notes,
            thresholds=assessment.thresholds,
            base_score=assessment.base_score,
            drivers=tuple(replace(d, fact_of=d.fact_of[rows]) for d in assessment.drivers),
            ids=np.asarray(assessment.enterprises["id"])[rows],
            ranks=assessment.ranks[rows],
            scores=assessment.scores[rows],
            levels=assessment.levels[rows],
            vetoed_by=assessment.vetoed_by[rows],
            chances=forecast.chances[rows],
            last_year=forecast.last_year[rows],
            checks=assessment.checks[rows],
            pulls=assessment.pulls(rows),
        )

    @property
    def notes(self) -> tuple[Problem, ...]:
        """The forecast's notes, and warnings about weights that are probably mistakes."""
        return (*self.forecast_notes, *_weight_warnings(self.rules, self.indicators, self.drivers))

    def packed(self) -> bytes:
        """As a plan keeps it: the SHAP values in single precision, and no fact that is unused."""
        drivers = tuple(map(_without_unused_facts, self.drivers))
        small = replace(self, drivers=drivers, pulls=self.pulls.astype(np.float32))
        return pack(convert(with_plain_numbers(small), schema.Dossier))

    @classmethod
    def unpacked(cls, data: bytes) -> Self:
        dossier = convert(convert(unpack(data), schema.Dossier), cls)
        return replace(dossier, pulls=dossier.pulls.astype(float))


def warnings_of(assessment: Assessment) -> tuple[Problem, ...]:
    """What the user should know before acting on this ranking."""
    notes = (n for n in assessment.forecast.notes if n.kind != ForecastNote.COLUMNS_LEFT_OUT)
    return (*notes, *_weight_warnings(assessment.rules, assessment.indicators, assessment.drivers))


def _weight_warnings(
    rules: Rules, indicators: tuple[Indicator, ...], drivers: tuple[Driver, ...]
) -> list[Problem]:
    backward = [
        Problem.of(RulesProblem.WEIGHT_REWARDS_BAD, column=each.name)
        for each in indicators
        if each.weight and (each.weight > 0) == bool(each.bad)
    ]
    scored = {study_of(each.column) for each in drivers if each.topic is Topic.RISK}
    idle = any(weight and study not in scored for study, weight in rules.risk_weights.items())
    return [*backward, Problem.of(RulesProblem.NO_SUCH_RISK)] if idle else backward


def _without_unused_facts(driver: Driver) -> Driver:
    used, fact_of = np.unique(driver.fact_of, return_inverse=True)
    facts, leaning = driver.facts[used], driver.leaning[used]
    return replace(driver, facts=facts, leaning=leaning, fact_of=fact_of.astype(np.int32))
