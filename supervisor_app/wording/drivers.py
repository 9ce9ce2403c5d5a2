"""The drivers of a forecast, as the names of bars and as clauses that can be read aloud."""

from collections.abc import Iterable, Mapping

from engine.forecasting.drivers import Band, Driver, Topic
from engine.indicators import Indicator, Kind
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.risks import risk_label

type Labels = Mapping[str, str] | None

_LABELS = {
    Topic.RECORD: N_("{column}, past record"),
    Topic.INDUSTRY: N_("Its industry"),
    Topic.REGION: N_("Its region"),
    Topic.COVERAGE: N_("Years on record"),
    Topic.OTHER: N_("Everything else"),
}
_BANDS = {
    Band.UNKNOWN: N_("{column} not reported"),
    Band.ZERO: N_("{column} reported as zero"),
    Band.LOWEST_TENTH: N_("{column} among the lowest tenth"),
    Band.LOW: N_("{column} lower than most"),
    Band.MIDDLE: N_("{column} about average"),
    Band.HIGH: N_("{column} higher than most"),
    Band.HIGHEST_TENTH: N_("{column} among the highest tenth"),
}
_RISKS = {-1: N_("{risk}: not known"), 0: N_("{risk}: not high"), 1: N_("{risk}: high")}
_GROUPS = {
    Topic.INDUSTRY: (
        N_("Its industry is not given"),
        N_("Its industry's rate is {percent}% below the average"),
        N_("Its industry's rate is about average"),
        N_("Its industry's rate is {percent}% above the average"),
        N_("Its industry's rate is {times} times the average"),
    ),
    Topic.REGION: (
        N_("Its region is not given"),
        N_("Its region's rate is {percent}% below the average"),
        N_("Its region's rate is about average"),
        N_("Its region's rate is {percent}% above the average"),
        N_("Its region's rate is {times} times the average"),
    ),
}
# What happened, and that it did not, for the built-in incidents.
_EVENTS = {
    "PES": (N_("Exceeded emission standards"), N_("Met emission standards")),
    "SEA": (N_("Environmental accident"), N_("No environmental accident")),
    "EVA": (N_("Environmental violation"), N_("No environmental violation")),
    "EPC": (N_("Environmental complaint"), N_("No environmental complaint")),
}
_STATES = {
    "KPU": (N_("Listed as a key polluter"), N_("Not listed as a key polluter")),
    "ISO14001": (N_("No ISO 14001 certificate"), N_("Held an ISO 14001 certificate")),
    "ISO9001": (N_("No ISO 9001 certificate"), N_("Held an ISO 9001 certificate")),
}


def driver_label(driver: Driver, labels: Labels = None) -> str:
    if driver.topic is Topic.RISK:
        return risk_label(driver.column)
    column = column_label(driver.column, labels)
    return _(_LABELS[driver.topic]).format(column=column) if driver.topic in _LABELS else column


def driver_sentences(
    driver: Driver, indicators: Iterable[Indicator], labels: Labels = None
) -> list[str]:
    """A clause for each row of `driver.facts`, with no full stop."""
    facts = driver.facts.tolist()
    column = column_label(driver.column, labels)
    match driver.topic:
        case Topic.RECORD:
            indicator = next((each for each in indicators if each.name == driver.column), None)
            phrases = _phrases(
                indicator, column, renamed=bool(labels and labels.get(driver.column))
            )
            clause = _event if indicator is None or indicator.kind is Kind.INCIDENT else _state
            return [
                clause(*phrases, *map(int, row))
                if row[-1]
                else _("{column} not known for any year").format(column=column)
                for row in facts
            ]
        case Topic.AMOUNT:
            return [_(_BANDS[Band(int(band))]).format(column=column) for (band,) in facts]
        case Topic.INDUSTRY | Topic.REGION:
            return [_group(driver.topic, ratio) for (ratio,) in facts]
        case Topic.COVERAGE:
            return [_coverage(int(years), int(last)) for years, last in facts]
        case Topic.RISK:
            return [_(_RISKS[int(high)]).format(risk=driver_label(driver)) for (high,) in facts]
        case Topic.OTHER:
            return [_("Its other records, taken together")] * len(facts)


def _phrases(indicator: Indicator | None, column: str, renamed: bool) -> tuple[str, str]:
    """How to say that the marked value was recorded, and that the other one was."""
    if indicator and not renamed:
        built_in = (_EVENTS if indicator.kind is Kind.INCIDENT else _STATES).get(indicator.name)
        if built_in and indicator.bad == (indicator.name not in ("PES", "ISO14001", "ISO9001")):
            return _(built_in[0]), _(built_in[1])
    if indicator is None or (indicator.kind is Kind.INCIDENT and indicator.bad):
        templates = _("{column}"), _("{column}: none")
    else:
        templates = _("{column} was “yes”"), _("{column} was “no”")
        templates = templates if indicator.bad else (templates[1], templates[0])
    return templates[0].format(column=column), templates[1].format(column=column)


def _event(
    happened: str, clear: str, marked: int, known: int, window: int, marked_year: int, last: int
) -> str:
    if marked > 1 or (marked_year == 0 and known == window > 1):
        if marked == window:
            template = ngettext(
                "{what} in the past year", "{what} in each of the last {window} years", window
            )
        elif not marked:
            template = ngettext(
                "{what} in the last year", "{what} in the last {window} years", window
            )
        else:
            template = ngettext(
                "{what} in {count} of the last {window} year",
                "{what} in {count} of the last {window} years",
                window,
            )
        return template.format(what=happened if marked else clear, count=marked, window=window)
    if marked_year == 0:
        template = (
            _("{what} in {year}") if window == 1 else _("{what} in {year}, its latest record")
        )
        return template.format(what=clear, year=last)
    if marked_year == last:
        return _("{what} in {year}").format(what=happened, year=last)
    return _("{what} in {year}, but not since").format(what=happened, year=marked_year)


def _state(
    bad: str, good: str, marked: int, known: int, window: int, marked_year: int, last: int
) -> str:
    what = bad if marked_year == last else good
    if known == window > 1 and marked in (0, window):
        return ngettext(
            "{what} throughout the last year", "{what} throughout the last {window} years", window
        ).format(what=what, window=window)
    return _("{what} in {year}").format(what=what, year=last)


def _group(topic: Topic, ratio: float) -> str:
    step = sum(ratio >= edge for edge in (0, 0.95, 1.05, 1.95))
    template = _(_GROUPS[topic][step])
    return template.format(percent=round(abs(ratio - 1) * 100), times=numeral(ratio, "g"))


def _coverage(years: int, last: int) -> str:
    if not last:
        return _("No outcome on record")
    template = ngettext(
        "Only one outcome on record, from {year}", "{count} years on record, up to {year}", years
    )
    return template.format(count=years, year=last)
