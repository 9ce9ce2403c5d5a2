"""A group reads as an inspector would say it, and the verdict does not flatter."""

import numpy as np
import pytest

from engine.factorisation.groups import find_groups
from engine.factorisation.settings import DEFAULTS
from engine.factorisation.trials import cross_validate
from engine.indicators import Indicator, Kind, built_in
from engine.jobs.experiments import Experiments
from supervisor_app.language import set_language
from supervisor_app.wording.patterns import also_recorded, group_label, group_sentence, verdict

NAN = np.nan


def grouped(rows, indicators=None):
    return find_groups(np.array(rows, dtype=float), indicators or built_in(), DEFAULTS)


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "1,204 enterprises: both certificates, no incidents"),
        ("zh", "1,204 家企业：两项认证齐全，无事件"),
    ],
)
def test_a_group_is_one_sentence(language, sentence):
    set_language(language)
    assert group_sentence(grouped([[0, 1, 0, 0, 0, 1, 1]] * 1204), 0) == sentence


@pytest.mark.parametrize(
    ("record", "traits"),
    [
        ([1, 0, 0, 0, 0, 1, 0], "key polluter, ISO 14001 certificate, emissions over the standard"),
        ([NAN] * 7, "no certificate recorded, incidents not known"),
    ],
)
def test_exceedances_and_blanks_are_not_worded_as_clean(record, traits):
    assert group_sentence(grouped([record]), 0) == f"1 enterprise: {traits}"


def test_a_users_own_column_keeps_its_label_and_its_direction():
    found = grouped([[0], [0], [1]], [Indicator("met", Kind.INCIDENT, 0, 1.0)])
    labels = [group_label(found, number, {"met": "Met the limit"}) for number in (0, 1)]
    assert labels == ["Met the limit: no", "No incidents"]


def test_what_a_name_leaves_out_is_given_with_its_share():
    violated = [0, 1, 0, 1, 0, 1, 1]
    found = grouped([violated] * 199 + [[0, 1, 1, 1, 0, 1, 1]])
    assert group_label(found, 0) == "Both certificates, environmental violation"
    assert also_recorded(found, 0) == "Environmental accident <1%"


def test_the_verdict_says_whether_the_patterns_beat_the_commoner_answer():
    flags = (np.random.default_rng(0).random((400, 2)) < 0.2).astype(float)

    def said(table):
        return verdict(Experiments(("a", "b"), DEFAULTS, {2024: cross_validate(table, DEFAULTS)}))

    assert "do not clearly beat" in said(flags)
    assert said(flags[:, [0, 0]]).startswith("The best of those tried")
    assert "at least two" in verdict(Experiments(("a",), DEFAULTS, {}))
    assert "No finished year" in verdict(Experiments(("a", "b"), DEFAULTS, {}))
