"""The Project: what the user brought and what they decided. All else is derived from it."""

from dataclasses import dataclass, field
from datetime import datetime

from engine.forecasting.forecast import Forecast
from engine.identity import lasting_id
from engine.planning.fieldwork import Fieldwork
from engine.supervision.rules import Rules
from engine.tables.options import ReadOptions
from engine.tables.panel import Panel
from engine.tables.sources import Source


@dataclass(frozen=True)
class Decision:
    """A line of the log. `action` is a fixed English phrase, translated where it is shown."""

    time: datetime
    action: str
    subject: str = ""
    uid: str = lasting_id()


@dataclass(frozen=True)
class Project:
    sources: tuple[Source, ...] = ()
    options: ReadOptions = field(default_factory=ReadOptions)
    rules: Rules = field(default_factory=Rules)
    fieldwork: Fieldwork = field(default_factory=Fieldwork)
    log: tuple[Decision, ...] = ()
    is_sample: bool = False


@dataclass(frozen=True, eq=False)
class SavedResults:
    """The slow results that a project file keeps, so that it opens on its ranking at once."""

    panel: Panel | None = None
    forecast: Forecast | None = None
