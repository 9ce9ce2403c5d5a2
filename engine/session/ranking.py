"""The Assessment, and what is shown beside it."""

from engine.arrays import Ints
from engine.jobs.rank import last_years_forecast
from engine.session.forecast import FORECAST, INDICATORS, PANEL
from engine.session.parts import FIT_RULES, RULES
from engine.session.studies import RISKS
from engine.session.values import Inputs, Value
from engine.supervision.assessment import Assessment, assess
from engine.supervision.comparison import firmness, levels_in


def _assess(get: Inputs) -> Assessment:
    get(INDICATORS)
    return assess(get(FORECAST), get(RULES), get(WEIGHED_RISKS))


def _last_years_levels(get: Inputs) -> Ints | None:
    earlier = get(LAST_YEARS_FORECAST)
    if earlier is None:
        return None
    return levels_in(assess(earlier, get(RULES), get(WEIGHED_RISKS)), get(ASSESSMENT))


WEIGHED_RISKS = Value(
    "weighed risks", (RULES, RISKS), lambda get: get(RISKS) if get(RULES).weighs_risks else ()
)
"""The risks, which a ranking has to wait for only if one of them has a weight."""

ASSESSMENT = Value("assessment", (INDICATORS, FORECAST, RULES, WEIGHED_RISKS), _assess)

FIRMNESS = Value("firmness", (ASSESSMENT,), lambda get: firmness(get(ASSESSMENT), get.progress))

LAST_YEARS_FORECAST = Value(
    "last year's forecast",
    (PANEL, FIT_RULES, FORECAST),
    lambda get: last_years_forecast(get(PANEL), get(FIT_RULES), get(FORECAST), get.progress),
)

LAST_YEARS_LEVELS = Value(
    "last year's levels",
    (LAST_YEARS_FORECAST, RULES, WEIGHED_RISKS, ASSESSMENT),
    _last_years_levels,
)
"""Each enterprise's class a year ago under today's rules, if the records go back so far."""
