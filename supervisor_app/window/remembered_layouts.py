"""Corrections, remembered on this computer for the next file of the same layout."""

from dataclasses import replace

import msgspec

from engine.formats.documents import LAYOUTS
from engine.formats.packing import convert
from engine.tables.options import Correction, ReadOptions
from supervisor_app.window.preferences import recall, remember

_KEY, _FORMAT_KEY = "layouts", "layouts_format"
_MOST_LAYOUTS = 200


def remember_correction(layout: str, correction: Correction) -> None:
    others = [each for each in _remembered().items() if each[0] != layout]
    kept = [*others, (layout, correction)] if correction != Correction() else others
    saved = convert(dict(kept[-_MOST_LAYOUTS:]), LAYOUTS.schema)
    remember(_KEY, msgspec.json.encode(saved).decode())
    remember(_FORMAT_KEY, str(LAYOUTS.format))


def with_remembered(options: ReadOptions) -> ReadOptions:
    """Add the remembered corrections. Where the project has its own for a layout, that stands."""
    return replace(options, corrections={**_remembered(), **options.corrections})


def _remembered() -> dict[str, Correction]:
    try:
        saved = LAYOUTS.read(msgspec.json.decode(recall(_KEY, "{}")), int(recall(_FORMAT_KEY, "1")))
    except (msgspec.DecodeError, ValueError):
        return {}
    return convert(saved, dict[str, Correction])
