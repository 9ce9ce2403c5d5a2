"""Notes on what a forecast can and cannot tell."""

from collections.abc import Callable

from engine.forecasting.problems import ForecastNote
from supervisor_app.language import N_, Nn_, _
from supervisor_app.wording.columns import column_label


def _naming(template: str) -> Callable[..., str]:
    return lambda column, **details: _(template).format(column=column_label(column), **details)


MESSAGES = {
    ForecastNote.ONE_YEAR: N_(
        "The records do not follow any enterprise from one year to another, so nothing can be "
        "learnt about change. "
        "This ranking describes {year}: recorded values stand and blanks are estimated. Add "
        "earlier years to get a forecast."
    ),
    ForecastNote.ONE_YEAR_OF: _naming(
        N_(
            "“{column}” is not followed from one year to another, so its recorded values stand "
            "in place of a forecast."
        )
    ),
    ForecastNote.UNFINISHED: N_(
        "{year} is unfinished. Its incidents count in the forecast, the reasons and the vetoes, "
        "but a year with none so far is not taken as clean."
    ),
    ForecastNote.ONLY_UNFINISHED: N_(
        "{year} is unfinished and is the only year of outcomes, so it is taken as it stands. An "
        "enterprise that looks clean may not stay so."
    ),
    ForecastNote.NEVER_KNOWN: _naming(
        N_("“{column}” is blank in every finished year, so it cannot be forecast.")
    ),
    ForecastNote.ONLY_BAD: _naming(
        N_(
            "“{column}” has no clean year on record, so it cannot be forecast. Last year's "
            "incidents stand, and other chances follow how often one was recorded."
        )
    ),
    ForecastNote.CONSTANT: _naming(
        N_("“{column}” has the same value throughout, so it does not set enterprises apart.")
    ),
    ForecastNote.FEW_CASES: _naming(
        N_(
            "“{column}” has few cases to learn from ({count}), so its forecast stays close to the "
            "average."
        )
    ),
    ForecastNote.COLUMNS_LEFT_OUT: Nn_(
        "Besides the indicators, the forecast uses the one column that tells most about "
        "the following year, and leaves out {count}.",
        "Besides the indicators, the forecast uses the {kept} columns that tell most "
        "about the following year, and leaves out {count}.",
        "kept",
    ),
}
