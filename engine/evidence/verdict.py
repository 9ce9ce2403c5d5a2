"""What the forward test adds up to: the methods side by side, a verdict, and the calibration."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np
import pandas as pd

from engine.evidence.baselines import Baseline
from engine.evidence.forward import ANY_INCIDENT, ENOUGH_CASES, Evidence, PastForecast
from engine.forecasting.methods import Method
from engine.learning.metrics import auc_error
from engine.planning.summary import FindingRate

_BINS, _LEAST_PER_BIN = 10, 30


class Conclusion(StrEnum):
    NO_YEARS = "no years"
    TOO_LITTLE = "too little"
    NO_BETTER = "no better"
    BETTER = "better"


@dataclass(frozen=True)
class ForwardVerdict:
    """The chosen method against the better of a random order and the last known values.

    indicator: what it is judged on. That is any incident or, if no indicator is an incident, the
        indicator with the most cases of its rarer value.
    cases, clear: how many outcomes were the bad value, and how many were not.
    rival: the better of the two simple methods.
    stronger: another method that did clearly better than the chosen one, or "".
    """

    standing: Conclusion
    indicator: str = ANY_INCIDENT
    years: tuple[int, ...] = ()
    cases: int = 0
    clear: int = 0
    auc: float = np.nan
    rival: str = ""
    rival_auc: float = np.nan
    stronger: str = ""
    stronger_auc: float = np.nan


def judged_years(evidence: Evidence) -> tuple[int, ...]:
    """The first year is forecast from one year alone, so it counts only if it is the only one."""
    return evidence.learnt_years or evidence.years


def averages(evidence: Evidence) -> pd.DataFrame:
    """The figures by indicator and method: means over the judged years, and total counts."""
    figures = evidence.figures[evidence.figures["year"].isin(judged_years(evidence))]
    how = dict.fromkeys(("auc", "top_tenth", "brier"), "mean") | {"outcomes": "sum", "cases": "sum"}
    return figures.groupby(["indicator", "method"], sort=False, as_index=False).agg(how)


def verdict(evidence: Evidence) -> ForwardVerdict:
    if not evidence.years:
        return ForwardVerdict(Conclusion.NO_YEARS)
    table, years = averages(evidence), judged_years(evidence)
    rarer = np.minimum(table["cases"], table["outcomes"] - table["cases"])
    indicator = str(table["indicator"].iloc[int(np.argmax(rarer))])
    if (table["indicator"] == ANY_INCIDENT).any():
        indicator = ANY_INCIDENT
    rows = table[table["indicator"] == indicator].set_index("method")
    cases = int(rows["cases"].iloc[0])
    clear = int(rows["outcomes"].iloc[0]) - cases
    aucs = rows["auc"]
    if min(cases, clear) < ENOUGH_CASES or aucs.isna().any():
        return ForwardVerdict(Conclusion.TOO_LITTLE, indicator, years, cases, clear)
    simple = [each for each in (Baseline.RANDOM, Method.LAST_KNOWN) if each != evidence.method]
    rival, best = str(aucs[simple].idxmax()), str(aucs.idxmax())
    auc = float(aucs[evidence.method])
    noise = 2 * auc_error(auc, cases, clear)
    return ForwardVerdict(
        Conclusion.BETTER if auc - aucs[rival] > noise else Conclusion.NO_BETTER,
        *(indicator, years, cases, clear, auc, rival, float(aucs[rival])),
        stronger=best if aucs[best] - auc > noise and best != rival else "",
        stronger_auc=float(aucs[best]),
    )


def judged_past(evidence: Evidence) -> tuple[PastForecast, ...]:
    """The recent forecasts of the judged years, or all the recent ones if there are none."""
    years = judged_years(evidence)
    return tuple(each for each in evidence.recent if each.year in years) or evidence.recent


def calibration(evidence: Evidence) -> pd.DataFrame:
    """Finding chances in bands of about equal size, beside the rate found and its 95% interval."""
    past = judged_past(evidence)
    chances = np.concatenate([[], *(each.forecast.finding_chance for each in past)])
    found = np.concatenate([[], *(each.found for each in past)])
    chances, found = chances[~np.isnan(found)], found[~np.isnan(found)]
    rows = []
    if len(found):
        bins = int(np.clip(len(found) // _LEAST_PER_BIN, 1, _BINS))
        distinct = np.unique(chances)
        few = len(distinct) <= bins
        edges = distinct if few else np.quantile(chances, np.arange(1, bins) / bins)
        band = np.searchsorted(edges, chances)
        for members in (band == each for each in np.unique(band)):
            rate = FindingRate(int(found[members].sum()), int(members.sum()))
            rows.append((chances[members].mean(), rate.rate, *rate.interval, rate.inspected))
    return pd.DataFrame(rows, columns=["chance", "rate", "low", "high", "outcomes"])
