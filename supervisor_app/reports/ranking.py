"""The ranking as a workbook, and as the table that scripts read."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from engine.arrays import Ints
from engine.supervision.assessment import CLASSES, Assessment
from engine.supervision.dossier import Dossier
from supervisor_app.language import _
from supervisor_app.palette import LIGHT
from supervisor_app.reports.method import method_sheet
from supervisor_app.reports.sheets import DECIMAL, PERCENT, PLAIN, TEXT, Column, Sheet
from supervisor_app.wording.drivers import driver_label
from supervisor_app.wording.measures import (
    checks,
    class_measure,
    class_title,
    method_label,
    trouble_label,
)
from supervisor_app.wording.reasons import reasons

_DECIMALS = 6


@dataclass(frozen=True, eq=False)
class Listing:
    """The rows to export, in their order.

    selection: the filter and the sorting, in words.
    extra: further columns that are on screen, aligned with `rows`.
    """

    rows: Ints
    selection: str = ""
    extra: Sequence[Column] = ()
    with_shap: bool = False


def ranking_table(assessment: Assessment, with_shap: bool = False) -> pd.DataFrame:
    """The column names are the command line's contract, the same in every language."""
    rows, forecast = assessment.order, assessment.forecast
    who, dossier = assessment.enterprises.iloc[rows], Dossier.of(assessment, rows)
    table: dict[str, object] = {
        "rank": assessment.ranks[rows],
        "id": who["id"].to_numpy(),
        "name": who["name"].to_numpy(),
        "class": assessment.classes[rows],
        "score": assessment.scores[rows],
        "finding_chance": forecast.finding_chance[rows].round(9),
        **{f"p_{n}": forecast.chances[rows, at].round(9) for at, n in enumerate(forecast.names)},
        "reasons": reasons(dossier),
        "checks": checks(dossier),
        "industry": who["industry"].to_numpy(),
        "region": who["region"].to_numpy(),
        "little_history": forecast.little_history[rows].astype(int),
        "method": str(forecast.method),
    }
    if with_shap:
        pulls = assessment.pulls(rows).round(9)
        table["shap_base"] = round(assessment.base_score, 9)
        for driver, values in zip(assessment.drivers, pulls.T, strict=True):
            table["_".join(filter(None, ["shap", driver.topic, driver.column]))] = values
    return pd.DataFrame(table)


def ranking_sheets(assessment: Assessment, files: Sequence[str], listing: Listing) -> list[Sheet]:
    forecast, rules, rows = assessment.forecast, assessment.rules, listing.rows
    who, dossier = assessment.enterprises.iloc[rows], Dossier.of(assessment, rows)
    identity = [
        Column(_("Rank"), assessment.ranks[rows], 9, PLAIN),
        Column(_("ID"), who["id"].to_numpy(), min(22, _longest(who["id"]) + 4), TEXT),
        Column(_("Enterprise"), who["name"].to_numpy(), 36, TEXT, wrap=True),
    ]
    levels, score = (
        assessment.levels[rows],
        Column(_("Score"), assessment.scores[rows], 10, DECIMAL),
    )
    titles = np.array([class_title(each) for each in CLASSES], dtype=object)
    measures = np.array([class_measure(each, rules) for each in CLASSES], dtype=object)
    tones = {class_title(each): LIGHT.of_class(each) for each in CLASSES}
    thin = np.array(["", _("Little history")], dtype=object)
    columns = [
        *identity,
        Column(_("Class"), titles[levels], 22, TEXT, tones=tones),
        score,
        Column(_("Finding chance"), forecast.finding_chance[rows].round(_DECIMALS), 11, PERCENT),
        Column(_("Reasons"), reasons(dossier), 64, TEXT, wrap=True),
        Column(_("What to check"), checks(dossier), 80, TEXT, wrap=True),
        Column(_("Supervision"), measures[levels], 32, TEXT, wrap=True),
        Column(_("Industry"), who["industry"].to_numpy(), 20, TEXT, wrap=True),
        Column(_("Region"), who["region"].to_numpy(), 16, TEXT, wrap=True),
        *(
            Column(
                _("Chance: {what}").format(what=trouble_label(each, rules)),
                assessment.risks[rows, at].round(_DECIMALS),
                16,
                PERCENT,
            )
            for at, each in enumerate(assessment.indicators)
        ),
        *listing.extra,
        Column(_("Note"), thin[forecast.little_history[rows].astype(int)], 15, TEXT),
    ]
    note = _("{shown:,} of {total:,} enterprises. Method: {method}.").format(
        shown=len(rows), total=len(assessment.scores), method=method_label(forecast.method)
    )
    title = _("Inspection ranking for {year}").format(year=forecast.year)
    notes = list(filter(None, [note, listing.selection]))
    sheets = [Sheet(_("Ranking"), columns, title, notes, frozen_columns=3)]
    if listing.with_shap:
        sheets.append(_shap_sheet(assessment, rows, [*identity, score]))
    return [*sheets, method_sheet(dossier, files)]


def _shap_sheet(assessment: Assessment, rows: Ints, first: list[Column]) -> Sheet:
    base = np.full(len(rows), assessment.base_score)
    pulls = assessment.pulls(rows).round(9)
    columns = [
        *first,
        Column(_("Base score"), base, 11, DECIMAL),
        *(
            Column(driver_label(driver, assessment.rules.labels), values, 16, "+0.000;-0.000;0")
            for driver, values in zip(assessment.drivers, pulls.T, strict=True)
        ),
    ]
    note = _("The base score and the values to its right add up to the score.")
    return Sheet(_("SHAP values"), columns, _("SHAP values"), [note], frozen_columns=3)


def _longest(texts: "pd.Series[str]") -> int:
    return max(map(len, texts.head(1000)), default=8)
