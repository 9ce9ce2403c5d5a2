"""A declared Column as a Field of a table on screen."""

from collections.abc import Iterable
from dataclasses import replace
from typing import Any

import numpy as np

from supervisor_app.palette import Tone
from supervisor_app.reports.columns import DATE, TEXT, Column, Computed
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.cells import chance_bar, chip
from supervisor_app.window.widgets.table_model import Field, number_field
from supervisor_app.wording.numbers import percent

_PIXELS_PER_CHARACTER = 7.6


def field_of(column: Column, width: int | None = None, **changes: Any) -> Field:
    """`width` is in pixels, and `changes` are other attributes of the Field."""
    width, pattern = width or round(column.width * _PIXELS_PER_CHARACTER), column.number_format
    if pattern in (TEXT, DATE, "General"):
        field = Field(column.header, lambda row: str(column.at(row) or ""), width)
    else:
        assert not isinstance(column.values, Computed)
        decimals = pattern.partition(".")[2].count("0")
        spec = f"z{',' * (',' in pattern)}.{decimals}{'%' if pattern.endswith('%') else 'f'}"
        field = number_field(column.header, column.values, spec, width)
    text, tones = column.text or field.text, column.tones
    field = replace(field, text=text, order=column.order or field.order, explain=column.explain)
    if tones:
        paint = chip(text, lambda row: colours().of_tone(tones.get(text(row), Tone.MUTED)))
        field = replace(field, paint=paint)
    return replace(field, **changes)


def fields_of(columns: Iterable[Column], *widths: int, **changes: Any) -> list[Field]:
    """Each at its width in `widths`, if that is given."""
    given = iter(widths)
    return [field_of(each, next(given, None), **changes) for each in columns]


def chance_field(column: Column, width: int = 116) -> Field:
    """Chances as bars, which sort the highest first."""
    chances = np.asarray(column.cells, dtype=float)
    return field_of(
        column,
        width,
        text=lambda row: percent(chances[row]),
        order=lambda: -chances,
        paint=chance_bar(chances),
        right=False,
    )
