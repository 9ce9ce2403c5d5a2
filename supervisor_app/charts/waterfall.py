"""The SHAP waterfall: from the average to one enterprise, a bar for each driver."""

from collections.abc import Sequence

import numpy as np
from matplotlib.figure import Figure

from engine.arrays import Floats
from engine.supervision.dossier import Dossier
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _, numeral
from supervisor_app.palette import Palette
from supervisor_app.wording.waterfall import score_parts, steps_of
from supervisor_app.wording.widths import text_width

_LABEL_WIDTH = 30
_LINE_WIDTH = 28


def score_waterfall(dossier: Dossier, row: int, most: int = 7) -> Drawing:
    return waterfall(*score_parts(dossier, row), _("Score (higher is better)"), most=most)


def waterfall(
    labels: Sequence[str],
    pulls: Floats,
    base: float,
    axis: str,
    *,
    higher_is_better: bool = True,
    most: int = 7,
) -> Drawing:
    fall = steps_of(labels, pulls, base, most)
    names, steps, edges = [folded(each) for each in fall.names], fall.pulls, fall.edges
    decimals = 2 if np.ptp(edges) >= 0.3 else 3

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        good, bad = palette.good, palette.bad
        inks = [good if (step > 0) == higher_is_better else bad for step in steps]
        places = np.arange(len(steps)) + 1
        axes.barh(places, steps, left=edges[:-1], height=0.6, color=inks)
        stops = np.arange(len(edges))
        axes.vlines(edges, stops, stops + 1, color=palette.muted, linewidth=0.6)
        axes.plot(edges[[0, -1]], [0, len(edges)], "o", color=palette.text, markersize=5)
        figures = [
            (edges[0], numeral(edges[0], f"z.{decimals}f")),
            *(
                (max(edges[at : at + 2]), numeral(step, f"+.{decimals}f"))
                for at, step in enumerate(steps)
            ),
            (edges[-1], numeral(edges[-1], f"z.{decimals}f")),
        ]
        for place, (x, text) in enumerate(figures):
            axes.annotate(text, (x, place), (6, 0), textcoords="offset points", va="center")
        axes.set_yticks(range(len(figures)), [_("Average"), *names, _("This enterprise")])
        low, high = float(edges.min()), float(edges.max())
        span = high - low or 1.0
        axes.set_xlim(low - 0.06 * span, high + 0.3 * span)
        axes.set_ylim(len(edges) + 0.6, -0.6)
        axes.locator_params("x", nbins=4)
        axes.tick_params(axis="y", length=0)
        axes.spines["left"].set_visible(False)
        axes.set_xlabel(axis)

    return draw


def shortened(text: str, width: int = _LABEL_WIDTH) -> str:
    """A label cut to a width in which a Chinese character counts twice."""
    spans = np.cumsum(list(map(text_width, text)))
    kept = int(np.searchsorted(spans, width, side="right"))
    return text if kept == len(text) else text[: kept - 1] + "…"


def folded(text: str) -> str:
    """A label on at most two lines."""
    if shortened(text, _LINE_WIDTH) == text:
        return text
    fits = len(shortened(text, _LINE_WIDTH))
    cut = max(text.rfind(", ", 0, fits) + 1, text.rfind("，", 0, fits) + 1) or text.rfind(
        " ", 0, fits
    )
    cut = cut if cut > 0 else fits - 1
    return f"{text[:cut]}\n{shortened(text[cut:].strip(), _LINE_WIDTH)}"
