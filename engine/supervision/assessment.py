"""An Assessment: score, vetoes, class, rank and narrow checks for every enterprise."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from engine.arrays import Bools, Floats, Ints, Texts, stable_order
from engine.forecasting.drivers import Driver
from engine.forecasting.forecast import Forecast
from engine.indicators import Indicator, Kind, Veto
from engine.studies.risk import Risk
from engine.supervision.risk_terms import RiskTerms, risk_terms
from engine.supervision.rules import Rules

CLASSES = ("C", "B", "A")
"""From the closest supervision to the lightest. A level is a position in this tuple."""
C, B, A = range(3)
NO_VETO = -1
UNSEEN = -2
"""In place of an indicator's position: no incident value is known, which bars class A."""
SCORE_DECIMALS = 6

# An incident is worth its own check when it is this likely, or this many times the average.
_LIKELY = 0.5
_ELEVATED = 2.0
_NEGLIGIBLE = 0.02


@dataclass(frozen=True, eq=False)
class Assessment:
    """Rows follow `forecast.enterprises`, and columns follow `indicators`.

    scores: (n,) the sum of weight x forecast, and the `risk_terms`; higher is better behaved.
    thresholds: the lowest score that earns class B, and the lowest that earns class A.
    levels: (n,) the class after the vetoes, as a position in `CLASSES`.
    vetoed_by: (n,) the indicator whose veto decides the class, or `UNSEEN`, or `NO_VETO`.
    recent: (n, k) the last known value is bad, and recent enough for a veto.
    ceilings: (n,) the best level that the vetoes allow.
    """

    forecast: Forecast
    rules: Rules
    indicators: tuple[Indicator, ...]
    scores: Floats
    thresholds: tuple[float, float]
    levels: Ints
    vetoed_by: Ints
    recent: Bools
    ceilings: Ints
    risk_terms: RiskTerms

    @property
    def enterprises(self) -> pd.DataFrame:
        return self.forecast.enterprises

    @cached_property
    def weights(self) -> Floats:
        return np.array([each.weight for each in self.indicators], dtype=float)

    @cached_property
    def classes(self) -> Texts:
        """(n,) "A", "B" or "C"."""
        letters: Texts = np.array(CLASSES, dtype=object)
        return letters[self.levels]

    @cached_property
    def order(self) -> Ints:
        """The rows by inspection priority: class C first, then by rising score, then by id."""
        by_score = stable_order(self.scores)
        return by_score[self.levels[by_score].argsort(kind="stable")]

    @cached_property
    def ranks(self) -> Ints:
        ranks = np.empty_like(self.order)
        ranks[self.order] = np.arange(1, len(ranks) + 1)
        return ranks

    @cached_property
    def incidents(self) -> Bools:
        """(k,) which indicators are incidents."""
        return _incidents(self.indicators)

    @cached_property
    def risks(self) -> Floats:
        """(n, k) the chance of each indicator's bad value."""
        chances = self.forecast.chances
        return np.where([each.bad for each in self.indicators], chances, 1 - chances)

    @cached_property
    def checks(self) -> Bools:
        """(n, k) narrow supervision: the indicators to check at each enterprise."""
        unusual = self.risks >= np.maximum(_ELEVATED * self.risks.mean(axis=0), _NEGLIGIBLE)
        due = (self.risks >= _LIKELY) | (self.incidents & (unusual | self.recent))
        checks: Bools = due & self.forecast.last_year.any(axis=0)
        return checks

    @property
    def drivers(self) -> tuple[Driver, ...]:
        return self.forecast.explanation.drivers + self.risk_terms.drivers

    @property
    def base_score(self) -> float:
        return self.forecast.explanation.base_score(self.weights) + self.risk_terms.base

    def pulls(self, rows: Ints) -> Floats:
        """(rows, drivers) SHAP values. A row totals its score less the base score."""
        own = self.forecast.explanation.pulls(self.weights, rows)
        return np.hstack([own, self.risk_terms.pulls[rows]])

    def row_of(self, enterprise_id: str) -> int | None:
        ids = self.enterprises["id"]
        row = int(ids.searchsorted(enterprise_id))
        return row if row < len(ids) and ids.iloc[row] == enterprise_id else None


def assess(
    forecast: Forecast,
    rules: Rules,
    risks: Sequence[Risk] = (),
    thresholds: tuple[float, float] | None = None,
) -> Assessment:
    """Apply the rules to a forecast. Nothing is fitted.

    `risks` count only where the rules give them a weight.
    `thresholds` places a few enterprises, such as a what-if, against those of a whole register.
    """
    by_name = {each.name: each for each in rules.indicators}
    indicators = tuple(by_name[name] for name in forecast.names)
    weights = np.array([each.weight for each in indicators], dtype=float)
    terms = risk_terms(risks, rules.risk_weights, forecast.enterprises["id"])
    scores = score(forecast.chances, weights, terms)
    thresholds = thresholds or class_thresholds(scores, rules)
    earned = earned_levels(scores, thresholds)

    recent = (forecast.last_value == [each.bad for each in indicators]) & (
        forecast.last_year > forecast.latest_year - rules.veto_years
    )
    allowed = {Veto.NONE: A, Veto.BARS_A: B, Veto.MEANS_C: C}
    limits = np.where(recent, np.int8([allowed[rules.veto_of(each)] for each in indicators]), A)
    ceilings, cause = limits.min(axis=1), limits.argmin(axis=1)
    incidents = _incidents(indicators)
    if rules.vetoes and incidents.any():
        unseen = np.isnan(forecast.last_value[:, incidents]).all(axis=1) & (ceilings == A)
        ceilings[unseen], cause[unseen] = B, UNSEEN

    return Assessment(
        forecast=forecast,
        rules=rules,
        indicators=indicators,
        scores=scores,
        thresholds=thresholds,
        levels=np.minimum(earned, ceilings),
        vetoed_by=np.where((ceilings < earned) | (ceilings == C), cause, NO_VETO),
        recent=recent,
        ceilings=ceilings,
        risk_terms=terms,
    )


def score(chances: Floats, weights: Floats, terms: RiskTerms) -> Floats:
    """The weighted sum, rounded so that floating-point error cannot split equal scores."""
    scores: Floats = chances @ weights
    if terms.drivers:
        scores = scores + terms.base + terms.pulls.sum(axis=1)
    return scores.round(SCORE_DECIMALS) + 0.0


def class_thresholds(scores: Floats, rules: Rules) -> tuple[float, float]:
    """The lowest scores of class B and class A.

    Equal scores take the middle of their ranks, so that they always fall on one side of a share.
    """
    if rules.cuts is not None:
        return rules.cuts
    distinct, counts = np.unique(scores, return_counts=True)
    positions = (counts.cumsum() - counts / 2) / len(scores)
    beyond = np.append(distinct, distinct[-1] + 10.0**-SCORE_DECIMALS)
    low, high = beyond[np.searchsorted(positions.round(12), np.round(rules.shares, 12))]
    return float(low), float(high)


def earned_levels(scores: Floats, thresholds: tuple[float, float]) -> Ints:
    """The class that each score earns before the vetoes."""
    return (scores >= thresholds[0]).astype(np.int8) + (scores >= thresholds[1])


def _incidents(indicators: tuple[Indicator, ...]) -> Bools:
    return np.array([each.kind is Kind.INCIDENT for each in indicators], dtype=bool)
