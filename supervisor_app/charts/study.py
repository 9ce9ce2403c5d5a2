"""The charts of a study's result: one firm's waterfall, claims against performance, tuning."""

from collections.abc import Callable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from engine.learning.sampling import sample_positions
from engine.studies.risk import CLAIMS, HIGH, UNKNOWN
from engine.studies.study import Study
from engine.studies.targets import TargetScale
from engine.studies.tuning import Tuning
from supervisor_app.charts.style import Drawing
from supervisor_app.charts.waterfall import shortened, waterfall
from supervisor_app.language import _, numeral
from supervisor_app.palette import Palette
from supervisor_app.wording.risks import band_label
from supervisor_app.wording.studies import feature_label, target_label
from supervisor_app.wording.studies_analysis import OPTIMISERS

MOST_POINTS = 3000
_MOST_INDUSTRIES = 15


def on_axes(draw: Callable[[Axes, Palette], object], across: str = "", up: str = "") -> Drawing:
    """A chart of one pair of axes, with their labels."""

    def drawing(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        axes.set(xlabel=across, ylabel=up)
        draw(axes, palette)

    return drawing


def titled(drawing: Drawing, title: str) -> Drawing:
    def draw(figure: Figure, palette: Palette) -> None:
        drawing(figure, palette)
        figure.suptitle(title, x=0.01, ha="left", fontsize=11)

    return draw


def firm_waterfall(study: Study, row: int, most: int = 5) -> Drawing | None:
    if not study.drivers or np.isnan(study.basis[row]):
        return None
    axis, grades = target_label(study), study.target.grades
    if grades:
        axis = f"{axis} (1 = {grades[0]}, {len(grades)} = {grades[-1]})"
    return waterfall(
        list(map(feature_label, study.drivers)),
        study.pulls[row].astype(float),
        study.base,
        axis,
        higher_is_better=study.target.better >= 0,
        most=most,
    )


def claims_and_performance(study: Study, row: int | None = None) -> Drawing | None:
    """Firms above the diagonal claim more than they do."""
    sides, levels = study.sides, study.levels
    if sides is None or levels is None:
        return None
    rows = sample_positions(len(sides), MOST_POINTS)
    rows = rows[levels[rows] != UNKNOWN]

    def draw(axes: Axes, palette: Palette) -> None:
        inks = (palette.muted, palette.caution, palette.bad)
        for level, (ink, marker) in enumerate(zip(inks, ".o^", strict=True)):
            claims, does = sides[rows[levels[rows] == level]].T
            alpha = 0.8 if level == HIGH else 0.4
            axes.plot(
                does, claims, marker, color=ink, ms=3.5, mew=0, alpha=alpha, label=band_label(level)
            )
        axes.axline((0, 0), slope=1, color=palette.text, linewidth=0.8, linestyle="--")
        if row is not None:
            axes.plot(*sides[row, ::-1], "o", ms=11, mfc="none", mew=2, color=palette.text)
        axes.legend(loc="lower left", bbox_to_anchor=(0, 1), ncols=3, markerscale=2, borderpad=0)

    if study.code == CLAIMS:
        return on_axes(draw, _("Clean record, against its industry"), _("Certificates"))
    return on_axes(draw, _("ESG performance, against its industry"), _("ESG disclosure"))


def by_industry(study: Study) -> Drawing:
    """A box for each of the largest industries, or a bar for the share of yes."""
    known = ~np.isnan(study.current)
    industries = study.firms["industry"].to_numpy()[known]
    values = study.current[known]

    def draw(axes: Axes, palette: Palette) -> None:
        names = study.firms["industry"][known].value_counts().index[:_MOST_INDUSTRIES]
        groups = sorted(((values[industries == n], n) for n in names), key=lambda g: g[0].mean())
        samples = [sample for sample, _name in groups]
        places = np.arange(len(groups))
        if study.target.scale is TargetScale.YES_NO:
            axes.barh(places, [each.mean() for each in samples], 0.6)
        else:
            axes.boxplot(
                samples,
                positions=places,
                orientation="horizontal",
                showfliers=False,
                patch_artist=True,
                boxprops={"facecolor": palette.accent_tint, "edgecolor": palette.accent},
                medianprops={"color": palette.accent, "linewidth": 2},
                whiskerprops={"color": palette.muted},
                capprops={"color": palette.muted},
            )
        labels = [
            f"{shortened(name or _('Unknown'))} ({numeral(len(each))})" for each, name in groups
        ]
        axes.set_yticks(places, labels)
        if grades := study.target.grades:
            axes.set_xticks(range(1, len(grades) + 1), grades)
        axes.grid(axis="x")

    return on_axes(draw, target_label(study))


def convergence(tuning: Tuning) -> Drawing:
    def draw(axes: Axes, palette: Palette) -> None:
        for course, style in zip(tuning.courses, ("-", "--", "-.") * 2, strict=False):
            trials, name = np.arange(len(course.curve)) + 1, _(OPTIMISERS[course.optimiser])
            axes.plot(
                trials,
                course.curve,
                style,
                drawstyle="steps-post",
                label=name,
                marker="o",
                ms=4,
                markevery=[-1],
            )
        axes.axhline(tuning.start_rmse, color=palette.muted, linestyle=":", label=_("Untuned"))
        axes.set_xlim(0, max(5, 1.03 * axes.get_xlim()[1]))
        axes.locator_params("x", integer=True)
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    return on_axes(draw, _("Settings tried"), _("Lowest RMSE so far"))
