"""The translations: a gettext catalogue for each language, compiled as `translations/CODE.mo`."""

import gettext
from functools import cache

from resources import FOLDER

TRANSLATIONS = FOLDER / "translations"
ENGLISH = "en"


@cache
def languages() -> tuple[str, ...]:
    """The codes of English, in which the texts are written, and of each language with a file."""
    return ENGLISH, *sorted(path.stem for path in TRANSLATIONS.glob("*.mo"))


@cache
def catalogue(code: str) -> gettext.NullTranslations:
    """A text that it lacks comes back in English."""
    if code == ENGLISH:
        return gettext.NullTranslations()
    with (TRANSLATIONS / f"{code}.mo").open("rb") as file:
        return gettext.GNUTranslations(file)


def further_spellings(context: str, english: str) -> list[str]:
    """A label in the other languages, so that a sheet exported in any of them can be read back.

    The reader's own vocabulary has the English and the Chinese, so these need no catalogue.
    """
    others = (code for code in languages() if code not in (ENGLISH, "zh"))
    return [catalogue(code).pgettext(context, english) for code in others]
