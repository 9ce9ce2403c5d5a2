"""The Rules: indicators, vetoes, thresholds and measures, with their presets and files."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import msgspec

from engine.forecasting.methods import ForecastSettings
from engine.formats import schema
from engine.formats.documents import RULES, FormatError
from engine.formats.packing import convert
from engine.indicators import Indicator, Veto, built_in, from_weight
from engine.learning.trees import TreeSettings
from engine.problems import Place, Refusal
from engine.saving import save_bytes
from engine.studies.risk import STAND_INS
from engine.supervision.problems import RulesProblem

PRESETS = ("default", "published")
MAX_WEIGHT = 1000.0
_MOST_TREES, _DEEPEST = 10_000, 32

type Judgement = tuple[str, str, float]
"""Two indicators, and how many times as important the first is."""


@dataclass(frozen=True)
class Rules:
    """How forecasts become classes.

    indicators: those that the Panel lacks are passed over.
    vetoes: whether any veto applies, including the one on enterprises that nobody has looked at.
    veto_years: how many years, counting the latest, a bad value keeps its veto.
    shares: the shares of enterprises below the C/B and the B/A threshold.
    cuts: fixed scores for the same two thresholds, used in place of `shares` if given.
    labels: the user's own names for columns.
    measures: the user's own measures, by indicator name or by "class A", "class B", "class C".
    judgements: the pairwise comparisons behind weights by AHP.
    risk_weights: what a high risk adds to the score, by "greenwashing" or "esg".
    tuned: the trees that tuning found best, for each study that has been tuned, by its key.
    """

    indicators: tuple[Indicator, ...] = field(default_factory=built_in)
    forecast: ForecastSettings = field(default_factory=ForecastSettings)
    vetoes: bool = True
    veto_years: int = 3
    shares: tuple[float, float] = (1 / 3, 2 / 3)
    cuts: tuple[float, float] | None = None
    labels: Mapping[str, str] = field(default_factory=dict)
    measures: Mapping[str, str] = field(default_factory=dict)
    judgements: tuple[Judgement, ...] = ()
    risk_weights: Mapping[str, float] = field(default_factory=dict)
    tuned: Mapping[str, TreeSettings] = field(default_factory=dict)

    def __post_init__(self) -> None:
        names = [each.name for each in self.indicators]
        sound = {
            "weight": all(abs(each.weight) <= MAX_WEIGHT for each in self.indicators),
            "risk_weights": all(
                study in STAND_INS and abs(weight) <= MAX_WEIGHT
                for study, weight in self.risk_weights.items()
            ),
            "bad": all(each.bad in (0, 1) for each in self.indicators),
            "name": len(set(names)) == len(names),
            "judgements": all(0 < ratio < math.inf for *_pair, ratio in self.judgements),
            "tuned": all(map(_can_be_grown, self.tuned.values())),
            "veto_years": self.veto_years >= 1,
            "shares": 0 <= self.shares[0] <= self.shares[1] <= 1,
            "cuts": self.cuts is None or -math.inf < self.cuts[0] <= self.cuts[1] < math.inf,
        }
        for setting, is_sound in sound.items():
            if not is_sound:
                raise Refusal.of(RulesProblem.OUT_OF_RANGE, setting=setting)

    def indicator(self, name: str) -> Indicator | None:
        return next((each for each in self.indicators if each.name == name), None)

    def with_indicator(self, indicator: Indicator) -> Self:
        """Replace the indicator of that name, or add it."""
        by_name = {each.name: each for each in self.indicators} | {indicator.name: indicator}
        return replace(self, indicators=tuple(by_name.values()))

    def without_indicator(self, name: str) -> Self:
        return replace(self, indicators=tuple(i for i in self.indicators if i.name != name))

    def with_weight(self, name: str, weight: float) -> Self:
        """Set an indicator's weight, or make a column an indicator."""
        known = self.indicator(name) or next((i for i in built_in() if i.name == name), None)
        return self.with_indicator(
            replace(known, weight=weight) if known else from_weight(name, weight)
        )

    def with_risk_weight(self, study: str, weight: float) -> Self:
        return replace(self, risk_weights={**self.risk_weights, study: weight})

    def with_tuned(self, study: str, trees: TreeSettings | None) -> Self:
        """None gives the study its default model again."""
        others = {key: each for key, each in self.tuned.items() if key != study}
        return replace(self, tuned=others | ({study: trees} if trees else {}))

    @cached_property
    def for_fitting(self) -> "Rules":
        """What reading and forecasting depend on. Every other setting is at its default."""
        usual = {each.name: each for each in built_in()}

        def unweighed(indicator: Indicator) -> Indicator:
            default = usual.get(indicator.name, from_weight(indicator.name, 0.0))
            return replace(indicator, weight=default.weight, veto=default.veto)

        return Rules(tuple(map(unweighed, self.indicators)), self.forecast)

    @property
    def weighs_risks(self) -> bool:
        return any(self.risk_weights.values())

    def veto_of(self, indicator: Indicator) -> Veto:
        return indicator.veto if self.vetoes else Veto.NONE


def _can_be_grown(settings: TreeSettings) -> bool:
    sizes = 0 <= settings.trees <= _MOST_TREES and 1 <= settings.depth <= _DEEPEST
    shares = 0 < settings.rate <= 1 and 0 < settings.columns <= 1
    return sizes and shares and min(settings.leaf, settings.penalty) >= 0


def load_rules(preset: str | Path) -> Rules:
    """A preset by its name, or a rules file."""
    if preset in PRESETS:
        return Rules(vetoes=preset == "default")
    try:
        text = Path(preset).read_text(encoding="utf-8-sig")
        file = msgspec.json.decode(text, type=_RulesFile)
        defaults = msgspec.to_builtins(convert(Rules(), schema.Rules))
        return convert(RULES.read(file.rules, file.format, defaults), Rules)
    except (OSError, UnicodeError, msgspec.DecodeError, FormatError) as error:
        raise Refusal.of(RulesProblem.UNREADABLE, Place(str(preset)), cause=str(error)) from error


def with_preset(rules: Rules, preset: str) -> Rules:
    """A rules file replaces the rules. A named preset keeps the user's own columns and words."""
    fresh = load_rules(preset)
    if preset not in PRESETS:
        return fresh
    own = tuple(each for each in rules.indicators if fresh.indicator(each.name) is None)
    return replace(
        rules,
        indicators=fresh.indicators + own,
        vetoes=fresh.vetoes,
        veto_years=fresh.veto_years,
        shares=fresh.shares,
        cuts=fresh.cuts,
        risk_weights=fresh.risk_weights,
    )


def save_rules(rules: Rules, path: Path) -> None:
    file = _RulesFile(RULES.format, convert(rules, schema.Rules))
    save_bytes(path, msgspec.json.format(msgspec.json.encode(file)))


class _RulesFile(msgspec.Struct):
    format: int
    rules: Any
