"""Exact SHAP values of shallow trees, read from tables.

A tree of depth 3 has 7 splits, and a row goes left or right at each, so every row has one of 128
patterns. The values are those of "From local explanations to global understanding with explainable
AI for trees", as XGBoost's `pred_contribs` gives them, but they are worked out once for each
pattern and not once for each row. Deeper trees, and features with blanks, need `Booster.predict`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Ints

DEPTH = 3
_NODES, _LEAVES = 2**DEPTH - 1, 2**DEPTH
# Nodes are numbered as in a heap. For each leaf, `_PATHS` holds the three nodes above it and
# `_TURNS` whether it lies right of each. `_ANSWERS` holds each pattern's turn at every node.
_PATHS = np.array([[(_LEAVES + leaf >> up) - 1 for up in (3, 2, 1)] for leaf in range(_LEAVES)])
_TURNS = np.array([[leaf >> up & 1 for up in (2, 1, 0)] for leaf in range(_LEAVES)])
_ANSWERS = np.arange(2**_NODES)[:, None] >> np.arange(_NODES) & 1


@dataclass(frozen=True, eq=False)
class ShapTables:
    """The SHAP values of an ensemble of trees, summed over the features of each driver.

    features, thresholds: (trees, nodes) each split. A row goes right if its value of the feature is
        at least the threshold.
    tables: for each tree, the (patterns,) SHAP values of each driver that it splits on.
    base: the ensemble's mean output over its training rows.
    """

    features: Ints
    thresholds: Floats
    tables: tuple[dict[int, Floats], ...]
    base: float

    @classmethod
    def of(cls, trees: Sequence[Mapping[str, Any]], driver_of: Sequence[int]) -> Self:
        """From `Booster.trees`. `driver_of` gives the number of each feature's driver."""
        features = np.zeros((len(trees), _NODES), np.intp)
        thresholds = np.full((len(trees), _NODES), np.inf, np.float32)
        rightward, leaves = np.zeros((len(trees), _NODES)), np.zeros((len(trees), _LEAVES))
        for number, tree in enumerate(trees):
            _unfold(tree, features[number], thresholds[number], rightward[number], leaves[number])
        shares = np.where(_TURNS, rightward[:, _PATHS], 1 - rightward[:, _PATHS])
        base = float((leaves * shares.prod(axis=2)).sum())
        tables: list[dict[int, Floats]] = []
        for number, by_node in enumerate(_shapley(features, shares, leaves)):
            tables.append({})
            for node in np.flatnonzero(np.isfinite(thresholds[number])):
                driver = driver_of[features[number, node]]
                tables[-1][driver] = tables[-1].get(driver, 0) + by_node[node]
        return cls(features, thresholds, tuple(tables), base)

    def add_contributions(self, values: Sequence[Floats], contributions: Floats) -> None:
        """Add to (drivers, n) the SHAP values of n rows, given as one array for each feature."""
        bits = (1 << np.arange(_NODES)).astype(np.uint8)
        for features, thresholds, table in zip(
            self.features, self.thresholds, self.tables, strict=True
        ):
            answers = np.zeros(contributions.shape[1], np.uint8)
            for feature, threshold, bit in zip(features, thresholds, bits, strict=True):
                answers += (values[feature] >= threshold).view(np.uint8) * bit
            patterns = answers.astype(np.intp)
            for driver, by_pattern in table.items():
                contributions[driver] += by_pattern.take(patterns, mode="wrap")


def to_outcome_unit(change: Floats, shift: Floats, slope_at_base: Floats | float) -> Floats:
    """(n,) the factors that turn SHAP values of the margin into SHAP values of the prediction.

    Each row's values total `shift`, its margin less the base margin. Multiplied by its factor,
    they total `change`, its prediction less the base prediction. A row at the base has no such
    quotient, and gets `slope_at_base`.
    """
    factors = np.full_like(change, slope_at_base)
    return np.asarray(np.divide(change, shift, out=factors, where=np.abs(shift) > 1e-9))


def _unfold(
    tree: Mapping[str, Any], features: Ints, thresholds: Floats, rightward: Floats, leaves: Floats
) -> None:
    """Write one tree into the arrays of a complete tree of depth 3.

    A leaf above that depth becomes splits that send every row left, down to a copy of the leaf.
    `rightward` gets the share of the training weight that each split sent right.
    """
    sources = [0]
    for node in range(_NODES):
        source = sources[node]
        left, right = tree["left_children"][source], tree["right_children"][source]
        if left < 0:
            left = right = source
        else:
            features[node] = tree["split_indices"][source]
            thresholds[node] = tree["split_conditions"][source]
            rightward[node] = tree["sum_hessian"][right] / tree["sum_hessian"][source]
        sources += [left, right]
    leaves[:] = [tree["split_conditions"][source] for source in sources[_NODES:]]


def _shapley(features: Ints, shares: Floats, leaves: Floats) -> Floats:
    """(trees, nodes, patterns) the Shapley value of each split's feature.

    Each leaf is a cooperative game among the three features on its path. A feature that is in the
    coalition follows the row, and one that is not takes each branch by that branch's share. Where a
    path splits twice on one feature, the two splits are merged into one player.
    """
    follows = (_ANSWERS[:, _PATHS] == _TURNS).transpose(2, 1, 0).astype(np.float32)
    present = [np.broadcast_to(step, (len(features), *step.shape)) for step in follows]
    absent = list(shares.astype(np.float32).transpose(2, 0, 1)[..., None])
    for first, second in combinations(range(DEPTH), 2):
        same = (features[:, _PATHS[:, first]] == features[:, _PATHS[:, second]])[..., None]
        for factors in (present, absent):
            factors[first] = np.where(same, factors[first] * factors[second], factors[first])
            factors[second] = np.where(same, 1, factors[second])
    values = np.zeros((len(features), _NODES, len(_ANSWERS)), np.float32)
    for step in range(DEPTH):
        one, other = (each for each in range(DEPTH) if each != step)
        alike = present[one] * present[other] + absent[one] * absent[other]
        mixed = present[one] * absent[other] + absent[one] * present[other]
        gains = leaves[..., None] * (present[step] - absent[step]) * (alike / 3 + mixed / 6)
        for leaf, node in enumerate(_PATHS[:, step]):
            values[:, node] += gains[:, leaf]
    return values
