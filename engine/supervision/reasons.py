"""Which drivers to give as an enterprise's reasons."""

import numpy as np

from engine.arrays import Ints
from engine.supervision.assessment import A, C
from engine.supervision.dossier import Dossier

NO_DRIVER = -1
# A SHAP value under this share of an enterprise's largest is not worth a sentence.
_FAINT = 0.08


def main_drivers(dossier: Dossier, most: int = 3) -> Ints:
    """(rows, most) the drivers that best account for each class, padded with `NO_DRIVER`.

    Class C is explained by what lowers the score, class A by what raises it, and class B by
    either. A fact that sounds good is never given as the reason for a lower score, nor the reverse,
    and nor is a fact that is about average. The waterfall chart still shows them all.
    """
    pulls = dossier.pulls
    leaning = np.column_stack([each.leaning[each.fact_of] for each in dossier.drivers])
    ordinary = np.column_stack([each.ordinary[each.fact_of] for each in dossier.drivers])
    direction = np.sign(pulls)
    levels = dossier.levels[:, None]
    opposed = ((levels == C) & (direction > 0)) | ((levels == A) & (direction < 0))
    strength = np.where(ordinary | (leaning * direction < 0), 0, np.abs(pulls))
    wanted = np.where(opposed, 0, strength)
    strength = np.where(wanted.any(axis=1, keepdims=True), wanted, strength)
    strongest = np.argsort(-strength, axis=1, kind="stable")[:, :most]
    kept = np.take_along_axis(strength, strongest, axis=1)
    return np.where(kept > np.maximum(_FAINT * kept[:, :1], 1e-9), strongest, NO_DRIVER)
