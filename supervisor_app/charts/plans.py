"""Charts of a plan: what it should find, how far it has come and what it did find."""

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from engine.planning.drawing.outlook import Outlook
from engine.planning.plan import SelectedBy
from engine.planning.summary import PlanProgress
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _, numeral
from supervisor_app.palette import Palette
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.plans import selected_label


def outlook_chart(outlook: Outlook, visits: int) -> Drawing:
    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        at_random = outlook.rate * outlook.visits
        axes.fill_between(outlook.visits, at_random, outlook.curve, color=palette.accent_tint)
        axes.plot(outlook.visits, outlook.curve, color=palette.accent, label=_("With this plan"))
        axes.plot(
            outlook.visits, at_random, "--", color=palette.muted, label=_("Plain random draw")
        )
        if outlook.visits[0] <= visits <= outlook.visits[-1]:
            for found, ink, shift in (
                (outlook.planned, palette.accent, (-14, 8)),
                (outlook.at_random, palette.muted, (12, -13)),
            ):
                axes.plot(visits, found, "o", color=ink)
                text = numeral(found, ",.0f") if found >= 10 else numeral(found, ".1f")
                axes.annotate(text, (visits, found), shift, textcoords="offset points", ha="center")
        axes.margins(y=0.1)
        axes.set(xlabel=_("Visits"), ylabel=_("Expected findings"), xlim=(0, None), ylim=(0, None))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True))
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.grid(axis="y")
        _legend_above(axes)

    return draw


def months_chart(headway: PlanProgress) -> Drawing:
    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        months = list(headway.months)
        reported, planned = zip(*headway.months.values(), strict=True)
        axes.bar(months, planned, 0.7, color=palette.line, label=_("Planned"))
        axes.bar(months, reported, 0.7, color=palette.accent, label=_("Reported"))
        axes.set_xticks(months)
        axes.set_xlabel(_("Month planned"))
        axes.yaxis.set_major_locator(MaxNLocator(3, integer=True))
        _legend_above(axes)

    return draw


def rates_chart(headway: PlanProgress) -> Drawing:
    """Each kind of visit's finding rate, with its 95% interval."""
    kinds = [SelectedBy.RISK, SelectedBy.RANDOM]
    kinds += [SelectedBy.REQUIRED] if headway.rates[SelectedBy.REQUIRED].inspected else []

    def draw(figure: Figure, palette: Palette) -> None:
        axes = figure.subplots()
        for place, kind in enumerate(kinds):
            found = headway.rates[kind]
            ink = palette.accent if kind is SelectedBy.RISK else palette.muted
            if found.rate is None:
                axes.text(0.02, place, _("No inspection yet"), va="center", color=palette.muted)
                continue
            axes.hlines(place, *found.interval, color=ink, linewidth=5, alpha=0.35)
            axes.plot(found.rate, place, "o", color=ink, clip_on=False)
            shift, side = ((0, 7), "center") if found.rate > 0.04 else ((3, 7), "left")
            text = percent(found.rate)
            axes.annotate(text, (found.rate, place), shift, textcoords="offset points", ha=side)
        axes.set_yticks(range(len(kinds)), [selected_label(kind) for kind in kinds])
        axes.set(xlim=(0, 1), ylim=(len(kinds) - 0.6, -0.8))
        axes.set_xlabel(_("Finding rate, with its 95% interval"))
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.tick_params(axis="y", length=0, pad=8)
        axes.grid(axis="x")

    return draw


def _legend_above(axes: Axes) -> None:
    axes.legend(loc="lower right", bbox_to_anchor=(1, 1), ncols=2, borderpad=0)
