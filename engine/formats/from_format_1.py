"""The migrations from format 1 to format 2.

Format 2 adds the tuned settings of studies to the rules, gives plans, results and decisions their
ids, and keeps a plan's dossiers in a form of their own. A migration works on plain values and uses
none of the engine's classes, so that it gives the same result however those change.
"""

import base64
from typing import Any

import numpy as np

from engine.formats.packing import array, filled, fingerprint, pack, unpack

type Plain = dict[str, Any]


# A setting that a rules file had left out was also left out wherever those rules were saved.
_FACTORISATION = {"k": None, "threshold": None, "delta": 0.05, "beta": 0.3, "gamma": 0.9}
_DEFAULT_RULES = {
    "forecast": {
        "method": "combined",
        "factorisation": {**_FACTORISATION, "epochs": 100, "polish": True},
    },
    "vetoes": True,
    "veto_years": 3,
    "shares": [1 / 3, 2 / 3],
    "cuts": None,
    "judgements": [],
}


def rules(old: Plain) -> Any:
    return filled(old, {**_DEFAULT_RULES, "tuned": {}})


def replay_data(old: Plain) -> Plain:
    return {**old, "record": _record(old["record"])}


def project(old: Plain) -> Plain:
    saved, fieldwork = old["project"], old["project"]["fieldwork"]
    plans = [_plan(each) for each in fieldwork["plans"]]
    fieldwork = {
        **fieldwork,
        "plans": _with_ids(plans, "code", "ranking"),
        "reports": _with_ids(fieldwork["reports"], "plan", "id", "outcome", "found", "day", "note"),
    }
    log = _with_ids(saved["log"], "time", "action", "subject")
    new = {"rules": rules(saved["rules"]), "fieldwork": fieldwork, "log": log}
    return {**old, "project": {**saved, **new}}


def _with_ids(items: list[Plain], *fields: str) -> list[Plain]:
    """Not at random, so that every computer that opens a copy of the file gives the same ids."""
    return [
        {**item, "uid": fingerprint([position, *(item[name] for name in fields)])[:32]}
        for position, item in enumerate(items)
    ]


def _record(old: Plain) -> Plain:
    return {**old, "rules": rules(old["rules"])}


def _plan(old: Plain) -> Plain:
    dossiers = [pack(_dossier(unpack(base64.b64decode(each)))) for each in old["dossiers"]]
    return {**old, "record": _record(old["record"]), "dossiers": dossiers}


def _dossier(old: Plain) -> Plain:
    """Format 1 kept the visited rows of the whole assessment, with its forecast inside."""
    assessment = old["assessment"]
    forecast, risk_terms = assessment["forecast"], assessment["risk_terms"]
    explanation = forecast["explanation"]
    weights = np.array([each["weight"] for each in assessment["indicators"]], dtype=float)
    return {
        "rules": rules(assessment["rules"]),
        **{n: assessment[n] for n in ("indicators", "thresholds", "scores", "levels", "vetoed_by")},
        **{n: forecast[n] for n in ("method", "year", "chances", "last_year")},
        **{n: old[n] for n in ("ranks", "checks")},
        "forecast_notes": forecast["notes"],
        "base_score": float(weights @ array(explanation["base"])) + risk_terms["base"],
        "drivers": explanation["drivers"] + risk_terms["drivers"],
        "ids": np.array(forecast["enterprises"]["id"], dtype=object),
        "pulls": np.hstack([array(old["pulls"]), array(risk_terms["pulls"])]),
    }
