"""A study in the inspector's words: its name, its figures, its reasons and how far to trust it."""

import math

import numpy as np

from engine.arrays import Ints, Texts
from engine.studies.descriptions import USER_COLUMN
from engine.studies.examples import ONE_INDUSTRY
from engine.studies.risk import CLAIMS, INDICATION
from engine.studies.study import OWN_HISTORY, DriverLevel, Study, StudyVerdict
from engine.studies.targets import TargetScale
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.risks import figure, risk_label, risk_meaning

_STUDIES = {
    "greenwashing": (N_("Greenwashing"), N_("Who says more than it does")),
    "esg": (N_("ESG performance"), N_("Next year's score and rank")),
    "innovation": (N_("Green innovation"), N_("Green patents to expect")),
    "disclosure": (N_("Carbon disclosure"), N_("Who is likely to disclose")),
}
_FACTS = {
    DriverLevel.UNKNOWN: N_("“{name}” is unknown"),
    DriverLevel.LOW: N_("“{name}” is low"),
    DriverLevel.MIDDLE: N_("“{name}” is about average"),
    DriverLevel.HIGH: N_("“{name}” is high"),
    DriverLevel.NO: N_("“{name}” is no"),
    DriverLevel.YES: N_("“{name}” is yes"),
}
_PAST = {
    DriverLevel.UNKNOWN: N_("It has no past values"),
    DriverLevel.LOW: N_("Its past values are low"),
    DriverLevel.MIDDLE: N_("Its past values are about average"),
    DriverLevel.HIGH: N_("Its past values are high"),
    DriverLevel.NO: N_("It has always been no"),
    DriverLevel.YES: N_("It has always been yes"),
}
_EFFECTS = (N_("{fact}, which lowers the forecast"), N_("{fact}, which raises the forecast"))
_UNLEARNT = {
    StudyVerdict.NO_SKILL: N_("No reliable pattern was found, so this is the average"),
    StudyVerdict.TOO_LITTLE: N_("Too little to learn from, so this follows the last known value"),
}


def study_name(code: str) -> str:
    return _(_STUDIES[code][0]) if code in _STUDIES else risk_label(code)


def study_purpose(code: str) -> str:
    return _(_STUDIES[code][1])


def study_title(study: Study) -> str:
    return target_label(study) if study.code == USER_COLUMN else study_name(study.code)


def target_label(study: Study) -> str:
    is_formula = study.verdict is StudyVerdict.FORMULA
    return risk_label(study.code) if is_formula else column_label(study.target.name)


def feature_label(name: str) -> str:
    if name.startswith(ONE_INDUSTRY):
        return _("Industry: {name}").format(name=name.removeprefix(ONE_INDUSTRY))
    return column_label(name)


def shown(study: Study, value: float, *, recorded: bool = False) -> str:
    """A value of the target: a letter, a chance, a count or a number."""
    scale = study.target.scale
    if math.isnan(value):
        return ""
    if scale is TargetScale.YES_NO:
        return (_("Yes") if value else _("No")) if recorded else percent(value)
    if study.code == INDICATION or (scale is TargetScale.LOG and recorded and value % 1 == 0):
        return numeral(value, ",.0f")
    if study.code == "innovation":
        return numeral(value, ",.1f")
    return numeral(value, "z.2f") if study.sides is not None else figure(value, study.target.grades)


def interval(study: Study, row: int) -> str:
    low, high = (shown(study, float(each[row])) for each in (study.low, study.high))
    return low if low == high else _("{low} to {high}").format(low=low, high=high)


