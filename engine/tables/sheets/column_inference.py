"""What a column is when its header does not say: told from its values, or from the title."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePosixPath

from engine.problems import Place
from engine.tables.cells.identifiers import kind_of_id
from engine.tables.cells.periods import split_period
from engine.tables.cells.vocabulary import ColumnContent, content_of, loose_key, terms, words
from engine.tables.sheets.headings import Heading, known_name

_YEARS_AT_AN_END = re.compile(r"[\d\s~至年-]{4,}$|^[\d\s~至年-]{4,}")
_MEASURE_IN_TITLE = re.compile(r"指[标標](?:名[称稱])?\s*[:：]\s*(.+)")


def context_text(place: Place, titles: Sequence[str]) -> str:
    """The titles and the names of the sheet and the file, folded."""
    return loose_key(" ".join((*titles, place.sheet, PurePosixPath(place.file).stem)))


def subject(place: Place, titles: Sequence[str]) -> str:
    """The name for columns that are headed only by years, from the title, sheet or file."""
    if stated := next(filter(None, map(_MEASURE_IN_TITLE.match, titles)), None):
        return stated[1]
    file = PurePosixPath(place.file).stem
    sheet = "" if re.fullmatch(r"(?i)(sheet|工作表|tabelle)\s*\d*", place.sheet) else place.sheet
    for text in (*titles, sheet, file):
        undated = _YEARS_AT_AN_END.sub("", text)
        bare = text if known_name(text) else re.sub(words().around_subject, "", undated)
        if content_of(known_name(bare)) not in (
            None,
            ColumnContent.ID,
            ColumnContent.PERIOD,
            ColumnContent.TEXT,
        ):
            return bare
    return split_period(sheet or file)[0].strip() or "value"


def names_in_context(context: str) -> dict[str, tuple[str, int]]:
    """The known name and rank of each vague header, such as 是否达标, in this context.

    `context` is the folded text around the table. The keys are folded headers.
    """
    return {
        loose_key(header): (name, 2000 + place)
        for name, term in terms().items()
        if term.vague and re.search(term.context, context)
        for place, header in enumerate(term.vague)
    }


def key_kind_from_values(header: str, texts: Sequence[str]) -> str:
    """The kind of id, or "name", that most of a column's texts look like, or ""."""
    if not texts or re.search(words().other_party, loose_key(header)):
        return ""
    kind, count = Counter(map(_kind_of_key, texts)).most_common(1)[0]
    return kind if count >= 0.7 * len(texts) else ""


def is_transposed(headings: Sequence[Heading]) -> bool:
    """Whether each enterprise has a column and not a row, as in a series of dates from Wind."""
    keyed = sum(any(map(_kind_of_key, each.parts)) for each in headings)
    return keyed >= max(2, len(headings) / 2)


def _kind_of_key(text: str) -> str:
    is_name = len(text) > 3 and re.search(f"({words().name_ending})$", loose_key(text))
    return kind_of_id(text) or ("name" if is_name else "")
