"""The forward test, and the factorisation's patterns and experiments."""

from engine.factorisation.groups import Patterns
from engine.jobs.evidence import EvidenceSummary, evidence, planned_visits, summarise
from engine.jobs.experiments import Experiments, experiments, patterns
from engine.session.forecast import FORECAST, INDICATORS, PANEL
from engine.session.parts import FIT_RULES, RULES, VISITS_WANTED
from engine.session.values import Inputs, Value


def _summarise(get: Inputs) -> EvidenceSummary:
    get(INDICATORS)
    return summarise(get(EVIDENCE), get(RULES), get(VISITS), get.progress)


def _experiment(get: Inputs) -> Experiments:
    rules = get(FIT_RULES)
    return experiments(get(PANEL), rules.indicators, rules.forecast.factorisation, get.progress)


def _find_patterns(get: Inputs) -> Patterns:
    rules = get(FIT_RULES)
    return patterns(get(FORECAST), rules.indicators, rules.forecast.factorisation)


EVIDENCE = Value(
    "evidence", (PANEL, FIT_RULES), lambda get: evidence(get(PANEL), get(FIT_RULES), get.progress)
)
VISITS = Value(
    "visits", (PANEL, VISITS_WANTED), lambda get: planned_visits(get(PANEL), get(VISITS_WANTED))
)
EVIDENCE_SUMMARY = Value("evidence summary", (INDICATORS, EVIDENCE, RULES, VISITS), _summarise)
EXPERIMENTS = Value("experiments", (PANEL, FIT_RULES), _experiment)
PATTERNS = Value("patterns", (FORECAST, FIT_RULES), _find_patterns)
