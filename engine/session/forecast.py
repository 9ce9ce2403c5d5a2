"""From the files to the Forecast."""

from engine.jobs.rank import fit_model, indicators_in
from engine.jobs.read import read
from engine.planning.results.reports import history_rows
from engine.problems import Refusal
from engine.session.parts import (
    FIELD_RESULTS,
    FIT_RULES,
    INDICATORS_TO_READ,
    READ_OPTIONS,
    RULES,
    SOURCES,
)
from engine.session.values import Inputs, Value
from engine.tables.panel import Panel
from engine.tables.problems import Severity, severity


def _read(get: Inputs) -> Panel:
    indicators = get(INDICATORS_TO_READ)
    panel = read(
        get(SOURCES),
        get(READ_OPTIONS),
        indicators,
        get.progress,
        lenient=get(LENIENT),
        extra_rows=history_rows(get(FIELD_RESULTS), indicators),
    )
    # These are cached on first use, which must not be on the window's thread.
    _cached = panel.flags, panel.years, panel.register
    return panel


def _usable(get: Inputs) -> Panel:
    panel = get(READING)
    if panel.table.empty and get(LENIENT):
        raise Refusal(*(each for each in panel.problems if severity(each) is Severity.REFUSED))
    return panel


LENIENT = Value("lenient", (), lambda _get: False)
"""Whether a file that cannot be used is passed over, and does not stop the reading."""

READING = Value(
    "reading", (SOURCES, READ_OPTIONS, INDICATORS_TO_READ, FIELD_RESULTS, LENIENT), _read
)
"""The files with the user's corrections and the field results. No rows if none was usable."""

PANEL = Value("panel", (READING, LENIENT), _usable)

INDICATORS = Value("indicators", (PANEL, RULES), lambda get: indicators_in(get(PANEL), get(RULES)))
"""Those that the Panel holds. It is refused if the rules give a weight to any other."""

MODEL = Value(
    "model", (PANEL, FIT_RULES), lambda get: fit_model(get(PANEL), get(FIT_RULES), get.progress)
)

FORECAST = Value("forecast", (MODEL,), lambda get: get(MODEL).forecast)
"""A project file holds this, but not the model, which is fitted again if a what-if needs it."""
