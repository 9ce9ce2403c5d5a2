"""Enterprises grouped by the patterns that they hold, and described by their own records."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Bools, Floats, Ints
from engine.factorisation.distinct import distinct_rows
from engine.factorisation.factorise import factorise
from engine.factorisation.settings import FactorisationSettings, Variant
from engine.indicators import Indicator, Kind

MAX_GROUPS = 12


class Incidents(StrEnum):
    """What the members' last known values say about incidents."""

    NONE = "none"
    SOME = "some"
    UNKNOWN = "unknown"
    UNSTATED = "unstated"


@dataclass(frozen=True)
class Profile:
    """What is true of a group. A trait is a credential held, or a status or incident recorded.

    always, mostly: the traits that every member has, and those that over half of them have.
    uncertified: some indicators are credentials, and no member is recorded as holding one.
    """

    always: tuple[str, ...]
    mostly: tuple[str, ...]
    incidents: Incidents
    uncertified: bool


@dataclass(frozen=True)
class PatternGroup:
    """`profile` is None for the last group, which gathers all that are too small to list.

    shares: for each indicator, the share of members that have its trait.
    """

    size: int
    profile: Profile | None
    shares: tuple[float, ...]


@dataclass(frozen=True, eq=False)
class Patterns:
    """The groups of a register, and the patterns behind them.

    groups, group_of: the groups, largest first, and the (n,) position of each enterprise's.
    found: the names of each pattern's traits.
    """

    indicators: tuple[Indicator, ...]
    groups: tuple[PatternGroup, ...]
    group_of: Ints
    found: tuple[tuple[str, ...], ...]

    @property
    def shares(self) -> Floats:
        """Each group's share of all the enterprises."""
        return np.array([each.size / len(self.group_of) for each in self.groups])


def find_groups(
    values: Floats, indicators: Sequence[Indicator], settings: FactorisationSettings
) -> Patterns:
    """Group the rows of `values` (n, indicators).

    A small number of patterns overlooks rare incidents, so rows that hold the same patterns are
    still split by whether they record any incident.
    """
    names = np.array([each.name for each in indicators], dtype=object)
    incident = np.array([each.kind is Kind.INCIDENT for each in indicators], dtype=bool)
    credential = np.array([each.kind is Kind.CREDENTIAL for each in indicators], dtype=bool)
    known = ~np.isnan(values)
    traits = values == np.array([each.bad for each in indicators]) ^ credential
    fit = factorise(np.where(known, traits, np.nan), Variant.MEBF_PLUS, settings)
    has_incident, looked_at = traits[:, incident].any(axis=1), known[:, incident].any(axis=1)
    keys = np.column_stack([fit.members, has_incident, looked_at])
    kinds = distinct_rows(keys.view(np.int8))
    tallies = _tallies(kinds.row_of, traits)

    # Rows that hold different patterns but get the same description are one group.
    profiles: dict[Profile, int] = {}
    profile_of = np.empty(len(kinds.counts), dtype=np.intp)
    for kind, (size, tally) in enumerate(zip(kinds.counts, tallies, strict=True)):
        profile = Profile(
            always=tuple(names[tally == size]),
            mostly=tuple(names[(2 * tally > size) & (tally < size)]),
            incidents=_incidents(bool(incident.any()), *kinds.signs[kind, -2:].tolist()),
            uncertified=bool(credential.any() and not tally[credential].any()),
        )
        profile_of[kind] = profiles.setdefault(profile, len(profiles))

    order = np.argsort(-np.bincount(profile_of, kinds.counts), kind="stable")
    group_of = np.minimum(np.argsort(order), MAX_GROUPS - 1)[profile_of][kinds.row_of]
    unsorted = list(profiles)
    listed: list[Profile | None] = [unsorted[each] for each in order]
    if len(listed) > MAX_GROUPS:
        listed[MAX_GROUPS - 1 :] = [None]
    counted = zip(listed, np.bincount(group_of).tolist(), _tallies(group_of, traits), strict=True)
    groups = tuple(
        PatternGroup(size, each, tuple((tally / size).tolist())) for each, size, tally in counted
    )
    return Patterns(
        tuple(indicators), groups, group_of, tuple(tuple(names[each]) for each in fit.patterns)
    )


def _incidents(asked: bool, has_incident: bool, looked_at: bool) -> Incidents:
    if has_incident:
        return Incidents.SOME
    if looked_at:
        return Incidents.NONE
    return Incidents.UNKNOWN if asked else Incidents.UNSTATED


def _tallies(group_of: Ints, traits: Bools) -> Floats:
    """(groups, traits) how many members of each group have each trait."""
    return np.column_stack([np.bincount(group_of, column) for column in traits.T])
