"""The names of the ESG risks, their bands, and the check that each adds to a visit."""

import math
from collections.abc import Sequence

from engine.studies.risk import CLAIMS, INDICATION, UNKNOWN
from supervisor_app.language import N_, _, numeral

_REVIEW = N_("Review its environmental management and spending")
_RISKS = {
    "greenwashing": (
        N_("Greenwashing"),
        N_("Compare its published environmental claims with what is on site"),
        N_(
            "How far its ESG disclosure runs ahead of its ESG performance, within its industry. "
            "Above 0 is greenwashing. It is a reason to look, not a finding."
        ),
    ),
    CLAIMS: (
        N_("Claims against record"),
        N_("Check that the management systems on its certificates are in use"),
        N_(
            "How far its certificates run ahead of its incident record, within its industry. This "
            "is not the paper's greenwashing index, and it is a reason to look, not a finding."
        ),
    ),
    "esg": (
        N_("ESG risk"),
        _REVIEW,
        N_("From next year's forecast ESG score: the lowest tenth of enterprises are high risk."),
    ),
    INDICATION: (
        N_("ESG risk indication"),
        _REVIEW,
        N_(
            "From 0 to 100, by a fixed formula on forecast incidents, certificates and finances. "
            "This is not an ESG rating, and it is a reason to look, not a finding."
        ),
    ),
}
_BANDS = (N_("Low"), N_("Medium"), N_("High"))


def risk_label(code: str) -> str:
    return _(_RISKS[code][0])


def risk_check(code: str) -> str:
    return _(_RISKS[code][1])


def risk_meaning(code: str) -> str:
    return _(_RISKS[code][2])


def band_label(band: int) -> str:
    return "" if band == UNKNOWN else _(_BANDS[band])


def figure(value: float, grades: Sequence[str] = ()) -> str:
    """The nearest letter grade, or a number of about three digits. Unknown is blank."""
    if math.isnan(value):
        return ""
    if grades:
        return grades[min(max(math.floor(value + 0.5), 1), len(grades)) - 1]
    size = abs(value)
    decimals = 0 if size >= 1000 else 1 if size >= 10 else 3 if 0 < size < 0.1 else 2
    return numeral(value, f"z,.{decimals}f")
