"""A cohort's columns as CSV bytes, formatted with NumPy, since pandas would take a second."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Texts
from engine.sample.population import Cohort

type _Characters = NDArray[np.uint8]
"""A column's bytes, of shape (characters, rows). Zero bytes pad it, and are removed at the end."""

_MAX_DECIMALS = 4


def csv_header(names: Sequence[str]) -> bytes:
    return (",".join(names) + "\r\n").encode("utf-8-sig")


def csv_rows(cohort: Cohort, keys: Sequence[str], columns: Mapping[str, Floats]) -> bytes:
    """A row for each year that an enterprise exists. No text of the sample needs quoting."""
    enterprise, year = np.nonzero(cohort.present)
    fields = [
        _number(cohort.years[year].astype(float))
        if key == "year"
        else _text(cohort.identity[key][enterprise])
        for key in keys
    ]
    fields += [_number(values[cohort.present]) for values in columns.values()]
    comma, ending = (_text(np.full(len(year), mark)) for mark in (b",", b"\r\n"))
    parts = [part for field in fields for part in (field, comma)]
    return np.vstack([*parts[:-1], ending]).T.tobytes().translate(None, b"\0")


def _text(texts: Texts) -> _Characters:
    return texts[:, None].view(np.uint8).T


def _number(values: Floats) -> _Characters:
    """Each value's characters, with as many decimals as the column needs. NaN gives none."""
    known = ~np.isnan(values)
    size = np.abs(np.where(known, values, 0))
    decimals = next(
        (places for places in range(_MAX_DECIMALS) if (size.round(places) == size).all()),
        _MAX_DECIMALS,
    )
    rest = np.rint(size * 10**decimals).astype(np.int64)
    characters = []
    for place in range(max(len(str(rest.max())), decimals + 1)):
        if decimals and place == decimals:
            characters.append(np.full(len(rest), ord("."), dtype=np.uint8))
        higher = rest // 10
        digit = (rest - 10 * higher).astype(np.uint8) + ord("0")
        characters.append(digit * (rest > 0) if place > decimals else digit)
        rest = higher
    characters.append((values < 0) * np.uint8(ord("-")))
    field: _Characters = np.array(characters[::-1]) * known
    return field
