"""A table as CSV: UTF-8 with a byte-order mark, in which text cannot become a formula."""

from pathlib import Path

import pandas as pd

from engine.saving import save_bytes

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def csv_text(table: pd.DataFrame) -> str:
    """Unknown is an empty field, and whole numbers have no decimal point."""
    fields = pd.DataFrame({guarded(str(name)): _fields(table[name]) for name in table})
    return fields.to_csv(index=False, lineterminator="\n")


def write_csv(table: pd.DataFrame, path: Path) -> None:
    save_bytes(path, csv_text(table).encode("utf-8-sig"))


def _fields(column: "pd.Series") -> "pd.Series":
    """Each distinct value is spelt once."""
    codes, distinct = pd.factorize(column)
    spelt = [guarded(value) if isinstance(value, str) else _number(value) for value in distinct]
    return pd.Series(pd.array([*spelt, ""], dtype=object).take(codes), dtype=object)


def _number(value: object) -> str:
    return str(value).removesuffix(".0")


def guarded(text: str) -> str:
    """A leading apostrophe keeps a spreadsheet from evaluating the text."""
    return f"'{text}" if text.startswith(_FORMULA_STARTS) else text
