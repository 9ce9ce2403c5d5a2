"""A study as a workbook, and as the table that scripts read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.problems import Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.forecasting import Inquiry
from engine.studies.published import Comparison, compare
from engine.studies.scores import SetUp
from engine.studies.study import Study
from engine.studies.tuning import Tuning
from supervisor_app.language import _, ngettext
from supervisor_app.reports.columns import (
    DECIMAL,
    TEXT,
    Column,
    csv_frame,
    sheet_columns,
)
from supervisor_app.reports.enterprise_columns import enterprise_columns
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.study_columns import applies, study_columns
from supervisor_app.reports.study_tables import comparison_sheets, features_sheet, tuning_sheet
from supervisor_app.wording.problems import describe
from supervisor_app.wording.studies import (
    feature_label,
    meaning,
    study_title,
    verdict,
)
from supervisor_app.wording.studies_analysis import SET_UPS
from supervisor_app.wording.trees import tuned_note

_SHEET = (
    *("rank", "id", "name", "band", "current", "current_year", "forecast", "low", "high"),
    *("current_rank", "reasons", "industry"),
)
_SHAP_COLUMNS = 20
_MAIN_CHARTS = 3


@dataclass(frozen=True, eq=False)
class StudyReport:
    """What to export. `rows` and `selection` are the list as it is on screen, and that in words.

    full: with the paper's set-up and every chart, which take a while.
    """

    study: Study
    files: Sequence[str]
    rows: Ints
    selection: str = ""
    inquiry: Inquiry | None = None
    comparison: Comparison | None = None
    tunings: Mapping[SetUp, Tuning] = field(default_factory=dict)
    more: Sequence[Sheet] = ()
    full: bool = False


def study_table(study: Study) -> pd.DataFrame:
    """The column names are the command line's contract, the same in every language."""
    names = ("id", "name", "current", "forecast", "reasons", "low", "high", "band", "rank")
    table = csv_frame(study_columns(study), (*names, "current_year"), study.order)
    return table.assign(
        forecast_year=study.year, measure=study.target.name, verdict=str(study.verdict)
    )


def study_sheets(report: StudyReport, progress: Progress = unwatched) -> list[Sheet]:
    inquiry, study = report.inquiry, report.study
    tuning = report.tunings.get(SetUp.PUBLISHED)
    if (report.full or tuning) and inquiry and not report.comparison:
        report = replace(report, comparison=compare(inquiry, part(progress, 0, 0.4), tuning))
    sheets = [_listing(report)]
    if study.drivers:
        sheets.append(_pulls(study, report.rows))
    if inquiry:
        sheets += comparison_sheets(inquiry, report.comparison)
        features = features_sheet(inquiry, report.comparison)
        paper = _("“{name}”").format(name=inquiry.description.paper)
        sheets.append(replace(features, notes=[*features.notes, paper]))
    sheets += [tuning_sheet(each, set_up) for set_up, each in _tuned(report)]
    return [*sheets, *report.more, *_charts(report, part(progress, 0.4, 1))]


def _listing(report: StudyReport) -> Sheet:
    study, declared = report.study, study_columns(report.study)
    columns = sheet_columns([declared[n] for n in _SHEET if applies(study, n)], report.rows)
    keys = [declared[name].explain for name in ("rank", "low") if applies(study, name)]
    notes = [meaning(study), verdict(study), " ".join(keys)]
    if report.inquiry and report.inquiry.tuned:
        notes.append(tuned_note(report.inquiry.tuned))
    notes += [report.selection, *map(describe, study.notes)]
    notes.append(_("From: {files}").format(files=_(", ").join(report.files)))
    title = study_title(study)
    return Sheet(_("Ranked list"), columns, title, list(filter(None, notes)), frozen_columns=3)


def _pulls(study: Study, rows: Ints) -> Sheet:
    pulls, who = study.pulls[rows].astype(float), enterprise_columns(study.firms)
    order = study.by_importance
    columns = [
        *sheet_columns([who["id"], who["name"]], rows),
        Column(_("Average"), np.full(len(rows), round(study.base, 6)), 11, DECIMAL),
        *(
            Column(feature_label(study.drivers[at]), pulls[:, at].round(6), 15, DECIMAL)
            for at in order[:_SHAP_COLUMNS]
        ),
    ]
    if len(rest := order[_SHAP_COLUMNS:]):
        header = ngettext("{count} smaller factor", "{count} smaller factors", len(rest)).format(
            count=len(rest)
        )
        columns.append(Column(header, pulls[:, rest].sum(axis=1).round(6), 15, DECIMAL))
    note = _("How far each factor moves an enterprise from the average. A row totals its figure.")
    return Sheet("SHAP", columns, "SHAP", [note], frozen_columns=2)


def _charts(report: StudyReport, progress: Progress) -> list[Sheet]:
    from supervisor_app.charts import study as charts
    from supervisor_app.charts.study_drivers import DRIVER_CHARTS, DriverCharts
    from supervisor_app.charts.style import picture

    study, inquiry = report.study, report.inquiry
    trials = dict(report.comparison.trials) if report.full and report.comparison else {}
    if inquiry and inquiry.trial:
        trials = {SetUp.DEFAULT: inquiry.trial} | trials
    trials.pop(SetUp.PUBLISHED_RANK, None)
    diagonal = _("An enterprise above the diagonal claims more than it does.")
    first = [(_("Claims and performance"), diagonal, charts.claims_and_performance(study))]
    for row in report.rows[: report.full].tolist():
        name = study.firms["name"].iloc[row] or study.firms["id"].iloc[row]
        first.append((_("SHAP waterfall"), name, charts.firm_waterfall(study, row, most=9)))
    for set_up, tuning in _tuned(report):
        first.append((_("Tuning"), _(SET_UPS[set_up]), charts.convergence(tuning)))
    pages = {_("Charts"): first}
    for done, (set_up, trial) in enumerate(trials.items()):
        if inquiry is None or not trial.names:
            continue
        drawer, chart_list = (
            DriverCharts(inquiry, trial),
            DRIVER_CHARTS[: None if report.full else _MAIN_CHARTS],
        )
        page = first if set_up is SetUp.DEFAULT else pages.setdefault(_(SET_UPS[set_up]), [])
        for at, kind in enumerate(chart_list):
            share = (done + at / len(chart_list)) / len(trials)
            step = part(progress, 0.8 * share, 0.8 * share)
            # A model without trees has no chart of them.
            with suppress(Refusal):
                drawing = kind.draw(drawer, drawer.shap(step).leading, step)
                page.append((_(kind.title), _(kind.reading), drawing))
    sheets = []
    for name, page in pages.items():
        titles, readings, pictures = [], [], []
        for title, reading, each in page:
            progress(0.9)
            if each is not None:
                titles.append(title)
                readings.append(reading)
                pictures.append(picture(charts.titled(each, title)))
        columns = [
            Column(_("Chart"), titles, 30, TEXT),
            Column(_("How to read it"), readings, 72, TEXT, wrap=True),
        ]
        if pictures:
            sheets.append(
                Sheet(name, columns, name, (), pictures, filterable=False, landscape=False)
            )
    return sheets


def _tuned(report: StudyReport) -> list[tuple[SetUp, Tuning]]:
    return [(set_up, each) for set_up, each in report.tunings.items() if each.courses]
