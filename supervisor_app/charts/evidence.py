"""Charts of the forward test: findings against visits, calibration, and the methods by year."""

import math

from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, PercentFormatter, StrMethodFormatter

from engine.evidence.baselines import Baseline
from engine.evidence.payoff import Payoff
from engine.forecasting.methods import Method
from engine.jobs.evidence import EvidenceSummary
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _, ngettext
from supervisor_app.palette import Palette
from supervisor_app.wording import evidence as words


def findings_chart(payoff: Payoff) -> Drawing:
    def draw(figure: Figure, palette: Palette) -> None:
        axes, curve = figure.subplots(), payoff.curve
        axes.fill_between(curve.visits, curve.at_random, curve.planned, color=palette.accent_tint)
        for column, found, name, ink, style in (
            ("top", payoff.top, _("Top of the list"), palette.series[1], ":"),
            ("planned", payoff.planned, _("Default draw"), palette.accent, "-"),
            ("at_random", payoff.at_random, _("Plain random draw"), palette.muted, "--"),
        ):
            if not math.isnan(found):
                told = curve.dropna(subset=column)
                label = f"{name}  {words.count(found)}"
                axes.plot(told.visits, told[column], style, color=ink, linewidth=2, label=label)
                axes.plot(payoff.visits, found, "o", color=ink, clip_on=False)
        axes.vlines(payoff.visits, payoff.low, payoff.high, palette.accent, linewidth=6, alpha=0.3)
        axes.set(xlabel=_("Visits"), ylabel=_("Problems found"), xlim=(0, None), ylim=(0, None))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(6, integer=True))
            axis.set_major_formatter(StrMethodFormatter("{x:,g}"))
        axes.grid(axis="y")
        title = ngettext("At {visits:,} visit", "At {visits:,} visits", payoff.visits).format(
            visits=payoff.visits
        )
        axes.legend(loc="upper left", title=title, alignment="left")

    return draw


def calibration_chart(appraisal: EvidenceSummary) -> Drawing:
    def draw(figure: Figure, palette: Palette) -> None:
        axes, bands = figure.subplots(), appraisal.calibration
        reach = min(1.0, 1.08 * max(bands.chance.max(), bands.high.max()))
        axes.plot((0, reach), (0, reach), "--", color=palette.muted, linewidth=1)
        axes.vlines(bands.chance, bands.low, bands.high, palette.accent, linewidth=4, alpha=0.3)
        axes.plot(bands.chance, bands.rate, "o", color=palette.accent, markersize=5, clip_on=False)
        axes.set(xlabel=_("Finding chance"), ylabel=_("Share that had a problem"))
        axes.set(xlim=(0, reach), ylim=(0, reach))
        for axis in (axes.xaxis, axes.yaxis):
            axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
            axis.set_major_formatter(PercentFormatter(1, 0 if reach > 0.05 else None))
        axes.grid(axis="y")

    return draw


def years_chart(appraisal: EvidenceSummary, indicator: str) -> Drawing:
    """The MEBF variants mostly coincide, so only MEBF++ and the chosen one are drawn."""
    evidence = appraisal.evidence
    shown = (Method.COMBINED, Baseline.XGBOOST, Method.LAST_KNOWN, Method.MEBF_PLUS_PLUS)

    def draw(figure: Figure, palette: Palette) -> None:
        axes, figures = figure.subplots(), evidence.figures
        figures = figures[figures["indicator"] == indicator]
        methods = dict.fromkeys((*shown, evidence.method))
        for place, (method, marker) in enumerate(zip(methods, "osD^v", strict=False)):
            rows = figures[figures["method"] == method]
            chosen = method is evidence.method
            axes.plot(
                rows["year"],
                rows["auc"],
                marker=marker,
                markersize=6 if place == 2 else 4,
                linewidth=2.5 if chosen else 1.2,
                zorder=3 if chosen else 2,
                color=palette.series[place],
                label=words.contender_label(method),
            )
        random = words.contender_label(Baseline.RANDOM)
        axes.axhline(0.5, linestyle="--", color=palette.muted, linewidth=1, label=random)
        axes.set(ylabel=_("Right order (AUC)"), xlabel=_("Year forecast"))
        axes.set_xlim(evidence.years[0] - 0.3, evidence.years[-1] + 0.3)
        axes.set_xticks(evidence.years[:: 1 + len(evidence.years) // 8])
        axes.ticklabel_format(useOffset=False)
        axes.grid(axis="y")
        figure.legend(loc="outside upper left", ncols=6, borderpad=0, columnspacing=1)

    return draw
