"""Enterprises and classes compared: with other rules, with last year, and with peers."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import ABSENT, Floats, Ints, positions_in
from engine.progress import Progress, unwatched
from engine.supervision.assessment import (
    CLASSES,
    Assessment,
    class_thresholds,
    earned_levels,
    score,
)

NUDGE = 0.2
FIRM = 0.9
_TRIALS = 20
_PEERS_SHOWN = 8


def class_counts(assessment: Assessment) -> Ints:
    return np.bincount(assessment.levels, minlength=len(CLASSES))


def class_moves(before: Ints, after: Ints) -> Ints:
    """(3, 3) how many enterprises went from each level to each level."""
    count = len(CLASSES)
    present = before != ABSENT
    pairs = before[present].astype(np.intp) * count + after[present]
    moves: Ints = np.bincount(pairs, minlength=count * count)
    return moves.reshape(count, count)


def levels_in(other: Assessment, assessment: Assessment) -> Ints:
    """Each enterprise's level in another assessment, or `ABSENT`."""
    if other.enterprises is assessment.enterprises:
        return other.levels
    theirs, ours = (np.asarray(each.enterprises["id"]) for each in (other, assessment))
    levels: Ints = np.append(other.levels, np.int8(ABSENT))[positions_in(theirs, ours)]
    return levels


def firmness(assessment: Assessment, progress: Progress = unwatched) -> Floats:
    """(n,) the share of trials that keep each class when every weight moves by up to `NUDGE`."""
    nudges = np.random.default_rng(0).uniform(-NUDGE, NUDGE, (_TRIALS, len(assessment.weights)))
    kept = np.zeros(len(assessment.scores))
    for done, nudge in enumerate([*nudges, *-nudges]):
        progress(done / (2 * _TRIALS))
        weights = assessment.weights * (1 + nudge)
        scores = score(assessment.forecast.chances, weights, assessment.risk_terms)
        earned = earned_levels(scores, class_thresholds(scores, assessment.rules))
        kept += np.minimum(earned, assessment.ceilings) == assessment.levels
    return kept / (2 * _TRIALS)


@dataclass(frozen=True, eq=False)
class PeerGroup:
    """An enterprise within its group.

    position: its place by inspection priority, from 1.
    nearest: the rows around it in that order, itself among them.
    """

    size: int
    position: int
    finding_chance: float
    nearest: Ints


def peers_of(assessment: Assessment, row: int, groups: Ints) -> PeerGroup:
    """`groups` gives each enterprise's group, such as its industry, as a number."""
    members = assessment.order[groups[assessment.order] == groups[row]]
    position = int(np.flatnonzero(members == row)[0])
    start = max(0, min(position - _PEERS_SHOWN // 2, len(members) - _PEERS_SHOWN))
    chance = float(assessment.forecast.finding_chance[members].mean())
    return PeerGroup(len(members), position + 1, chance, members[start : start + _PEERS_SHOWN])
