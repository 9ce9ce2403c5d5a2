"""The user's language, and the translation of every string that they see.

English is the source. Each other language has a folder of JSON files in `resources/translations`,
which map the English text to its translation.
"""

import json
import locale
import os
import sys
from collections.abc import Mapping
from functools import cache

from resources import FOLDER, FONT_FAMILY, LATIN_FAMILY

LANGUAGES = {"en": "English", "zh": "简体中文"}

_current = "en"


def system_language() -> str:
    if sys.platform == "win32":
        import ctypes

        name = locale.windows_locale.get(ctypes.windll.kernel32.GetUserDefaultUILanguage(), "")
    else:
        variables = ("LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG")
        name = locale.normalize(next(filter(None, map(os.environ.get, variables)), ""))
    return "zh" if name.startswith("zh") else "en"


def set_language(code: str) -> None:
    global _current
    _current = code


def current_language() -> str:
    return _current


@cache
def catalogue(code: str) -> dict[str, str]:
    files = sorted((FOLDER / "translations" / code).glob("*.json"))
    return {key: text for file in files for key, text in json.loads(file.read_bytes()).items()}


def _(text: str) -> str:
    """Translate. Fill `{placeholders}` afterwards, with `format`."""
    return catalogue(_current).get(text, text)


def N_(text: str) -> str:
    """Mark a text in a table as translatable; pass it through `_` where it is shown."""
    return text


def plural(count: int, one: str, many: str) -> str:
    """The text for a count. Only `many` is translated, since Chinese has one form."""
    return one if count == 1 and _current == "en" else _(many)


def localised(texts: Mapping[str, str]) -> str:
    """Pick from a resource that carries its own languages: {"en": ..., "zh": ...}."""
    return texts[_current]


def font_families() -> list[str]:
    """Quotation marks and the ellipsis take their shape from the first font."""
    return [FONT_FAMILY, LATIN_FAMILY] if _current == "zh" else [LATIN_FAMILY, FONT_FAMILY]
