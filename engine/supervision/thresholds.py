"""Moving a threshold. Side 0 lies between C and B, side 1 between B and A; they never cross."""

from dataclasses import replace

from engine.supervision.assessment import Assessment
from engine.supervision.rules import Rules


def by_shares(rules: Rules, side: int, share_below: float) -> Rules:
    return replace(rules, shares=_moved(rules.shares, side, share_below), cuts=None)


def by_scores(rules: Rules, side: int, score: float) -> Rules:
    return replace(rules, cuts=_moved(rules.cuts or (score, score), side, score))


def dragged(assessment: Assessment, side: int, score: float) -> Rules:
    """Put a threshold at a score, in whichever way the rules set their thresholds."""
    if assessment.rules.cuts:
        return by_scores(assessment.rules, side, round(score, 3))
    return by_shares(assessment.rules, side, round(float((assessment.scores < score).mean()), 3))


def _moved(pair: tuple[float, float], side: int, value: float) -> tuple[float, float]:
    return (min(pair[0], value), value) if side else (value, max(pair[1], value))
