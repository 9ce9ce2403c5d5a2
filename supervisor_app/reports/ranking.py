"""The ranking as a workbook, and as the table that scripts read."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from engine.arrays import Ints
from engine.supervision.assessment import Assessment
from engine.supervision.dossier import Dossier
from supervisor_app.language import _, ngettext
from supervisor_app.reports.columns import (
    Column,
    csv_frame,
    sheet_columns,
)
from supervisor_app.reports.method import method_sheet
from supervisor_app.reports.ranking_columns import ranking_columns, shap_columns
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.measures import (
    method_label,
)

_SHEET = (
    "class",
    "score",
    "finding_chance",
    "reasons",
    "checks",
    "supervision",
    "industry",
    "region",
)


@dataclass(frozen=True, eq=False)
class RankingRows:
    """The rows to export, in their order.

    selection: the filter and the sorting, in words.
    extra: further columns that are on screen.
    """

    rows: Ints
    selection: str = ""
    extra: Sequence[Column] = ()
    with_shap: bool = False


def ranking_table(assessment: Assessment, with_shap: bool = False) -> pd.DataFrame:
    """The column names are the command line's contract, the same in every language."""
    rows, columns = assessment.order, ranking_columns(assessment)
    names = [
        *("rank", "id", "name", "class", "score", "finding_chance", *_chances(assessment)),
        *("reasons", "checks", "industry", "region", "little_history"),
    ]
    tables = [csv_frame(columns, names, rows).assign(method=str(assessment.forecast.method))]
    if with_shap:
        shap = shap_columns(assessment, rows)
        tables.append(csv_frame(shap, shap, len(rows)))
    return pd.concat(tables, axis=1).round(9)


def ranking_sheets(
    assessment: Assessment, files: Sequence[str], listing: RankingRows
) -> list[Sheet]:
    forecast, rows, declared = assessment.forecast, listing.rows, ranking_columns(assessment)
    who = [declared[name] for name in ("rank", "id", "name")]
    figures = [declared[name] for name in (*_SHEET, *_chances(assessment))]
    columns = sheet_columns([*who, *figures, *listing.extra, declared["little_history"]], rows)
    note = ngettext(
        "{shown:,} of {total:,} enterprise. Method: {method}.",
        "{shown:,} of {total:,} enterprises. Method: {method}.",
        len(assessment.scores),
    ).format(shown=len(rows), total=len(assessment.scores), method=method_label(forecast.method))
    title = _("Inspection ranking for {year}").format(year=forecast.year)
    notes = list(filter(None, [note, listing.selection]))
    sheets = [Sheet(_("Ranking"), columns, title, notes, frozen_columns=3)]
    if listing.with_shap:
        columns = sheet_columns([*who, declared["score"]], rows)
        columns += sheet_columns(shap_columns(assessment, rows).values(), len(rows))
        note = _("The base score and the values to its right add up to the score.")
        sheets.append(Sheet(_("SHAP values"), columns, _("SHAP values"), [note], frozen_columns=3))
    return [*sheets, method_sheet(Dossier.of(assessment, []), files)]


def _chances(assessment: Assessment) -> list[str]:
    return [f"p_{name}" for name in assessment.forecast.names]
