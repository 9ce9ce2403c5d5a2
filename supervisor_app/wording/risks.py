"""The names of the ESG risks, their bands, and the check that each adds to a visit."""

from supervisor_app.language import N_, _

_RISKS = {
    "greenwashing": (
        N_("Greenwashing"),
        N_("Compare its published environmental claims with what is on site"),
    ),
    "esg": (N_("ESG risk"), N_("Review its environmental management and spending")),
}
_BANDS = (N_("Low"), N_("Medium"), N_("High"))


def risk_label(code: str) -> str:
    return _(_RISKS[code][0])


def risk_check(code: str) -> str:
    return _(_RISKS[code][1])


def band_label(band: int) -> str:
    return _(_BANDS[band])
