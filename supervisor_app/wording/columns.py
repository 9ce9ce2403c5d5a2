"""The name by which a column is shown."""

from collections.abc import Mapping

from engine.tables.cells.vocabulary import terms
from supervisor_app.language import _, pgettext

# The usual habits of column codes: n_penalties, waste_t, fines_usd.
_COUNTS = ("n", "num", "nr")
_SYMBOLS = ("t", "kg", "m3", "kWh", "MWh", "CNY", "RMB", "TWD", "KRW", "USD", "EUR")
_UNITS = {each.lower(): each for each in _SYMBOLS} | {"pct": "%"}


def column_label(name: str, own: Mapping[str, str] | None = None) -> str:
    """The user's own label, else the vocabulary's, else the header made readable."""
    if own and own.get(name):
        return own[name]
    if term := terms().get(name):
        return pgettext("column", term.label)
    words = name.replace("_", " ").split()
    if "_" in name and len(words) > 1:
        if words[-1].lower() in _UNITS:
            words[-1] = f"({_UNITS[words[-1].lower()]})"
        if words[0] in _COUNTS:
            return _("Number of {things}").format(things=" ".join(words[1:]))
    spaced = " ".join(words)
    return spaced[:1].upper() + spaced[1:]
