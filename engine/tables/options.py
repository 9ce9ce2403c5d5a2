"""What the user has said about how to read their files."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Self

# In place of a known name (one from `resources/vocabulary`), a column may keep its own header as
# its name, or not be read at all.
OWN_NAME = "(own name)"
LEFT_OUT = "(left out)"


class LastYear(StrEnum):
    """Whether the last year of the files is finished. JUDGED leaves it to their dates."""

    JUDGED = "judged"
    FINISHED = "finished"
    UNFINISHED = "unfinished"


@dataclass(frozen=True)
class Correction:
    """How to read every table of one layout.

    header: its first and last row, counting from 0, in place of those found.
    columns: for a `ColumnReport.key`, a known name, `OWN_NAME` or `LEFT_OUT`.
    """

    header: tuple[int, int] | None = None
    columns: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class ReadOptions:
    """The user's choices about reading.

    A table is named by its `TableReport.key`. A file's name stands for every table in the file.

    mapped: for a column's header, what to read it as: a known name, `OWN_NAME` or `LEFT_OUT`.
    corrections: for a `TableReport.layout`, how to read the tables that have it.
    years: the year of tables that have no column for it.
    left_out: tables that are not to be read.
    absent_means_none: lists of events that are complete, so that whoever is absent had none.
    same_as: for a name without an id, the id that the user confirmed, or "" if they declined.
    decimal_mark: "." or ",", or "" to tell it from the numbers.
    """

    mapped: Mapping[str, str] = field(default_factory=dict)
    corrections: Mapping[str, Correction] = field(default_factory=dict)
    years: Mapping[str, int] = field(default_factory=dict)
    left_out: tuple[str, ...] = ()
    absent_means_none: tuple[str, ...] = ()
    same_as: Mapping[str, str] = field(default_factory=dict)
    last_year: LastYear = LastYear.JUDGED
    decimal_mark: str = ""

    def without_file(self, name: str) -> Self:
        """These options without the choices that were made for this file's tables."""

        def stays(key: str) -> bool:
            return key != name and not key.startswith((f"{name}[", f"{name}/"))

        return replace(
            self,
            years={key: year for key, year in self.years.items() if stays(key)},
            left_out=tuple(filter(stays, self.left_out)),
            absent_means_none=tuple(filter(stays, self.absent_means_none)),
        )
