"""The distribution of scores, coloured by class, with its two thresholds."""

import numpy as np
from matplotlib.figure import Figure

from engine.supervision.assessment import CLASSES, Assessment
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _
from supervisor_app.palette import Palette

_BINS = 60
# The few most extreme scores join the end bars, or they would squeeze the rest into a corner.
_TAIL = 0.01


def score_distribution(assessment: Assessment, *, compact: bool = False) -> Drawing:
    """A vetoed enterprise shows in its class's colour on the far side of a threshold."""

    def draw(figure: Figure, palette: Palette) -> None:
        thresholds = assessment.thresholds
        low, high = np.quantile(assessment.scores, (_TAIL, 1 - _TAIL), method="nearest").tolist()
        low, high = min(low, thresholds[0]), max(high, thresholds[1])
        scores = assessment.scores.clip(low, high)
        pad = 0.02 * (high - low) or 0.5
        edges = np.linspace(low - pad, high + pad, _BINS + 1)
        axes, below = figure.subplots(), np.zeros(_BINS)
        for level, letter in enumerate(CLASSES):
            above = below + np.histogram(scores[assessment.levels == level], edges)[0]
            colour = palette.fill_of_class(letter)
            axes.stairs(above, edges, baseline=below, fill=True, color=colour, label=letter)
            below = above
        axes.set_xlim(edges[0], edges[-1])
        axes.set_ylim(0, below.max() * 1.3)
        sides = (("C/B ", "right"), (" B/A", "left"))
        for threshold, (text, side) in zip(thresholds, sides, strict=True):
            axes.axvline(threshold, color=palette.text, linewidth=1, linestyle=(0, (3, 2)))
            where = axes.get_xaxis_transform()
            axes.text(threshold, 1, text, transform=where, ha=side, va="top", fontsize=8)
        axes.locator_params("x", nbins=5)
        if compact:
            axes.set_yticks([])
            axes.spines["left"].set_visible(False)
            axes.set_ylabel(_("Score"), rotation=0, ha="right", va="center", labelpad=4)
            axes.tick_params(length=2, pad=1, labelsize=8)
        else:
            axes.set_xlabel(_("Score (higher is better)"))
            axes.set_ylabel(_("Enterprises"))
            axes.locator_params("y", nbins=4, integer=True)

    return draw
