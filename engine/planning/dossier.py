"""The part of an Assessment that explains a plan's visits, kept as it was at the draw."""

from dataclasses import dataclass, fields, replace

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.forecasting.drivers import Driver, Explanation
from engine.planning.packing import pack, unpack
from engine.planning.plan import Plan
from engine.supervision.assessment import Assessment


@dataclass(frozen=True, eq=False)
class _Dossier:
    """`checks` and `ranks` compare with the whole register, so a part cannot work them out.

    pulls: the score's SHAP values, kept in place of every indicator's, which are far larger.
    """

    assessment: Assessment
    checks: Bools
    ranks: Ints
    pulls: Floats


@dataclass(frozen=True, eq=False)
class _Weighed(Explanation):
    """Explains the score under the weights of the draw, and under no others."""

    weighed: Floats

    def pulls(self, weights: Floats, rows: Ints) -> Floats:
        return self.weighed[rows].astype(float)


def pack_dossier(assessment: Assessment, rows: Ints) -> bytes:
    rows = np.sort(rows)
    forecast, explanation = assessment.forecast, assessment.forecast.explanation
    pulls = explanation.pulls(assessment.weights, rows).astype(np.float32)
    explanation = replace(
        explanation,
        drivers=_drivers_of(explanation.drivers, rows),
        contributions=explanation.contributions[:, :0],
    )
    forecast = replace(
        _rows_of(forecast, rows),
        enterprises=forecast.enterprises.iloc[rows],
        explanation=explanation,
    )
    terms = assessment.risk_terms
    terms = replace(_rows_of(terms, rows), drivers=_drivers_of(terms.drivers, rows))
    part = replace(_rows_of(assessment, rows), forecast=forecast, risk_terms=terms)
    return pack(_Dossier(part, assessment.checks[rows], assessment.ranks[rows], pulls))


def dossiers(plan: Plan) -> list[Assessment]:
    """Assessments that between them hold every visit. A later one replaces an earlier one's row."""
    assessments = []
    for data in plan.dossiers:
        dossier = unpack(data, _Dossier)
        forecast = dossier.assessment.forecast
        explanation = _Weighed(**vars(forecast.explanation), weighed=dossier.pulls)
        part = replace(dossier.assessment, forecast=replace(forecast, explanation=explanation))
        vars(part).update(checks=dossier.checks, ranks=dossier.ranks)
        assessments.append(part)
    return assessments


def _rows_of[T](whole: T, rows: Ints) -> T:
    """Every array of a Forecast, an Assessment or its RiskTerms has a row per enterprise."""
    values = {each.name: getattr(whole, each.name) for each in fields(whole)}  # type: ignore[arg-type]
    arrays = {name: value[rows] for name, value in values.items() if isinstance(value, np.ndarray)}
    return replace(whole, **arrays)  # type: ignore[type-var]


def _drivers_of(drivers: tuple[Driver, ...], rows: Ints) -> tuple[Driver, ...]:
    def cut(driver: Driver) -> Driver:
        used, fact_of = np.unique(driver.fact_of[rows], return_inverse=True)
        facts, leaning = driver.facts[used], driver.leaning[used]
        return replace(driver, facts=facts, leaning=leaning, fact_of=fact_of.astype(np.int32))

    return tuple(map(cut, drivers))
