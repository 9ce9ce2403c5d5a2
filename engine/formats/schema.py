"""Every field that is saved, in the newest format.

Each class here is converted to and from the engine's class of the same name, attribute by
attribute. What users have saved depends on this file alone:

- To rename an attribute in the code, rename it here too, and keep the saved name with
  `msgspec.field(name="old name")`.
- Any other change needs a migration: see `engine.formats.documents`.

The order of the fields counts in `Pool`, `DrawnVisit` and `Indicator`. Exported plans carry
fingerprints of their bytes, and those cannot be migrated.
"""

from datetime import date, datetime
from typing import Any, Literal

import msgspec
from numpy.typing import NDArray

type Array = NDArray[Any]
type Method = Literal["combined", "mebf++", "mebf+", "mebf", "last-known"]
type Basis = Literal[
    "follow-up", "interval", "complaint", "hand", "quota", "class", "top", "random"
]


class _Saved(msgspec.Struct, forbid_unknown_fields=True):
    """A field that is not known is an error, so that nothing saved is passed over in silence."""


# How the files are read


class Source(_Saved):
    name: str
    data: bytes


class Correction(_Saved):
    header: tuple[int, int] | None
    columns: dict[str, str]


class ReadOptions(_Saved):
    mapped: dict[str, str]
    corrections: dict[str, Correction]
    years: dict[str, int]
    left_out: tuple[str, ...]
    absent_means_none: tuple[str, ...]
    same_as: dict[str, str]
    last_year: Literal["judged", "finished", "unfinished"]
    decimal_mark: str


# The rules


class Indicator(_Saved):
    """The veto may be left out: a rules file is sometimes written by hand."""

    name: str
    kind: Literal["incident", "credential", "status"]
    bad: int
    weight: float
    veto: Literal["none", "bars-a", "means-c"] = "none"


class FactorisationSettings(_Saved):
    k: int | None
    threshold: float | None
    delta: float
    beta: float
    gamma: float
    epochs: int
    polish: bool


class ForecastSettings(_Saved):
    method: Method
    factorisation: FactorisationSettings


class TreeSettings(_Saved):
    trees: int
    rate: float
    depth: int
    leaf: float
    penalty: float
    columns: float


class Rules(_Saved):
    indicators: tuple[Indicator, ...]
    forecast: ForecastSettings
    vetoes: bool
    veto_years: int
    shares: tuple[float, float]
    cuts: tuple[float, float] | None
    labels: dict[str, str]
    measures: dict[str, str]
    judgements: tuple[tuple[str, str, float], ...]
    risk_weights: dict[str, float]
    tuned: dict[str, TreeSettings]


# What is asked of a plan


class Period(_Saved):
    year: int
    quarter: int


class Quota(_Saved):
    amount: float
    unit: Literal["rate", "visits", "per-inspector"] = msgspec.field(name="measure")
    letter: str
    region: str
    key_polluters: bool


class PlanSettings(_Saved):
    visits: int | None
    period: Period | None
    random_share: float
    class_shares: tuple[float, float, float]
    steepness: int
    top_of_list: bool
    quotas: tuple[Quota, ...]
    cap: int
    positive_list: bool
    follow_ups: bool
    intervals: tuple[int, int, int] | None
    records_are_visits: bool
    team_size: int
    together: int
    legal_basis: str


class Inspector(_Saved):
    name: str
    regions: tuple[str, ...]
    capacity: int | None
    recused: tuple[str, ...]


class HandEdit(_Saved):
    period: Period
    id: str
    action: Literal["add", "complaint", "remove"]
    reason: str
    time: str


class DrawRequest(_Saved):
    visits: int
    period: Period
    settings: PlanSettings
    inspectors: tuple[Inspector, ...]
    edits: tuple[HandEdit, ...]


# A plan


class Place(_Saved):
    file: str
    sheet: str
    cell: str


class Problem(_Saved):
    kind: str
    place: Place
    details: dict[str, str | int | float]


class Visit(_Saved):
    id: str
    name: str
    industry: str
    region: str
    size: str
    letter: str
    chance: float | None
    basis: Basis
    month: int
    team: tuple[str, ...]
    flags: tuple[str, ...]


class RuleCheck(_Saved):
    rule: Literal[
        "visits",
        "follow-ups",
        "intervals",
        "by-hand",
        "random-share",
        "class-share",
        "quota",
        "cap",
        "positive-list",
        "shut-down",
        "team",
        "recusal",
        "region",
        "capacity",
        "even-loads",
        "reach",
        "months",
    ]
    met: bool | None
    figures: dict[str, int]
    letter: str
    quota: Quota | None


class DrawRecord(_Saved):
    seed: str
    fingerprint: str
    digest: str
    terms: DrawRequest
    rules: Rules
    files: tuple[str, ...]
    version: str
    time: str


class Amendment(_Saved):
    edit: HandEdit
    visit: Visit


class Plan(_Saved):
    """`pool` is a packed `Pool`, and each of `dossiers` a packed `Dossier`."""

    code: str
    number: int
    record: DrawRecord
    visits: tuple[Visit, ...]
    checks: tuple[RuleCheck, ...]
    incidents: tuple[str, ...]
    register: dict[str, dict[str, int]]
    mean_chance: float | None
    ranking: str
    pool: bytes
    dossiers: tuple[bytes, ...]
    amendments: tuple[Amendment, ...]
    notes: tuple[Problem, ...]
    uid: str


class Pool(_Saved):
    ids: Array
    regions: tuple[str, ...]
    region_of: Array
    levels: Array
    chances: Array
    ranks: Array
    key: Array
    positive: Array
    shut: Array
    follow_up: Array
    routine: Array
    last_visit: Array
    booked: dict[str, tuple[int, int]]


class DrawnVisit(_Saved):
    id: str
    basis: Basis
    month: int
    team: tuple[str, ...]


class Driver(_Saved):
    topic: Literal["record", "amount", "industry", "region", "coverage", "risk", "other"]
    column: str
    facts: Array
    fact_of: Array
    leaning: Array


class Dossier(_Saved):
    rules: Rules
    indicators: tuple[Indicator, ...]
    method: Method
    year: int
    forecast_notes: tuple[Problem, ...]
    thresholds: tuple[float, float]
    base_score: float
    drivers: tuple[Driver, ...]
    ids: Array
    ranks: Array
    scores: Array
    levels: Array
    vetoed_by: Array
    chances: Array
    last_year: Array
    checks: Array
    pulls: Array


class ReplayData(_Saved):
    code: str
    record: DrawRecord
    amendments: tuple[Amendment, ...]


# The project


class VisitReport(_Saved):
    plan: str
    id: str
    outcome: Literal["problem", "no-problem", "shut-down", "not-found", "refused"]
    found: tuple[str, ...]
    day: date | None
    note: str
    source: str
    overruled: bool
    uid: str


class Fieldwork(_Saved):
    settings: PlanSettings
    inspectors: tuple[Inspector, ...]
    edits: tuple[HandEdit, ...]
    plans: tuple[Plan, ...]
    kept: tuple[str, ...]
    reports: tuple[VisitReport, ...]
    restored: tuple[tuple[str, str], ...]


class Decision(_Saved):
    time: datetime
    action: str
    subject: str
    uid: str


class Project(_Saved):
    sources: tuple[Source, ...]
    options: ReadOptions
    rules: Rules
    fieldwork: Fieldwork
    log: tuple[Decision, ...]
    is_sample: bool


class ProjectEntry(_Saved):
    """The sources' bytes have entries of their own, so here they are empty, and `sizes` long."""

    project: Project
    sizes: tuple[int, ...]
