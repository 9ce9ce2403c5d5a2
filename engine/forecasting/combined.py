"""The `combined` method: for each target, a logistic regression that shallow trees correct."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from engine.arrays import Floats
from engine.factorisation.factorise import Factorisation
from engine.forecasting.carried_forward import PresentState, factorised_risks
from engine.forecasting.examples import YEAR_WEIGHT, ExampleCollector
from engine.forecasting.features import Features, factorised_role
from engine.forecasting.forecaster import Prediction
from engine.forecasting.history import History
from engine.learning.linear import LinearModel, RidgeSolver
from engine.learning.loss import Loss, chance_of
from engine.learning.parallel import in_parallel
from engine.learning.tree_shap import DEPTH, ShapTables, to_outcome_unit
from engine.learning.trees import TreeSettings, fit_classifier
from engine.progress import Progress

_PENALTY = 200.0
_LEAST_SPREAD = 0.3
_BASE_PENALTY = 0.3
_TOLERANCE = 0.1
_LOSS = Loss(logistic=True)
_TREES, _BINS = TreeSettings(trees=20, rate=0.25, depth=DEPTH, leaf=10, penalty=150), 32
# Trees this heavily penalised change nothing unless n p (1 - p) reaches this, for n weighted
# examples of which a share p is marked.
_LEAST_FOR_TREES = 50


@dataclass(frozen=True, eq=False)
class TargetModel:
    """One target's regression and trees. `drivers` gives the number of each feature's driver."""

    logistic: LinearModel
    trees: ShapTables
    drivers: tuple[int, ...]

    @property
    def base_margin(self) -> float:
        return self.logistic.base + self.trees.base

    def explain(self, values: Sequence[Floats], contributions: Floats) -> Floats:
        """Return the (n,) risks, given one (n,) array for each feature.

        `contributions` is (drivers, n) and holds zeros. It is filled with SHAP values, which total
        each risk less the base risk.
        """
        terms = zip(values, self.logistic.means, self.logistic.coefficients, strict=True)
        for driver, (feature, mean, coefficient) in zip(self.drivers, terms, strict=True):
            contributions[driver] += (feature - mean) * coefficient
        self.trees.add_contributions(values, contributions)
        shift = np.zeros(contributions.shape[1])
        for each in contributions:
            shift += each
        base, risks = chance_of(np.asarray(self.base_margin)), chance_of(self.base_margin + shift)
        contributions *= to_outcome_unit(risks - base, shift, base * (1 - base)).astype(np.float32)
        return risks


@dataclass(frozen=True, eq=False)
class Combined:
    """The fitted method.

    learnt: the model of each target that could be learnt, by its column.
    present: gives the risks of the other indicators.
    year: the year forecast.
    """

    present: PresentState
    learnt: Mapping[int, TargetModel]
    year: int

    @cached_property
    def base(self) -> Floats:
        base = self.present.base.copy()
        for target in self.learnt.keys() & range(len(base)):
            base[target] = chance_of(np.asarray(self.learnt[target].base_margin))
        return base

    def predict(self, history: History, factorised: Floats) -> Prediction:
        present, count = self.present, len(self.base)
        shape = (len(present.driver_list), len(history))
        contributions: Floats
        if all(target in self.learnt for target in range(count)):
            risks, contributions = np.empty_like(factorised), np.zeros((count, *shape), np.float32)
        else:
            described = present.predict(history, factorised)
            risks, contributions = described.risks, described.contributions
            contributions[[target for target in self.learnt if target < count]] = 0
        features = Features(present.columns, history, present.peers, self.year)
        shared, scores = features.shared().values, _with_finding(factorised, present)

        def explain(target: int) -> Floats:
            values = [*shared, *features.own(target).values, scores[target]]
            own = contributions[target] if target < count else np.zeros(shape, np.float32)
            return self.learnt[target].explain(values, own)

        finding = None
        for target in self.learnt:
            if target < count:
                risks[target] = explain(target)
            else:
                finding = explain(target)
        return Prediction(risks, finding, contributions)


def learn(
    examples: ExampleCollector,
    targets: Sequence[int],
    present: PresentState,
    factorisation: Factorisation,
    progress: Progress,
) -> Combined:
    """Fit a model for each of `targets`, several at a time."""
    peers = present.peers
    scores = [
        _with_finding(factorised_risks(present.columns, factorisation, each.last, peers), present)
        for each in examples.years
    ]
    fits = (partial(_learn, examples, each, scores, present) for each in targets)
    learnt = dict(zip(targets, in_parallel(fits, progress), strict=True))
    return Combined(present, learnt, examples.yearly.finished + 1)


def _learn(
    examples: ExampleCollector, target: int, scores: list[Floats], present: PresentState
) -> TargetModel:
    """Fit one target. `scores` holds the (targets, rows) MEBF++ scores for each year's examples."""
    years = [
        (each, each.samples[target], score[target])
        for each, score in zip(examples.years, scores, strict=True)
        if target in each.samples
    ]
    newest, sample, _ = years[-1]
    roles = (*newest.shared.roles, *sample.own.roles, factorised_role(present.columns, target))
    values = np.hstack(
        [
            np.vstack([each.shared.values.take(own.rows, axis=1), own.own.values, score[own.rows]])
            for each, own, score in years
        ]
    )
    labels = np.concatenate([own.labels for _, own, _ in years])
    weights = np.concatenate(
        [own.weights * YEAR_WEIGHT ** (newest.year - each.year) for each, own, _ in years]
    )
    shares = weights / weights.sum()
    information = float(weights @ labels * (1 - shares @ labels))
    variances = np.square(values) @ shares - np.square(values @ shares)
    # Scaled by each feature's variance, which has the effect of standardising the features.
    penalties = (
        _PENALTY * (max(information, 1) / 200) ** 0.3 * np.maximum(variances, _LEAST_SPREAD**2)
    )
    penalties *= [role.penalty_factor for role in roles]
    prior = np.array([_LOSS.baseline(labels, weights), *(role.prior for role in roles)])
    solver = RidgeSolver(values, labels, _LOSS, weights)
    logistic, margins = solver.fit(np.concatenate([[_BASE_PENALTY], penalties]), prior, _TOLERANCE)
    del solver  # It holds a copy of the examples, and XGBoost is about to make another.
    trees = []
    if information >= _LEAST_FOR_TREES:
        trees = fit_classifier(values.T, labels, _TREES, _BINS, weights, margins).trees()
    drivers = tuple(present.driver_list.place(*role.driver) for role in roles)
    return TargetModel(logistic, ShapTables.of(trees, drivers), drivers)


def _with_finding(factorised: Floats, present: PresentState) -> Floats:
    """(targets, n) the indicators' MEBF++ scores, then the highest among the incidents."""
    highest = factorised[present.columns.incidents].max(axis=0, initial=0)
    return np.vstack([factorised, highest]).astype(np.float32)
