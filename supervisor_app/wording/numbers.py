"""Numbers as a person reads them."""

import math

from supervisor_app.language import babel_locale, numeral, with_plain_spaces

_TOO_LARGE_TO_NAME = 1e15


def percent(chance: float) -> str:
    """A whole percentage that never rounds a possibility to 0% or a doubt to 100%."""
    if math.isnan(chance):
        return ""
    if 0 < chance < 0.01:
        return "<" + numeral(0.01, ".0%")
    if 0.99 < chance < 1:
        return ">" + numeral(0.99, ".0%")
    return numeral(chance, ".0%")


def amount(value: float) -> str:
    """Three or four figures, with the language's own names for large numbers."""
    size = abs(value)
    if size >= _TOO_LARGE_TO_NAME:
        return numeral(value, ".3g")
    # Thousands are written out, unless the language counts in ten-thousands, as Chinese does.
    if size >= 1e6 or (size >= 1e4 and _figures(_compact(1e4)) == 1):
        return _compact(value, decimals=max(0, 3 - _figures(_compact(value))))
    return numeral(value, ",.0f" if size >= 1000 else ".4g")


def _compact(value: float, decimals: int = 0) -> str:
    from babel.numbers import format_compact_decimal

    text = format_compact_decimal(value, locale=babel_locale(), fraction_digits=decimals)
    return with_plain_spaces(text)


def _figures(text: str) -> int:
    return sum(map(str.isdigit, text))