def study_reasons(study: Study, rows: Ints) -> Texts:
    """Each distinct combination of reasons is worded once."""
    if study.verdict in _UNLEARNT:
        return np.full(len(rows), _(_UNLEARNT[study.verdict]), dtype=object)
    if study.parts is not None:
        codes = np.nan_to_num(study.parts[rows] * 100, nan=-1).round().astype(int)
        sentences = [
            [_part(name, share) for share in (*range(101), None)] for name in study.drivers
        ]
    else:
        drivers = study.main_drivers(rows)
        standings, pulls = (
            np.take_along_axis(each[rows], drivers, axis=1)
            for each in (study.standings, study.pulls)
        )
        codes = np.where(
            drivers < 0, -1, (drivers * len(DriverLevel) + standings) * 2 + (pulls > 0)
        )
        wordings = [
            _(effect).format(fact=_fact(name, standing))
            for name in study.drivers
            for standing in DriverLevel
            for effect in _EFFECTS
        ]
        sentences = [[*wordings, ""]] * codes.shape[1]
    keys = (codes + 1) @ len(sentences[0]) ** np.arange(codes.shape[1], dtype=np.int64)
    _keys, firsts, places = np.unique(keys, return_index=True, return_inverse=True)
    texts = [
        _("; ").join(filter(None, map(list.__getitem__, sentences, line)))
        or _("Nothing sets it apart from the average")
        for line in codes[firsts].tolist()
    ]
    return np.asarray(np.array(texts, dtype=object)[places])


def reason_list(study: Study, row: int) -> list[str]:
    return str(study_reasons(study, np.array([row]))[0]).split(_("; "))


def _fact(name: str, standing: DriverLevel) -> str:
    if name == OWN_HISTORY:
        return _(_PAST[standing])
    return _(_FACTS[standing]).format(name=feature_label(name))


def _part(name: str, share: int | None) -> str:
    if share is None:
        return _fact(name, DriverLevel.UNKNOWN)
    return _("{name}: {share}%").format(name=column_label(name), share=share)


def meaning(study: Study) -> str:
    """What the figure is. An indication comes with its formula."""
    if study.code == INDICATION:
        terms = zip(study.weights, study.drivers, strict=True)
        formula = " + ".join(
            f"{numeral(weight, '.3g')} × {column_label(name)}" for weight, name in terms
        )
    elif study.code == CLAIMS:
        formula = " − ".join(f"z({column_label(name)})" for name in study.drivers)
    else:
        return risk_meaning(study.code) if study.levels is not None else ""
    return _("{meaning} Formula: {formula}.").format(
        meaning=risk_meaning(study.code), formula=formula
    )


def verdict(study: Study) -> str:
    """How far the forecast can be trusted, in a sentence."""
    if study.verdict is StudyVerdict.FORMULA:
        return ""
    if study.verdict is StudyVerdict.TOO_LITTLE:
        return _(
            "There is too little to learn from, so the forecast only follows the last known "
            "value. Add earlier years or more enterprises."
        )
    if study.verdict is StudyVerdict.NO_SKILL:
        return _(
            "No reliable pattern was found: on data that it had not seen, the model did no better "
            "than chance. The forecast is only the average, and the list goes by recorded values."
        )
    if study.verdict is StudyVerdict.UNTESTED:
        return _(
            "There are too few years or enterprises to test this forecast on a later year. Treat "
            "it with care."
        )
    model, last = study.scores
    facts = {"year": study.year - 1, "count": model.rows}
    if study.verdict is StudyVerdict.NO_BETTER:
        text = ngettext(
            "Tested on {year} ({count:,} enterprise), the forecast did no better than "
            "assuming that nothing changes.",
            "Tested on {year} ({count:,} enterprises), the forecast did no better than "
            "assuming that nothing changes.",
            model.rows,
        )
        return text.format(**facts)
    text = ngettext(
        "Tested on {year} ({count:,} enterprise), the forecast's typical error was {gain}"
        " smaller than that of assuming that nothing changes.",
        "Tested on {year} ({count:,} enterprises), the forecast's typical error was "
        "{gain} smaller than that of assuming that nothing changes.",
        model.rows,
    )
    gain = 1 - math.sqrt(model.error / last.error)
    return text.format(gain=percent(gain), **facts)


def is_trusted(study: Study) -> bool:
    return study.verdict in (StudyVerdict.BETTER, StudyVerdict.FORMULA)
