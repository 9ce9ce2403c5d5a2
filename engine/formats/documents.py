"""The kinds of document that are saved, each with its schema and its chain of migrations.

To change `engine.formats.schema`, add a migration to the end of the chain of each document that
the change reaches. That raises the document's format number. `tests/saved` says which they are.
"""

import zlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import msgspec

from engine.formats import from_format_1, schema
from engine.formats.packing import convert, filled

type Migration = Callable[[Any], Any]
"""Takes a document of one format, as plain dictionaries and lists, and gives it in the next."""


class FormatError(ValueError):
    """A document is not what its format number says."""


class NewerFormatError(FormatError):
    """A document was written by a later version."""


@dataclass(frozen=True)
class Document[T]:
    schema: type[T]
    migrations: tuple[Migration, ...] = ()

    @property
    def format(self) -> int:
        """The number of the format that is written."""
        return len(self.migrations) + 1

    def read(self, plain: Any, number: int, defaults: Any = None) -> T:
        """Bring a document of format `number` up to date, and check it against the schema.

        defaults: a whole document, as plain values, from which to fill in what this one leaves out.
        """
        if not 1 <= number <= self.format:
            raise (NewerFormatError if number > 1 else FormatError)(f"format {number}")
        try:
            for migrate in self.migrations[number - 1 :]:
                plain = migrate(plain)
            return convert(filled(plain, defaults), self.schema)
        except (msgspec.DecodeError, zlib.error, LookupError, TypeError, ValueError) as error:
            raise FormatError(str(error)) from error


PROJECT = Document(schema.ProjectEntry, (from_format_1.project,))
RULES = Document(schema.Rules, (from_format_1.rules,))
REPLAY_DATA = Document(schema.ReplayData, (from_format_1.replay_data,))
LAYOUTS = Document(dict[str, schema.Correction])
