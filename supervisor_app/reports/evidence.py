"""The evidence as tables, which the page shows too, and as a workbook."""

from collections.abc import Sequence

import pandas as pd

from engine.evidence.forward import ANY_INCIDENT, Evidence
from engine.evidence.payoff import GROUPINGS
from engine.jobs.evidence import EvidenceSummary
from supervisor_app.language import _, pgettext
from supervisor_app.reports.columns import DECIMAL, PERCENT, PLAIN, TENTHS, TEXT, WHOLE, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording import evidence as words

_PICTURE = (620, 300)


def evidence_table(evidence: Evidence) -> pd.DataFrame:
    """The command's CSV: a row for each indicator, method and year, and no summary rows."""
    return evidence.figures[evidence.figures["indicator"] != ANY_INCIDENT]


def figure_columns(figures: pd.DataFrame) -> list[Column]:
    """For rows of `Evidence.figures`, or of their averages."""
    auc, top_tenth, brier = notes = words.measure_notes()
    methods = [words.contender_label(each) for each in figures["method"]]
    return [
        *([Column(_("Year"), figures["year"], 8, PLAIN)] if "year" in figures else []),
        Column(pgettext("forecasting method", "Method"), methods, 20, TEXT),
        Column(auc, figures["auc"], 17, DECIMAL, explain=notes[auc]),
        Column(top_tenth, figures["top_tenth"], 12, PERCENT, explain=notes[top_tenth]),
        Column(brier, figures["brier"], 14, DECIMAL, explain=notes[brier]),
        Column(_("Outcomes known"), figures["outcomes"], 17, WHOLE),
        Column(_("With the problem"), figures["cases"], 17, WHOLE),
    ]


def groupings(summary: EvidenceSummary) -> list[str]:
    """The ways to group enterprises (region, industry, size) that the data has values for."""
    if summary.payoff is None:
        return []
    burden = summary.payoff.burden
    given = set(burden.loc[burden["group"] != "", "grouping"])
    return [each for each in GROUPINGS if each in given]


def burden_columns(burden: pd.DataFrame) -> list[Column]:
    groups = list(map(words.group_label, burden["grouping"], burden["group"]))
    return [
        Column(_("Group"), groups, 36, TEXT),
        Column(_("Enterprises"), burden["enterprises"], 14, WHOLE),
        Column(_("Share drawn"), burden["selected"], 14, PERCENT),
        Column(_("Hit rate of those drawn"), burden["hit_rate"], 23, PERCENT),
        Column(_("Problem rate of all"), burden["finding_rate"], 20, PERCENT),
    ]


def evidence_sheets(summary: EvidenceSummary, files: Sequence[str]) -> list[Sheet]:
    from supervisor_app.charts import evidence as charts
    from supervisor_app.charts.style import picture

    evidence, payoff = summary.evidence, summary.payoff
    lines = [
        (pgettext("of the test on past years", "Result"), words.lead(summary)),
        (_("Verdict"), words.verdict(summary)),
        *(
            (pgettext("what the figures cannot tell", "Limit"), each)
            for each in words.limits(summary)
        ),
        *([(_("Default draw"), words.draw_note())] if payoff else []),
        (_("Files"), _("; ").join(files)),
    ]
    topics, texts = zip(*lines, strict=True)
    topic_columns = [
        Column(_("Topic"), topics, 16, TEXT, wrap=True, bold=True),
        Column(_("Detail"), texts, 76, TEXT, wrap=True),
    ]
    pictures = [picture(charts.findings_chart(payoff), _PICTURE)] if payoff else []
    sheets = [
        Sheet(
            _("Summary"),
            topic_columns,
            _("Evidence"),
            pictures=pictures,
            filterable=False,
            landscape=False,
        )
    ]
    if not evidence.years:
        return sheets
    notes = [words.procedure(summary)]
    notes += [
        _("{place}: {message}").format(place=a, message=b) for a, b in words.measure_notes().items()
    ]
    for name, title, figures in (
        (_("Methods compared"), _("The methods side by side"), summary.averages),
        (_("By year"), _("The figures by indicator and year"), evidence.figures),
    ):
        outcomes = [words.outcome_label(summary, each) for each in figures["indicator"]]
        columns = [Column(_("Indicator"), outcomes, 28, TEXT), *figure_columns(figures)]
        sheets.append(Sheet(name, columns, title, notes))
    if payoff:
        curve, bands = payoff.curve.iloc[1:], summary.calibration
        findings = [
            Column(_("Visits"), curve["visits"], 12, WHOLE),
            Column(_("Default draw"), curve["planned"], 20, TENTHS),
            Column(_("Plain random draw"), curve["at_random"], 20, TENTHS),
            Column(_("Top of the list"), curve["top"], 20, TENTHS),
        ]
        calibration = [
            Column(_("Finding chance"), bands["chance"], 16, PERCENT),
            Column(_("Share that had a problem"), bands["rate"], 25, PERCENT),
            Column(_("Lower bound"), bands["low"], 14, PERCENT),
            Column(_("Upper bound"), bands["high"], 14, PERCENT),
            Column(_("Outcomes known"), bands["outcomes"], 17, WHOLE),
        ]
        sheets += [
            Sheet(
                _("Problems found"),
                findings,
                _("Findings against visits"),
                [words.draw_note()],
                filterable=False,
                landscape=False,
            ),
            Sheet(
                _("Calibration"),
                calibration,
                _("Did the chances come true?"),
                [words.calibration_note()],
                [picture(charts.calibration_chart(summary), _PICTURE)],
                filterable=False,
                landscape=False,
            ),
        ]
    if payoff and (given := groupings(summary)):
        burden = payoff.burden[payoff.burden["grouping"].isin(given)]
        kinds = [words.grouping_label(summary, each) for each in burden["grouping"]]
        columns = [Column(_("Grouped by"), kinds, 24, TEXT), *burden_columns(burden)]
        sheets.append(Sheet(_("Who is drawn"), columns, _("Who is drawn"), [words.burden_note()]))
    return sheets
