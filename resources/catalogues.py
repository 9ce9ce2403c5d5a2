"""The translations: one gettext catalogue, `translations/CODE.po`, for each language.

A catalogue is read as it stands, so there is no compiled copy to forget or to go stale. Babel's
reader would add about 45 ms to every start. This one takes only the finished translations, and a
test holds it to the same result.
"""

import gettext
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache

from resources import FOLDER

TRANSLATIONS = FOLDER / "translations"
ENGLISH = "en"

# A long text goes on over several lines, each in its own quotation marks.
_CONTINUATION = re.compile(r'"[ \t]*\n[ \t]*"')
_ENTRY = re.compile(
    r'^(#,.*\bfuzzy\b.*\n(?:#.*\n)*)?(?:msgctxt "(.*)"\s+)?msgid "(.*)"\s+'
    r"(?:msgid_plural .*\s+)?((?:msgstr.*\n?)+)",
    re.MULTILINE,
)
_QUOTED = re.compile(r'"(.*)"')
_ESCAPE = re.compile(r"\\(.)")
_PLURAL_RULE = re.compile(r"\bplural=([^;\n]+)")


@dataclass(frozen=True)
class Catalogue:
    """forms: by context ("" for none) and English text, the translation or its plural forms.
    form_for: which of the plural forms goes with a count.
    """

    forms: Mapping[tuple[str, str], tuple[str, ...]]
    form_for: Callable[[int], int]


@cache
def languages() -> tuple[str, ...]:
    """The codes of English, in which the texts are written, and of each language with a file."""
    return ENGLISH, *sorted(path.stem for path in TRANSLATIONS.glob("*.po"))


@cache
def catalogue(code: str) -> Catalogue:
    """An empty or fuzzy translation is left out, so that its text appears in English."""
    if code == ENGLISH:
        return Catalogue({}, lambda count: int(count != 1))
    text = _CONTINUATION.sub("", (TRANSLATIONS / f"{code}.po").read_text(encoding="utf-8"))
    found = {}
    for fuzzy, context, english, translations in _ENTRY.findall(text):
        forms = tuple(map(_unescaped, _QUOTED.findall(translations)))
        # The entry with no English text is the header, which counts even while it is fuzzy.
        if all(forms) and not (fuzzy and english):
            found[_unescaped(context), _unescaped(english)] = forms
    (header,) = found.pop(("", ""))
    return Catalogue(found, gettext.c2py(_PLURAL_RULE.findall(header)[0]))


def further_spellings(context: str, english: str) -> list[str]:
    """A label in the other languages, so that a sheet exported in any of them can be read back.

    The reader's own vocabulary has the English and the Chinese, so these need no catalogue.
    """
    others = (catalogue(code) for code in languages() if code not in (ENGLISH, "zh"))
    return [text for each in others for text in each.forms.get((context, english), ())]


def _unescaped(text: str) -> str:
    if "\\" not in text:
        return text
    return _ESCAPE.sub(lambda match: {"n": "\n", "t": "\t"}.get(match[1], match[1]), text)
