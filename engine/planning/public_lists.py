"""Key polluters, and the positive and negative lists."""

import numpy as np

from engine.arrays import ABSENT, Bools
from engine.indicators import Kind
from engine.supervision.assessment import A, Assessment, C
from engine.tables.lookup import last_rows
from engine.tables.panel import Panel


def key_polluters(assessment: Assessment) -> Bools:
    """Those whose last known status is the bad one."""
    statuses = np.array([each.kind is Kind.STATUS for each in assessment.indicators], dtype=bool)
    key: Bools = (_last_is_bad(assessment) & statuses).any(axis=1)
    return key


def positive_list(assessment: Assessment, panel: Panel | None) -> Bools:
    """Class A, looked at, and with no incident and no key-polluter status anywhere on record.

    Without the Panel, the record is the last known values.
    """
    counted = [each.kind is not Kind.CREDENTIAL for each in assessment.indicators]
    marked = (_last_is_bad(assessment) & counted).any(axis=1)
    if panel is not None:
        bad = np.zeros(len(panel.table), dtype=bool)
        for each in assessment.indicators:
            if each.kind is not Kind.CREDENTIAL:
                bad |= panel.table[each.name].to_numpy() == each.bad
        marked |= last_rows(panel, bad, assessment.enterprises["id"]) != ABSENT
    seen = ~np.isnan(assessment.forecast.last_value[:, assessment.incidents]).all(axis=1)
    listed: Bools = (assessment.levels == A) & seen & ~marked
    return listed


def negative_list(assessment: Assessment) -> Bools:
    """(n, k) the recent recorded incidents of class C. Nobody is named on a forecast."""
    named: Bools = assessment.recent & assessment.incidents & (assessment.levels == C)[:, None]
    return named


def _last_is_bad(assessment: Assessment) -> Bools:
    bad: Bools = assessment.forecast.last_value == [each.bad for each in assessment.indicators]
    return bad
