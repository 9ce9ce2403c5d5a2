"""The name by which a column is shown."""

from collections.abc import Mapping

from engine.tables.vocabulary import terms
from supervisor_app.language import localised


def column_label(name: str, own: Mapping[str, str] | None = None) -> str:
    """The user's own label, else the vocabulary's, else the header made readable."""
    if own and own.get(name):
        return own[name]
    if term := terms().get(name):
        return localised({"en": term.en, "zh": term.zh})
    spaced = name.replace("_", " ").strip()
    return spaced[:1].upper() + spaced[1:]
