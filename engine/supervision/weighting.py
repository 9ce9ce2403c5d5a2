"""Ways to weigh the indicators. Each sets only the sizes: direction comes from the bad value."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from engine.arrays import Floats
from engine.supervision.assessment import Assessment
from engine.supervision.rules import Judgement, Rules

KEY, GENERAL = 1.0, 0.5
CONSISTENT = 0.1
# Saaty's random consistency index, for 1 to 10 items.
_RANDOM_INDEX = (0, 0, 0.58, 0.90, 1.12, 1.24, 1.32, 1.41, 1.45, 1.49)
MOST_FOR_AHP = len(_RANDOM_INDEX)


class Scheme(StrEnum):
    PAPER = "paper"
    AHP = "ahp"
    ENTROPY = "entropy"
    CRITIC = "critic"


@dataclass(frozen=True, eq=False)
class Pairwise:
    """`sizes` add up to 1. A consistency ratio above `CONSISTENT` means contradictions."""

    sizes: Floats
    consistency_ratio: float


def ahp(names: Sequence[str], judgements: Sequence[Judgement]) -> Pairwise:
    """The principal eigenvector of the comparisons. A pair that was not judged is equal."""
    count = len(names)
    matrix = np.ones((count, count))
    for first, second, ratio in judgements:
        if first in names and second in names:
            i, j = names.index(first), names.index(second)
            matrix[i, j], matrix[j, i] = ratio, 1 / ratio
    values, vectors = np.linalg.eig(matrix)
    principal = int(values.real.argmax())
    sizes = np.abs(vectors[:, principal].real)
    index = _RANDOM_INDEX[min(count, MOST_FOR_AHP) - 1]
    excess = max(0.0, float(values[principal].real) - count)
    return Pairwise(sizes / sizes.sum(), excess / (count - 1) / index if index else 0.0)


def entropy_sizes(bad: Floats) -> Floats:
    """1 - entropy of each column of a 0/1 matrix, over its known cells. A constant one gets 0."""
    known, ones = np.isfinite(bad).sum(axis=0), np.nansum(bad, axis=0)
    varies = (ones > 0) & (ones < known)
    return np.where(varies, 1 - np.log(np.maximum(ones, 1)) / np.log(np.maximum(known, 2)), 0.0)


def critic_sizes(bad: Floats) -> Floats:
    """Each column's standard deviation times its conflict with the others, the sum of 1 - r."""
    known = np.isfinite(bad).astype(float)
    values = np.nan_to_num(bad)
    both = np.maximum(known.T @ known, 1)
    means = values.T @ known / both
    spread = np.sqrt(means * (1 - means))
    scale = spread * spread.T
    covariance = values.T @ values / both - means * means.T
    correlation = np.divide(covariance, scale, out=np.zeros_like(scale), where=scale > 0)
    varies = spread.diagonal() > 0
    sizes: Floats = spread.diagonal() * np.maximum(1 - correlation, 0)[:, varies].sum(axis=1)
    return sizes


def key_indicators(assessment: Assessment) -> frozenset[str]:
    """Those whose present weight is nearer the paper's key weight than its general one."""
    return frozenset(i.name for i in assessment.indicators if abs(i.weight) > (KEY + GENERAL) / 2)


def weighed(assessment: Assessment, scheme: Scheme, key: Collection[str] = ()) -> Rules:
    """The assessment's rules with a scheme's weights, which keep the present total size."""
    indicators, forecast = assessment.indicators, assessment.forecast
    if scheme is Scheme.PAPER:
        sizes: Floats = np.array([KEY if each.name in key else GENERAL for each in indicators])
    else:
        values = forecast.last_value
        bad = np.where([each.bad for each in indicators], values, 1 - values)
        if scheme is Scheme.AHP:
            sizes = ahp(forecast.names, assessment.rules.judgements).sizes
        else:
            sizes = entropy_sizes(bad) if scheme is Scheme.ENTROPY else critic_sizes(bad)
        sizes = sizes if sizes.sum() > 1e-12 else np.ones(len(indicators))
        sizes = sizes / sizes.sum() * (np.abs(assessment.weights).sum() or 1.0)
    rules = assessment.rules
    for each, size in zip(indicators, sizes.round(3).tolist(), strict=True):
        rules = rules.with_indicator(replace(each, weight=size).with_bad(each.bad))
    return rules
