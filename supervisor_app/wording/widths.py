"""How much room a text takes."""

import unicodedata


def text_width(text: str) -> int:
    """In Latin letters. A Chinese character is as wide as two."""
    return sum(1 + (unicodedata.east_asian_width(each) in "WF") for each in text)
