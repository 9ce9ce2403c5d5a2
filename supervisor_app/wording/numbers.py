"""Numbers as a person reads them."""

import math

from supervisor_app.language import current_language

# Chinese counts in ten-thousands, so these are scales rather than translations.
_SCALES = {"en": ((1e9, "{} bn"), (1e6, "{} m")), "zh": ((1e8, "{}亿"), (1e4, "{}万"))}


def percent(chance: float) -> str:
    """A whole percentage that never rounds a possibility to 0% or a doubt to 100%."""
    if math.isnan(chance):
        return ""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{chance:.0%}"


def amount(value: float) -> str:
    """Three or four figures, with the language's own names for large numbers."""
    for size, template in _SCALES[current_language()]:
        if abs(value) >= size:
            return template.format(
                f"{value / size:,.0f}" if abs(value) >= 999 * size else f"{value / size:.3g}"
            )
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"
