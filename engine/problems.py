"""What went wrong or deserves a warning, as data that the application words."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Self

type Detail = str | int | float


@dataclass(frozen=True)
class Place:
    """Where in the user's files. An empty part does not apply."""

    file: str = ""
    sheet: str = ""
    cell: str = ""


NOWHERE = Place()


@dataclass(frozen=True)
class Problem:
    """`kind` is a member of the StrEnum that each layer declares in its own `problems` module."""

    kind: str
    place: Place = NOWHERE
    details: Mapping[str, Detail] = field(default_factory=dict)

    @classmethod
    def of(cls, kind: str, place: Place = NOWHERE, /, **details: Detail) -> Self:
        return cls(kind, place, details)


class Refusal(Exception):
    """Input that cannot be used. Commands exit with status 2 and the window shows the message."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    @classmethod
    def of(cls, kind: str, place: Place = NOWHERE, /, **details: Detail) -> Self:
        return cls(Problem(kind, place, details))
