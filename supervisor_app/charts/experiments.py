"""The paper's experiments: the variants side by side, and their sensitivity to k."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from engine.factorisation.trials import Contender
from engine.jobs.experiments import Experiments
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _, numeral
from supervisor_app.palette import Palette
from supervisor_app.wording.patterns import MEASURES, contender_label, measure_title

# Each contender's place in the palette's series, its marker and its line.
_LOOKS = {
    Contender.COMMONER: (6, "", "--"),
    Contender.MEBF: (3, "v", ":"),
    Contender.MEBF_PLUS: (2, "s", ":"),
    Contender.MEBF_PLUS_PLUS: (4, "D", ":"),
    Contender.POLISHED_PLUS: (1, "^", "-"),
    Contender.POLISHED_PLUS_PLUS: (0, "o", "-"),
}


def comparison_chart(experiments: Experiments) -> Drawing:
    """A bar for each contender under each measure."""

    def draw(figure: Figure, palette: Palette) -> None:
        scores = [experiments.compared(each) for each in Contender]
        labels = [contender_label(each) for each in Contender]
        colours = [palette.series[_LOOKS[each][0]] for each in Contender]
        for measure, axes in _panels(figure, shared=True):
            values = [getattr(each, measure) for each in scores]
            bars = axes.barh(labels, values, height=0.62, color=colours)
            axes.bar_label(bars, fmt=lambda value: numeral(value, ".3f"), padding=4)
            axes.set(xlim=(0, 1.35 * max(*values, 0.001)), ylim=(len(values) - 0.5, -0.5))
            axes.set_xticks([])
            axes.tick_params(length=0)
            axes.spines["bottom"].set_visible(False)

    return draw


def sensitivity_chart(experiments: Experiments) -> Drawing:
    """Each measure against the number of patterns."""

    def draw(figure: Figure, palette: Palette) -> None:
        for measure, axes in _panels(figure, shared=False):
            for contender, (colour, marker, line) in _LOOKS.items():
                values = [getattr(each, measure) for each in experiments.by_k(contender)]
                sizes = range(1, len(values) + 1)
                axes.plot(
                    sizes,
                    values,
                    color=palette.series[colour],
                    marker=marker,
                    markersize=4,
                    linestyle=line,
                    linewidth=1.4,
                    label=contender_label(contender),
                )
            axes.set(xticks=sizes, xlabel=_("Number of patterns (k)"))
            axes.yaxis.set_major_locator(MaxNLocator(5))
            axes.grid(axis="y")
        figure.legend(*axes.get_legend_handles_labels(), loc="outside lower center", ncols=6)

    return draw


def _panels(figure: Figure, shared: bool) -> list[tuple[str, Axes]]:
    panels = list(zip(MEASURES, figure.subplots(1, len(MEASURES), sharey=shared), strict=True))
    for measure, axes in panels:
        axes.set_title(measure_title(measure))
    return panels
