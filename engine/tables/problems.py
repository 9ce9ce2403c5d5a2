"""What can be wrong with the files, and the collector that gathers it during a reading."""

from collections import Counter
from collections.abc import Callable, Sequence
from enum import StrEnum
from typing import Self

from engine.arrays import Ints
from engine.problems import Detail, Place, Problem

LISTED_PER_KIND = 50


class Severity(StrEnum):
    """What a problem means for the result.

    REFUSED: the file or table is not used.
    WARNING: something in it is left out, or may be wrong.
    NOTE: something was done as a matter of course, such as dropping a row of totals.
    """

    REFUSED = "refused"
    WARNING = "warning"
    NOTE = "note"


_WORST_FIRST = (Severity.REFUSED, Severity.WARNING, Severity.NOTE)


class TableProblem(StrEnum):
    """The kinds of problem, each declared with its severity. Its value is the text alone."""

    severity: Severity

    def __new__(cls, value: str, severity: Severity = Severity.WARNING) -> Self:
        member = str.__new__(cls, value)
        member._value_, member.severity = value, severity
        return member

    NOT_FOUND = "tables.not_found", Severity.REFUSED
    CANNOT_OPEN = "tables.cannot_open", Severity.REFUSED
    NO_FILES = "tables.no_files", Severity.REFUSED
    EMPTY = "tables.empty", Severity.REFUSED
    DAMAGED = "tables.damaged", Severity.REFUSED
    ENCRYPTED = "tables.encrypted", Severity.REFUSED
    UNKNOWN_FORMAT = "tables.unknown_format", Severity.REFUSED
    UNDECODABLE = "tables.undecodable", Severity.REFUSED
    OPEN_QUOTE = "tables.open_quote", Severity.REFUSED
    TOO_LARGE = "tables.too_large", Severity.REFUSED
    UNPACKS_TOO_LARGE = "tables.unpacks_too_large", Severity.REFUSED
    TOO_MANY_FILES = "tables.too_many_files", Severity.REFUSED
    TOO_MANY_ROWS = "tables.too_many_rows", Severity.REFUSED
    TOO_MANY_COLUMNS = "tables.too_many_columns", Severity.REFUSED
    TOO_MANY_CELLS = "tables.too_many_cells", Severity.REFUSED
    FAR_CELL = "tables.far_cell", Severity.REFUSED
    NO_TABLE = "tables.no_table", Severity.REFUSED
    NO_ROWS = "tables.no_rows", Severity.REFUSED
    NO_ID = "tables.no_id", Severity.REFUSED
    TRANSPOSED = "tables.turned", Severity.REFUSED
    NO_YEAR = "tables.no_year", Severity.REFUSED
    RESULTS_SHEET = "tables.results_sheet", Severity.REFUSED
    IDS_DESTROYED = "tables.ids_destroyed", Severity.REFUSED
    NO_SUCH_COLUMN = "tables.no_such_column", Severity.REFUSED
    NO_SUCH_NAME = "tables.no_such_name", Severity.REFUSED
    NO_SUCH_FILE = "tables.no_such_file", Severity.REFUSED

    SKIPPED = "tables.skipped", Severity.WARNING
    UNREADABLE = "tables.unreadable", Severity.WARNING
    ROW_WITHOUT_ID = "tables.row_without_id", Severity.WARNING
    ROW_WITHOUT_YEAR = "tables.row_without_year", Severity.WARNING
    ROW_TOO_LONG = "tables.row_too_long", Severity.WARNING
    ENDS_EARLY = "tables.ends_early", Severity.WARNING
    COLUMN_WITHOUT_YEAR = "tables.column_without_year", Severity.WARNING
    SAME_HEADER = "tables.same_header", Severity.WARNING
    AMBIGUOUS_NUMBER = "tables.ambiguous_number", Severity.WARNING
    YEARS_DIFFER = "tables.years_differ", Severity.WARNING
    BAD_CREDIT_CODE = "tables.bad_credit_code", Severity.WARNING
    AMBIGUOUS_NAME = "tables.ambiguous_name", Severity.WARNING
    UNMATCHED_NAMES = "tables.unmatched_names", Severity.WARNING
    NEAR_NAME = "tables.near_name", Severity.WARNING
    NOTHING_MATCHES = "tables.nothing_matches", Severity.WARNING
    NOT_THE_REGISTER = "tables.not_the_register", Severity.WARNING
    CONFLICT = "tables.conflict", Severity.WARNING
    ONLY_POSITIVE = "tables.only_positive", Severity.WARNING
    THIN_YEAR = "tables.thin_year", Severity.WARNING
    MORE = "tables.more", Severity.WARNING

    NOT_DATA = "tables.not_data", Severity.NOTE
    REPEAT = "tables.repeat", Severity.NOTE
    COMBINED = "tables.combined", Severity.NOTE
    FILLED_DOWN = "tables.filled_down", Severity.NOTE
    COUNTS = "tables.counts", Severity.NOTE
    OTHER_STATEMENTS = "tables.other_statements", Severity.NOTE
    SEPARATE_STATEMENTS = "tables.separate_statements", Severity.NOTE
    MATCHED_NAMES = "tables.matched_names", Severity.NOTE
    LINKED_BY_NAME = "tables.linked_by_name", Severity.NOTE
    EVENTS_STAND_FOR = "tables.events_stand_for", Severity.NOTE
    UNFINISHED = "tables.unfinished", Severity.NOTE


def severity(problem: Problem) -> Severity:
    """That of the problem's kind. A count of further problems has the severity of those counted."""
    kind = problem.details["of"] if problem.kind == TableProblem.MORE else problem.kind
    return TableProblem(str(kind)).severity


class ProblemCollector:
    """Gathers the problems of a reading.

    Of one kind in one column of a sheet, the first `LISTED_PER_KIND` are listed. The rest are
    only counted, and become one problem of the kind `MORE`.
    """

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
        """Add a problem for each of these rows.

        `describe` gives a row's cell address and details. It is called only for rows that are
        listed.
        """
        for row in rows[:LISTED_PER_KIND]:
            cell, details = describe(int(row))
            self.add(kind, Place(place.file, place.sheet, cell), column=column, **details)
        self._counts[kind, place, column] += max(0, len(rows) - LISTED_PER_KIND)

    def extend(self, problems: Sequence[Problem]) -> None:
        """Add problems that are all to be listed, however many they are."""
        self._listed += problems

    def by_severity(self) -> tuple[Problem, ...]:
        """Refusals, then warnings, then notes, each in the order in which they were added."""
        rest = [
            Problem.of(
                TableProblem.MORE, place, of=kind, column=column, count=count - LISTED_PER_KIND
            )
            for (kind, place, column), count in self._counts.items()
            if count > LISTED_PER_KIND
        ]
        return tuple(
            sorted(self._listed + rest, key=lambda each: _WORST_FIRST.index(severity(each)))
        )
