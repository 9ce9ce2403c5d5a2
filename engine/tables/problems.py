"""What can be wrong with the files, and the list in which it is gathered."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum

from engine.arrays import Ints
from engine.problems import Detail, Place, Problem

LISTED_PER_KIND = 50


class TableProblem(StrEnum):
    # The file or table is not used.
    NOT_FOUND = "tables.not_found"
    CANNOT_OPEN = "tables.cannot_open"
    NO_FILES = "tables.no_files"
    EMPTY = "tables.empty"
    DAMAGED = "tables.damaged"
    ENCRYPTED = "tables.encrypted"
    UNKNOWN_FORMAT = "tables.unknown_format"
    UNDECODABLE = "tables.undecodable"
    OPEN_QUOTE = "tables.open_quote"
    TOO_LARGE = "tables.too_large"
    UNPACKS_TOO_LARGE = "tables.unpacks_too_large"
    TOO_MANY_FILES = "tables.too_many_files"
    TOO_MANY_ROWS = "tables.too_many_rows"
    TOO_MANY_COLUMNS = "tables.too_many_columns"
    TOO_MANY_CELLS = "tables.too_many_cells"
    FAR_CELL = "tables.far_cell"
    NO_TABLE = "tables.no_table"
    NO_ROWS = "tables.no_rows"
    NO_ID = "tables.no_id"
    TURNED = "tables.turned"
    NO_YEAR = "tables.no_year"
    RESULTS_SHEET = "tables.results_sheet"
    IDS_DESTROYED = "tables.ids_destroyed"
    NO_SUCH_COLUMN = "tables.no_such_column"
    NO_SUCH_NAME = "tables.no_such_name"
    NO_SUCH_FILE = "tables.no_such_file"
    # Something in it is left out, or may be wrong.
    SKIPPED = "tables.skipped"
    UNREADABLE = "tables.unreadable"
    ROW_WITHOUT_ID = "tables.row_without_id"
    ROW_WITHOUT_YEAR = "tables.row_without_year"
    ROW_TOO_LONG = "tables.row_too_long"
    ENDS_EARLY = "tables.ends_early"
    COLUMN_WITHOUT_YEAR = "tables.column_without_year"
    SAME_HEADER = "tables.same_header"
    AMBIGUOUS_NUMBER = "tables.ambiguous_number"
    YEARS_DIFFER = "tables.years_differ"
    BAD_CREDIT_CODE = "tables.bad_credit_code"
    AMBIGUOUS_NAME = "tables.ambiguous_name"
    UNMATCHED_NAMES = "tables.unmatched_names"
    NEAR_NAME = "tables.near_name"
    NOTHING_MATCHES = "tables.nothing_matches"
    NOT_THE_REGISTER = "tables.not_the_register"
    CONFLICT = "tables.conflict"
    ONLY_POSITIVE = "tables.only_positive"
    THIN_YEAR = "tables.thin_year"
    MORE = "tables.more"
    # What was done as a matter of course.
    NOT_DATA = "tables.not_data"
    REPEAT = "tables.repeat"
    COMBINED = "tables.combined"
    FILLED_DOWN = "tables.filled_down"
    COUNTS = "tables.counts"
    OTHER_STATEMENTS = "tables.other_statements"
    SEPARATE_STATEMENTS = "tables.separate_statements"
    MATCHED_NAMES = "tables.matched_names"
    LINKED_BY_NAME = "tables.linked_by_name"
    EVENTS_STAND_FOR = "tables.events_stand_for"
    UNFINISHED = "tables.unfinished"


class Severity(StrEnum):
    REFUSED = "refused"
    WARNING = "warning"
    NOTE = "note"


def severity(problem: Problem) -> Severity:
    kinds = list(TableProblem)
    kind = problem.details["of"] if problem.kind == TableProblem.MORE else problem.kind
    place = kinds.index(TableProblem(str(kind)))
    if place < kinds.index(TableProblem.SKIPPED):
        return Severity.REFUSED
    return Severity.WARNING if place < kinds.index(TableProblem.NOT_DATA) else Severity.NOTE


class Findings:
    """Problems, of which only the first few of a kind are listed for a sheet and column."""

    def __init__(self) -> None:
        self._listed: list[Problem] = []
        self._counts: Counter[tuple[str, Place, Detail]] = Counter()

    def add(self, kind: TableProblem, place: Place, /, **details: Detail) -> None:
        key = (kind, Place(place.file, place.sheet), details.get("column", ""))
        self._counts[key] += 1
        if self._counts[key] <= LISTED_PER_KIND:
            self._listed.append(Problem(kind, place, details))

    def add_each(
        self,
        kind: TableProblem,
        place: Place,
        rows: Ints | Sequence[int],
        describe: Callable[[int], tuple[str, dict[str, Detail]]],
        column: str = "",
    ) -> None:
        """`describe` gives a row's cell and details. It is called only for those listed."""
        for row in rows[:LISTED_PER_KIND]:
            cell, details = describe(int(row))
            self.add(kind, Place(place.file, place.sheet, cell), column=column, **details)
        self._counts[kind, place, column] += max(0, len(rows) - LISTED_PER_KIND)

    def keep(self, problems: Sequence[Problem]) -> None:
        self._listed += problems

    def problems(self) -> tuple[Problem, ...]:
        rest = [
            Problem.of(
                TableProblem.MORE, place, of=kind, column=column, count=count - LISTED_PER_KIND
            )
            for (kind, place, column), count in self._counts.items()
            if count > LISTED_PER_KIND
        ]
        order = list(Severity)
        return tuple(sorted(self._listed + rest, key=lambda each: order.index(severity(each))))
