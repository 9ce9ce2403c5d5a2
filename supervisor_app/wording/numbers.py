"""Numbers as a person reads them."""

import math


def percent(chance: float) -> str:
    """A whole percentage that never rounds a possibility to 0% or a doubt to 100%."""
    if math.isnan(chance):
        return ""
    if 0 < chance < 0.01:
        return "<1%"
    if 0.99 < chance < 1:
        return ">99%"
    return f"{chance:.0%}"
