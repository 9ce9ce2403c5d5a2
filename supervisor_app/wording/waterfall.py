"""The steps of a SHAP waterfall, from the average to one enterprise, for a chart or a brief."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.supervision.dossier import Dossier
from supervisor_app.language import ngettext
from supervisor_app.wording.drivers import driver_label


@dataclass(frozen=True, eq=False)
class Steps:
    """Step i runs from `edges[i]` to `edges[i + 1]`."""

    names: list[str]
    pulls: list[float]
    edges: Floats


def steps_of(labels: Sequence[str], pulls: Floats, base: float, most: int) -> Steps:
    """The `most` largest SHAP values get a step each, and all the others share one."""
    order = np.argsort(-np.abs(pulls), kind="stable")
    order = order[np.abs(pulls[order]) > 1e-9]
    shown = order if len(order) <= most + 1 else order[:most]
    names, steps = [labels[at] for at in shown], pulls[shown].tolist()
    if len(shown) < len(order):
        names.append(
            ngettext("{count} smaller factor", "{count} smaller factors", len(order) - most).format(
                count=len(order) - most
            )
        )
        steps.append(float(pulls[order[most:]].sum()))
    return Steps(names, steps, base + np.cumsum([0, *steps]))


def score_parts(dossier: Dossier, row: int) -> tuple[list[str], Floats, float]:
    """The drivers' labels, their SHAP values, and the base score, for one enterprise."""
    labels = [driver_label(each, dossier.rules.labels) for each in dossier.drivers]
    return labels, dossier.pulls[row], dossier.base_score
