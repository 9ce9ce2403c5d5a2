"""The two indications for a bureau without ratings, and the risks handed to the ranking."""

import numpy as np
import pytest

from engine.jobs.rank import fit_model
from engine.jobs.risks import risk_flags, risks
from engine.jobs.study import indication, stand_in, study
from engine.studies.risk import CLAIMS, HIGH, INDICATION, LOW, UNKNOWN
from engine.supervision.rules import Rules
from tests.panels import CERTIFIED, FINED, INDICATORS, altered, invented

RULES = Rules(INDICATORS)
_TABLE = invented(200).table
_FIRST, _SECOND, _UNSEEN = (_TABLE["id"] == f"E{number:06}" for number in range(3))
PANEL = altered(
    invented(200),
    fined=_TABLE["fined"].mask(_FIRST, 1).mask(_SECOND, 0).mask(_UNSEEN),
    met=_TABLE["met"].mask(_FIRST, 0).mask(_SECOND, 1).mask(_UNSEEN),
    certified=_TABLE["certified"].mask(_FIRST | _SECOND, 1).mask(_UNSEEN),
    leverage=np.arange(len(_TABLE))[::-1] / len(_TABLE),
)


@pytest.fixture(scope="module")
def forecast():
    return fit_model(PANEL, RULES).forecast


def test_a_certificate_over_a_bad_record_is_a_gap_and_over_a_clean_one_is_not(forecast):
    result = indication(PANEL, RULES, forecast, CLAIMS)
    assert result.levels[:3].tolist() == [HIGH, LOW, UNKNOWN] and np.isnan(result.current[2])
    known = result.levels != UNKNOWN
    assert result.pulls.sum(axis=1)[known] == pytest.approx(result.current[known])


def test_the_indication_follows_its_formula(forecast):
    result = indication(PANEL, RULES, forecast, INDICATION)
    lacking = 1 - forecast.chances[0, forecast.names.index("certified")]
    assert result.weights == (50, 25, 25)
    assert result.forecast[0] == pytest.approx(
        50 * forecast.finding_chance[0] + 25 * lacking + 25 * 199.5 / 200
    )
    assert ((result.forecast >= 0) & (result.forecast <= 100)).all()


def test_claims_need_both_credentials_and_incidents():
    assert stand_in(PANEL, Rules((FINED, CERTIFIED)), "greenwashing") == CLAIMS
    assert stand_in(PANEL, Rules((FINED,)), "greenwashing") is None
    assert stand_in(PANEL, Rules((FINED,)), "esg") == INDICATION
    assert stand_in(PANEL, RULES, "innovation") is None


def test_ratings_replace_an_indication_once_they_cover_half_the_register(forecast):
    found = risks(PANEL, RULES, forecast)
    assert [each.code for each in found] == [CLAIMS, INDICATION]
    assert CLAIMS in risk_flags(found)["E000000"] and "E000001" not in risk_flags(found[:1])
    for last, code in (("E000050", INDICATION), ("E000150", "esg")):
        rated = altered(PANEL, esg_score=np.log(_TABLE["output"]).where(_TABLE["id"] < last))
        risk = risks(rated, RULES, forecast)[1]
        assert risk.code == code
    assert risk.values[:150] == pytest.approx(study(rated, "esg").study.forecast[:150])
    assert np.isnan(risk.high[150:]).all()
