"""The analyst's charts of a tested model, each worked out when it is first asked for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure

from engine.arrays import Floats
from engine.learning.sampling import sample_positions
from engine.progress import Progress
from engine.studies import analysis
from engine.studies.forecasting import Inquiry
from engine.studies.trials import Trial
from supervisor_app.charts.study import MOST_POINTS, by_industry, on_axes
from supervisor_app.charts.style import Drawing
from supervisor_app.charts.waterfall import shortened
from supervisor_app.language import N_, _, numeral, pgettext
from supervisor_app.palette import Palette
from supervisor_app.wording.studies import feature_label
from supervisor_app.wording.studies_analysis import GROUPS, modelled_label

_SHOWN = 14
_MAPPED = 10
_SWARMED = 600


class DriverCharts:
    """Draws the charts of one tested model. A chart of a single feature is of `feature`."""

    def __init__(self, inquiry: Inquiry, trial: Trial) -> None:
        self.inquiry, self.trial = inquiry, trial
        self._target = modelled_label(inquiry, trial.set_up)
        unit = _("log-odds") if trial.model.loss.logistic else self._target
        self._pull = _("SHAP value ({unit})").format(unit=unit)
        self._shap: analysis.Shap | None = None

    def shap(self, progress: Progress) -> analysis.Shap:
        self._shap = self._shap or analysis.shap(self.trial, progress)
        return self._shap

    def bar(self, feature: str, progress: Progress) -> Drawing:
        axis = _("Mean size of the {value}").format(value=self._pull)
        return _bars(self._labels(), self.shap(progress).importance, axis)

    def beeswarm(self, feature: str, progress: Progress) -> Drawing:
        shap = self.shap(progress)
        order, labels = shap.order[:_SHOWN], self._labels()
        rows = sample_positions(len(shap.pulls), _SWARMED)

        def draw(axes: Axes, palette: Palette) -> None:
            axes.axvline(0, color=palette.line)
            pulls = shap.pulls[np.ix_(rows, order)].T
            heights = [
                _swarm(each, float(np.ptp(pulls))) - place for place, each in enumerate(pulls)
            ]
            shades = [_shades(shap.values[rows, at]) for at in order]
            _dots(
                axes, palette, pulls, np.array(heights), np.array(shades), _("Value of the feature")
            )
            axes.set_yticks(-np.arange(len(order)), [labels[at] for at in order])

        return on_axes(draw, self._pull)

    def dependence(self, feature: str, progress: Progress) -> Drawing:
        shap = self.shap(progress)
        at = shap.names.index(feature)
        partner = shap.partner(at)

        def draw(axes: Axes, palette: Palette) -> None:
            axes.axhline(0, color=palette.line)
            shades, name = _shades(shap.values[:, partner]), feature_label(shap.names[partner])
            _dots(axes, palette, shap.values[:, at], shap.pulls[:, at], shades, name)

        return on_axes(draw, feature_label(feature), self._pull)

    def interactions(self, feature: str, progress: Progress) -> Drawing:
        sizes = analysis.interactions(self.trial, progress)
        order = np.argsort(-sizes.max(axis=0), kind="stable")[:_MAPPED]
        labels = self._labels()
        return _map([labels[at] for at in order], sizes[np.ix_(order, order)], signed=False)

    def permutation(self, feature: str, progress: Progress) -> Drawing:
        growth = 100 * analysis.permutation(self.trial, progress)
        return _bars(self._labels(), growth, _("Growth of the error when it is shuffled (%)"))

    def impurity(self, feature: str, progress: Progress) -> Drawing:
        shares = 100 * analysis.impurity(self.trial)
        return _bars(self._labels(), shares, _("Share of the importance (%)"))

    def groups(self, feature: str, progress: Progress) -> Drawing:
        shares = analysis.grouped(self.shap(progress), self.inquiry.description.features)
        labels, sizes = [_(GROUPS[name]) for name in shares], np.array(list(shares.values()))
        return _bars(labels, 100 * sizes, _("Share of the importance (%)"))

    def partial(self, feature: str, progress: Progress) -> Drawing:
        grid, means = analysis.partial_dependence(self.trial, feature)
        return on_axes(
            lambda axes, palette: axes.plot(grid, means, "o-", markersize=4),
            feature_label(feature),
            _("Mean prediction: {name}").format(name=self._target),
        )

    def correlations(self, feature: str, progress: Progress) -> Drawing:
        shap = self.shap(progress)
        names = [shap.names[at] for at in shap.order[:_MAPPED]]
        labels = [shortened(each) for each in (*map(feature_label, names), self._target)]
        return _map(labels, analysis.correlations(self.trial, names), signed=True)

    def fit(self, feature: str, progress: Progress) -> Drawing:
        rows = sample_positions(len(self.trial.test), MOST_POINTS)
        truth, predicted = self.trial.test.truth[rows], self.trial.predicted[rows]

        def scatter(axes: Axes, palette: Palette) -> None:
            axes.plot(truth, predicted, "o", markersize=3.5, mew=0, alpha=0.4)
            axes.axline(
                (float(truth.mean()),) * 2, slope=1, color=palette.text, linewidth=0.8, ls="--"
            )

        def histograms(axes: Axes, palette: Palette) -> None:
            sides = [np.clip(predicted[truth == value], 0, 1) for value in (1, 0)]
            axes.hist(sides, bins=10, range=(0, 1), label=[_("Actually yes"), _("Actually no")])
            axes.legend()

        if self.trial.recipe.loss.logistic:
            return on_axes(histograms, _("Predicted chance"), _("Enterprises"))
        return on_axes(scatter, _("Actual: {name}").format(name=self._target), _("Predicted"))

    def industries(self, feature: str, progress: Progress) -> Drawing:
        return by_industry(self.inquiry.study)

    def complexity(self, feature: str, progress: Progress) -> Drawing:
        curves = analysis.complexity(self.trial, progress)

        def draw(figure: Figure, palette: Palette) -> None:
            panels = figure.subplots(1, 2, sharey=True)
            for axes, curve, name in zip(panels, curves, (_("Trees"), _("Depth")), strict=True):
                axes.plot(curve.sizes, curve.test, "o-", markersize=3, label=_("Test rows"))
                axes.plot(curve.sizes, curve.train, "--", label=_("Training rows"))
                axes.locator_params("x", integer=True)
                axes.set_xlabel(name)
            panels[0].set_ylabel("RMSE")
            panels[0].legend()

        return draw

    def _labels(self) -> list[str]:
        return [shortened(feature_label(name), 36) for name in self.trial.names]


@dataclass(frozen=True)
class DriverChart:
    """A chart on offer. Its `title`, and its `reading` (how to read it), are untranslated."""

    draw: Callable[[DriverCharts, str, Progress], Drawing]
    title: str
    reading: str
    of_one_feature: bool = False


DRIVER_CHARTS = (
    DriverChart(
        DriverCharts.bar,
        N_("SHAP importance"),
        N_("How far each feature moves a prediction, on average."),
    ),
    DriverChart(
        DriverCharts.beeswarm,
        N_("SHAP beeswarm"),
        N_("A dot for each enterprise. To the right, the feature raises the prediction."),
    ),
    DriverChart(
        DriverCharts.fit, N_("Predicted against actual"), N_("On rows that the model had not seen.")
    ),
    DriverChart(
        DriverCharts.dependence,
        N_("SHAP dependence"),
        N_("A feature's effect at each of its values, coloured by the one that most changes it."),
        True,
    ),
    DriverChart(
        DriverCharts.interactions,
        N_("SHAP interactions"),
        N_("How much each pair of features does together, beyond what they do alone."),
    ),
    DriverChart(
        DriverCharts.permutation,
        N_("Permutation importance"),
        N_("How much worse the model gets when a feature is scrambled."),
    ),
    DriverChart(
        DriverCharts.impurity,
        N_("Impurity importance"),
        N_("Each feature's share of the trees' gain. The default's trees only refine a line."),
    ),
    DriverChart(
        DriverCharts.groups,
        N_("Importance by group"),
        N_("SHAP values, summed within each of the paper's groups of features."),
    ),
    DriverChart(
        DriverCharts.partial,
        N_("Partial dependence"),
        N_("The mean prediction if every enterprise had this value."),
        True,
    ),
    DriverChart(
        DriverCharts.correlations,
        N_("Correlation map"),
        N_("From -1 to 1: how closely the main features and the target move together."),
    ),
    DriverChart(
        DriverCharts.industries,
        N_("The target by industry"),
        N_("Last known values in the largest industries, with the number of enterprises."),
    ),
    DriverChart(
        DriverCharts.complexity,
        N_("Error against trees and depth"),
        N_("Where the test error turns upward, the model has begun to learn noise."),
    ),
)


def _bars(labels: Sequence[str], sizes: Floats, axis: str) -> Drawing:
    order = np.argsort(-sizes, kind="stable")[:_SHOWN][::-1]

    def draw(axes: Axes, palette: Palette) -> None:
        bars = axes.barh(np.arange(len(order)), sizes[order], 0.65)
        spec = f"z,.{_decimals(float(np.abs(sizes).max()))}f"
        axes.bar_label(bars, fmt=lambda size: numeral(size, spec), padding=4)
        axes.set_yticks(np.arange(len(order)), [labels[at] for at in order])
        axes.margins(x=0.1, y=0.02)

    return on_axes(draw, axis)


def _map(labels: Sequence[str], values: Floats, signed: bool) -> Drawing:
    """A heat map. Its columns are labelled by number, which leaves more room for the cells."""

    def draw(axes: Axes, palette: Palette) -> None:
        top = 1.0 if signed else float(values.max()) or 1.0
        inks = [palette.good, palette.surface, palette.bad][not signed :]
        colours = LinearSegmentedColormap.from_list("", inks)
        axes.imshow(values, colours, aspect="auto", vmin=-top * signed, vmax=top)
        for (line, place), value in np.ndenumerate(values):
            if signed or line != place:
                ink = palette.surface if abs(value) > 0.6 * top else palette.text
                text = numeral(float(value), f"z.{_decimals(top)}f")
                axes.text(place, line, text, ha="center", va="center", color=ink, in_layout=False)
        numbers = range(len(labels))
        axes.set_xticks(numbers, [str(at + 1) for at in numbers])
        axes.set_yticks(numbers, [f"{labels[at]}  {at + 1}" for at in numbers])

    return on_axes(draw)


def _decimals(largest: float) -> int:
    """The number of decimals that shows the largest value with three digits."""
    return int(np.clip(2 - np.floor(np.log10(largest or 1)), 0, 6))


def _dots(axes: Axes, palette: Palette, x: Floats, y: Floats, shades: Floats, name: str) -> None:
    """A scatter plot coloured by `shades`. A dot whose shade is unknown is grey."""
    colours = LinearSegmentedColormap.from_list("", [palette.good, palette.series[3], palette.bad])
    blank = np.isnan(shades)
    axes.plot(x[blank], y[blank], ".", color=palette.muted, markersize=4, mew=0, alpha=0.5)
    dots = axes.scatter(x[~blank], y[~blank], 8, shades[~blank], cmap=colours, vmin=0, vmax=1, lw=0)
    scale = axes.figure.colorbar(dots, ax=axes, label=name, aspect=40, pad=0.02)
    scale.set_ticks(
        [0, 1],
        labels=[pgettext("value of a feature", "Low"), pgettext("value of a feature", "High")],
    )


def _shades(values: Floats) -> Floats:
    """Values scaled from 0 to 1 for colouring, so that a few extremes do not wash out the rest."""
    known = values[~np.isnan(values)]
    if not known.size:
        return values
    low, high = np.quantile(known, [0.05, 0.95])
    low, high = (low, high) if high > low else (known.min(), known.max())
    return np.asarray(np.clip((values - low) / ((high - low) or 1), 0, 1))


def _swarm(pulls: Floats, span: float) -> Floats:
    """A vertical offset for each dot, so that dots of similar value pile up and do not overlap."""
    bins = ((pulls - pulls.min()) / (span or 1) * 120).astype(int)
    crowds = np.bincount(bins)
    widths = 0.38 * crowds[bins] / crowds.max()
    return np.asarray(np.random.default_rng(0).uniform(-widths, widths))
