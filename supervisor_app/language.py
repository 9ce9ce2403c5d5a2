"""The user's language, and putting texts and the numbers in them into it.

The texts are written in English and marked with gettext's functions. docs/translating.md says how.
"""

import locale
import os
import re
import sys
from collections.abc import Callable
from functools import cache
from string import Formatter
from typing import TYPE_CHECKING, Any

from resources import FONT_FAMILY, LATIN_FAMILY
from resources.catalogues import ENGLISH, catalogue, languages

if TYPE_CHECKING:
    from babel import Locale

type Message = str | Callable[..., str]
"""A text in a table, still in English: one marked with `N_`, or a function such as `Nn_` gives."""

_current = ENGLISH


def system_language() -> str:
    """The language for the system's region, else one for any region of it, else English."""
    if sys.platform == "win32":
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
        name = locale.normalize(next(filter(None, map(os.environ.get, variables)), ""))
    wanted = re.split("[.:@]", name)[0]
    alike = [code for code in languages() if _without_region(code) == _without_region(wanted)]
    return wanted if wanted in alike else next(iter(alike), ENGLISH)


def set_language(code: str | None) -> None:
    """Anything but a listed code means the system's language.

    So no text from a user names the file of locale data that Babel unpickles.
    """
    global _current
    _current = code if code and code in languages() else system_language()
    # It is read now, because the uninstaller still speaks after it has removed the file.
    catalogue(_current)


def current_language() -> str:
    return _current


def language_name(code: str) -> str:
    """The language's own name for itself."""
    return catalogue(code).gettext(_OWN_NAME)


def font_families() -> list[str]:
    """Quotation marks and the ellipsis take their shape from the first font."""
    has_wide_punctuation = _without_region(_current) in ("zh", "ja")
    return [FONT_FAMILY, LATIN_FAMILY] if has_wide_punctuation else [LATIN_FAMILY, FONT_FAMILY]


def _without_region(code: str) -> str:
    return code.partition("_")[0]


# Texts


def _(text: str) -> str:
    """Translate. Fill `{placeholders}` with the result's `format`, which localises numbers."""
    # To gettext, the empty text stands for the catalogue's header.
    return _template(catalogue(_current).gettext(text)) if text else ""


def pgettext(context: str, text: str) -> str:
    """Translate a text whose meaning depends on where it stands, which `context` says."""
    return _template(catalogue(_current).pgettext(context, text))


def ngettext(one: str, many: str, count: int) -> str:
    """Translate a text whose wording depends on a count."""
    return _template(catalogue(_current).ngettext(one, many, int(count)))


def N_(text: str) -> str:
    """Mark a text in a table as translatable. Pass it to `_` or `worded` where it is shown."""
    return text


def Nn_(one: str, many: str, counted: str) -> Message:
    """As `N_`, for a text whose wording depends on the count in the placeholder `counted`."""
    return lambda **details: ngettext(one, many, details[counted]).format(**details)


def worded(message: Message, /, **details: object) -> str:
    """A text from a table, translated and with its placeholders filled."""
    return _(message).format(**details) if isinstance(message, str) else message(**details)


# Translators: Write the name of your own language, as the Language menu should show it.
_OWN_NAME = N_("English")


# Numbers


def numeral(value: float, spec: str = ",") -> str:
    """`format(value, spec)` as the language writes it: "1,234.5" is "1.234,5" in German."""
    return localised(format(value, spec))


def localised(number: str) -> str:
    """A number or a percentage that is written in English, with the language's own marks."""
    if _current == ENGLISH:
        return number
    marks, before, after = _number_style(_current)
    digits = number.removesuffix("%").translate(marks)
    return before + digits + after if number.endswith("%") else digits


def babel_locale() -> "Locale":
    """Babel takes some 20 ms to load, so it is imported only where a number or date needs it."""
    from babel import Locale

    return Locale.parse(_current)


def with_plain_spaces(text: str) -> str:
    """Some numbers and times have a narrow no-break space, which the Chinese font lacks."""
    return text.replace("\u202f", "\u00a0")


@cache
def _number_style(code: str) -> tuple[dict[int, str], str, str]:
    """The thousands and decimal marks, and what stands before and after a percentage.

    They are looked up once, since tables format their cells while they scroll.
    """
    from babel.numbers import format_percent, get_decimal_symbol, get_group_symbol

    marks = {",": with_plain_spaces(get_group_symbol(code)), ".": get_decimal_symbol(code)}
    before, after = with_plain_spaces(format_percent(0, locale=code)).split("0")
    return str.maketrans(marks), before, after


class _NumberFormatter(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        """A whole number with no format, such as a year, is the same in every language."""
        if isinstance(value, float) or (format_spec and not isinstance(value, str)):
            return numeral(value, format_spec)
        return format(value, format_spec)


class _Template(str):
    """A translated text with placeholders. Its `format` gives an ordinary string."""

    def format(self, *args: object, **details: object) -> str:
        return _NumberFormatter().vformat(self, args, details)


def _template(text: str) -> str:
    return _Template(text) if "{" in text and _current != ENGLISH else text
