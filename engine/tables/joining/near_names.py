"""Finds known names that are nearly the same as an unmatched one, for the user to confirm."""

import re
from collections import defaultdict
from difflib import SequenceMatcher
from heapq import nsmallest

from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.vocabulary import loose_key
from engine.tables.report import NearMatch

_LEGAL_FORM = re.compile(
    r"^(s?st|주식회사|the)|(集团|控股)?(股份)?(有限)?(责任)?公司$|(集团|股份|厂)$|주식회사$"
    r"|(company|co|corporation|corp)?(ltd|limited|inc|llc|gmbh|plc)?$"
)
_FORMER_NAME = re.compile("(?:(?<=公司)|(?<=厂))(原|曾用名).+")
_NEAR_OFFERED = 3


def near_matches(
    sought: list[str], known: list[tuple[str, str, str]], checkpoint: Checkpoint
) -> tuple[NearMatch, ...]:
    """For each sought name, the few enterprises whose names are nearest to it.

    Names are near if they are the same but for their legal form, a former name and, if they are
    long, one character. `known` holds each enterprise's folded name, name and id.
    """
    if not sought:
        return ()
    index: dict[str, list[str]] = defaultdict(list)
    for name in sought:
        for variant in _variants(loose_key(name)):
            index[variant].append(name)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for at, (key, known_name, id_) in enumerate(known):
        if not at % 1000:
            checkpoint()
        for variant in _variants(key) & index.keys():
            for name in index[variant]:
                found[name][id_] = min(known_name, found[name].get(id_, known_name))
    return tuple(
        NearMatch(name, id_, other)
        for name, candidates in sorted(found.items())
        for id_, other in sorted(
            nsmallest(10 * _NEAR_OFFERED, candidates.items()),
            key=lambda each: -SequenceMatcher(None, name, each[1]).ratio(),
        )[:_NEAR_OFFERED]
    )


def _variants(key: str) -> set[str]:
    """The name's core, and each way of dropping one character that is not a digit from it."""
    core = _LEGAL_FORM.sub("", _FORMER_NAME.sub("", key[:80])) or key
    shorter = (core[:at] + core[at + 1 :] for at in range(len(core)) if not core[at].isdigit())
    return {core, *shorter} if len(core) > 4 else {core}
