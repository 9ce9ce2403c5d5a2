"""An account of the reading, for the user to check and correct."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from engine.problems import Place, Problem
from engine.tables.cells.vocabulary import ColumnContent


class TableRole(StrEnum):
    """What a table contributes to the Panel.

    YEARLY: a row for each enterprise and year.
    STATEMENTS: financial statements, of which one for each enterprise and year is kept.
    EVENTS: a row for each visit or incident.
    SITES: a list of sites, without years.
    SHARED: figures by region, industry or year alone, which the enterprises concerned share.
    """

    YEARLY = "yearly"
    STATEMENTS = "statements"
    EVENTS = "events"
    SITES = "sites"
    SHARED = "shared"
    UNUSED = "unused"


class YearFrom(StrEnum):
    """Where a table's years were found."""

    COLUMN = "column"
    HEADERS = "headers"
    USER = "user"
    TITLE = "title"
    SHEET = "sheet"
    FILE = "file"
    NOWHERE = "nowhere"


@dataclass(frozen=True)
class ColumnReport:
    """How one column of a sheet was read.

    index: its position in the sheet, counting from 0.
    key: names the column in a `Correction`.
    name: its name in the Panel, or `LEFT_OUT`.
    chosen: whether the user chose that name.
    year: the year in its header, in a table with a column per year, and otherwise 0.
    """

    index: int
    header: str
    key: str
    name: str
    content: ColumnContent | None
    chosen: bool = False
    year: int = 0


@dataclass(frozen=True)
class TableReport:
    """One table of a sheet, or a file or sheet that gave none.

    key, layout: name the table and its layout in `ReadOptions`.
    preview: the first rows as written, from row `preview_start`, counting from 0.
    header: its first and last row, or None.
    matched: how many of its enterprises are in another file too.
    only_positive: it lists only those who had something, so absence may mean "none".
    problem: why it is not used.
    source: the `Source.key` of the file or zip that holds it.
    """

    place: Place
    key: str
    role: TableRole = TableRole.UNUSED
    layout: str = ""
    preview: tuple[tuple[str, ...], ...] = ()
    preview_start: int = 0
    header: tuple[int, int] | None = None
    columns: tuple[ColumnReport, ...] = ()
    year_from: YearFrom = YearFrom.NOWHERE
    years: tuple[int, ...] = ()
    rows: int = 0
    enterprises: int = 0
    matched: int = 0
    only_positive: bool = False
    absent_means_none: bool = False
    problem: Problem | None = None
    source: str = ""


@dataclass(frozen=True)
class NearMatch:
    """A name without an id, and the enterprise that it may be."""

    name: str
    id: str
    known_name: str


@dataclass(frozen=True)
class Reading:
    """How the files were read, and how much the Panel holds.

    rows: the number of enterprises in each of the Panel's years.
    known: for each column of numbers, how many enterprises have a value in each year.
    ones: for each column of numbers, how many of its values are 1.
    matched: how many enterprises are in more than one file.
    """

    tables: tuple[TableReport, ...] = ()
    near_matches: tuple[NearMatch, ...] = ()
    rows: tuple[int, ...] = ()
    known: Mapping[str, tuple[int, ...]] = field(default_factory=dict)
    ones: Mapping[str, int] = field(default_factory=dict)
    enterprises: int = 0
    matched: int = 0


def table_key(place: Place) -> str:
    return f"{place.file}[{place.sheet}]" if place.sheet else place.file


def names_table(key: str, place: Place) -> bool:
    """Whether `key` is the table's key, or the name of a file, zip or folder that holds it."""
    path = f"/{place.file}/"
    return key == table_key(place) or f"/{key}/" in path


def is_among(place: Place, keys: Iterable[str]) -> bool:
    """Whether any of these keys from `ReadOptions` names the table at this place."""
    return any(names_table(key, place) for key in keys)
