"""Making a column an indicator, and changing it without leaving its weight the wrong way round."""

from dataclasses import replace

from engine.indicators import Indicator, Kind, Veto, built_in, from_weight


def as_indicator(name: str) -> Indicator:
    return next((each for each in built_in() if each.name == name), from_weight(name, -1.0))


def with_bad(indicator: Indicator, bad: int) -> Indicator:
    size = abs(indicator.weight)
    return replace(indicator, bad=bad, weight=-size if bad else size)


def with_kind(indicator: Indicator, kind: Kind) -> Indicator:
    """Lacking a credential is bad, as having an incident or a status is. Only incidents veto."""
    veto = Veto.BARS_A if kind is Kind.INCIDENT else Veto.NONE
    return with_bad(replace(indicator, kind=kind, veto=veto), int(kind is not Kind.CREDENTIAL))
