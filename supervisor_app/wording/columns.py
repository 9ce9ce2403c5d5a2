"""The name by which a column is shown."""

from collections.abc import Mapping


def column_label(name: str, own: Mapping[str, str] | None = None) -> str:
    """The user's own label, else the vocabulary's, else the header made readable."""
    if own and own.get(name):
        return own[name]
    spaced = name.replace("_", " ").strip()
    return spaced[:1].upper() + spaced[1:]
