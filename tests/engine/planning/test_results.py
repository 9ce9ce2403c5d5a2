"""Field results: conflicts, history, follow-ups, shut-down sites and finding rates."""

from datetime import date

import numpy as np
import pytest

from engine.indicators import as_indicator
from engine.planning.drawing.pool import NEVER, build_pool
from engine.planning.fieldwork import Outcome, VisitReport
from engine.planning.period import Period
from engine.planning.plan import Basis, SelectedBy
from engine.planning.results.reports import (
    conflicts,
    follow_ups,
    history_rows,
    results,
    shut_down,
    with_reports,
    with_restored,
    with_ruling,
)
from engine.planning.summary import FindingRate, progress_of
from tests.bureau import drawn, ranking, reported

RANKING = ranking()
FIELDWORK, PLAN = drawn(RANKING, visits=40, period=Period(2025, 1))
IDS = sorted(PLAN.by_id)
EACH = dict(zip(IDS, [(Outcome.PROBLEM, ("PES",)), *list(Outcome)[1:]], strict=False))


def test_copies_that_agree_are_one_result_in_any_order():
    bare = VisitReport(PLAN.code, IDS[0], Outcome.NO_PROBLEM, source="a.xlsx")
    dated = VisitReport(
        PLAN.code, IDS[0], Outcome.NO_PROBLEM, (), date(2025, 2, 3), source="b.xlsx"
    )
    once = with_reports(FIELDWORK, [bare, dated])
    assert with_reports(once, [dated, bare]) == once == with_reports(FIELDWORK, [dated, bare])
    assert [result.report.day for result in results(once)] == [dated.day]


def test_a_conflict_counts_for_nothing_until_ruled_and_stays_ruled():
    copies = [
        VisitReport(PLAN.code, IDS[0], each) for each in (Outcome.PROBLEM, Outcome.NO_PROBLEM)
    ]
    disputed = with_reports(FIELDWORK, copies)
    assert list(conflicts(disputed)) == [(PLAN.code, IDS[0])]
    assert history_rows(disputed, RANKING.indicators) is None
    assert progress_of(PLAN, disputed).disputed == 1
    ruled = with_ruling(disputed, copies[0].key, copies[0])
    assert with_reports(ruled, copies) == ruled
    assert not conflicts(ruled)
    assert list(follow_ups(ruled)) == [IDS[0]]


def test_history_holds_only_what_was_seen():
    rows = history_rows(reported(FIELDWORK, PLAN, EACH), RANKING.indicators)
    assert list(rows) == ["id", "year", "PES", "EVA"]
    assert rows[["id", "year"]].to_numpy().tolist() == [[IDS[0], 2025], [IDS[1], 2025]]
    np.testing.assert_array_equal(rows[["PES", "EVA"]], [[0, np.nan], [1, 0]])


def test_problems_and_refusals_are_followed_up_once_whatever_the_cap():
    fieldwork = reported(FIELDWORK, PLAN, EACH)
    fieldwork, second = drawn(RANKING, fieldwork, period=Period(2025, 2), cap=1)
    followed = {visit.id: visit.month for visit in second.visits if visit.basis is Basis.FOLLOW_UP}
    assert followed == {IDS[0]: 4, IDS[4]: 4}
    assert not follow_ups(fieldwork)
    fieldwork = reported(fieldwork, second, {IDS[0]: Outcome.NO_PROBLEM, IDS[4]: Outcome.REFUSED})
    assert list(follow_ups(fieldwork)) == [IDS[4]]
    assert history_rows(fieldwork, RANKING.indicators).loc[0, "PES"] == 0


def test_a_shut_site_leaves_the_draw_until_restored():
    fieldwork = reported(FIELDWORK, PLAN, EACH)
    _, plan = drawn(RANKING, fieldwork, period=Period(2026), visits=299)
    assert list(shut_down(fieldwork)) == [IDS[2]]
    assert IDS[2] not in plan.by_id
    _, plan = drawn(RANKING, with_restored(fieldwork, IDS[2]), period=Period(2026), visits=300)
    assert IDS[2] in plan.by_id


def test_the_finding_rate_leaves_out_the_unknown():
    progress = progress_of(PLAN, reported(FIELDWORK, PLAN, EACH))
    assert (progress.reported, progress.planned) == (5, 40)
    assert progress.overall == FindingRate(1, 2)
    assert progress.rates[SelectedBy.REQUIRED].rate is None


def test_the_interval_is_wilsons():
    assert FindingRate(0, 10).interval == pytest.approx((0, 0.2775), abs=1e-4)
    assert FindingRate(81, 263).interval == pytest.approx((0.2553, 0.3662), abs=1e-4)


def test_a_late_visit_does_not_open_another_year():
    late = {IDS[0]: (Outcome.NO_PROBLEM, (), date(2026, 1, 2))}
    assert list(history_rows(reported(FIELDWORK, PLAN, late), RANKING.indicators)["year"]) == [2025]


def test_a_clean_visit_does_not_clear_what_its_plan_never_asked_about():
    fieldwork = reported(FIELDWORK, PLAN, {IDS[0]: Outcome.NO_PROBLEM})
    rows = history_rows(fieldwork, [as_indicator("EVA"), as_indicator("added_later")])
    assert rows["EVA"].tolist() == [0] and "added_later" not in rows


def test_a_refused_entry_does_not_restart_the_interval_between_visits():
    fieldwork = reported(FIELDWORK, PLAN, {IDS[0]: Outcome.REFUSED, IDS[1]: Outcome.NO_PROBLEM})
    pool = build_pool(
        RANKING, None, fieldwork.with_settings(records_are_visits=False), Period(2026)
    )
    assert (pool.last_visit[pool.rows_of(IDS[:2])] == NEVER).tolist() == [True, False]
