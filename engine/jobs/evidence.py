"""The evidence job: how every method would have done on the user's own past."""

from dataclasses import dataclass

import pandas as pd

from engine.evidence.forward import Evidence, forward_test
from engine.evidence.payoff import Payoff, payoff
from engine.evidence.verdict import ForwardVerdict, averages, calibration, verdict
from engine.jobs.rank import indicators_in
from engine.progress import Progress, unwatched
from engine.supervision.rules import Rules
from engine.tables.panel import Panel


@dataclass(frozen=True, eq=False)
class EvidenceSummary:
    """The Evidence read under the user's rules and number of visits."""

    evidence: Evidence
    rules: Rules
    verdict: ForwardVerdict
    averages: pd.DataFrame
    calibration: pd.DataFrame
    payoff: Payoff | None


def evidence(
    panel: Panel, rules: Rules, progress: Progress = unwatched, last: int | None = None
) -> Evidence:
    """Test every method on each past year, or on the `last` few. Weights play no part."""
    return forward_test(panel, indicators_in(panel, rules), rules.forecast, progress, last)


def summarise(
    tested: Evidence, rules: Rules, visits: int, progress: Progress = unwatched
) -> EvidenceSummary:
    return EvidenceSummary(
        tested,
        rules,
        verdict(tested),
        averages(tested),
        calibration(tested),
        payoff(tested, rules, visits, progress),
    )


def planned_visits(panel: Panel, wanted: int | None) -> int:
    """The number set for the plan or, until one is, about a tenth of the register."""
    return wanted or max(1, round(float(f"{len(panel.register) / 10:.2g}")))
