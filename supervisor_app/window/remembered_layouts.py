"""Corrections, remembered on this computer for the next file of the same layout."""

from dataclasses import replace

import msgspec

from engine.tables.options import Correction, ReadOptions
from supervisor_app.window.preferences import recall, remember

_KEY = "layouts"
_MOST_LAYOUTS = 200


def remember_correction(layout: str, correction: Correction) -> None:
    others = [each for each in _remembered().items() if each[0] != layout]
    kept = [*others, (layout, correction)] if correction != Correction() else others
    remember(_KEY, msgspec.json.encode(dict(kept[-_MOST_LAYOUTS:])).decode())


def with_remembered(options: ReadOptions) -> ReadOptions:
    """The project's own corrections stand."""
    return replace(options, corrections={**_remembered(), **options.corrections})


def _remembered() -> dict[str, Correction]:
    try:
        return msgspec.json.decode(recall(_KEY, "{}"), type=dict[str, Correction])
    except msgspec.DecodeError:
        return {}
