"""Classes, kinds and methods by name, and the measures that follow from a class or a check."""

import numpy as np
import pandas as pd

from engine.arrays import Texts
from engine.forecasting.methods import Method
from engine.indicators import Indicator, Kind, Veto
from engine.supervision.dossier import Dossier
from engine.supervision.rules import Rules
from supervisor_app.language import N_, _
from supervisor_app.wording.columns import column_label

_CLASS_WORDS = {
    "A": N_("lighter supervision"),
    "B": N_("targeted checks"),
    "C": N_("close supervision"),
}
_KINDS = {
    Kind.INCIDENT: N_("Incident"),
    Kind.CREDENTIAL: N_("Credential"),
    Kind.STATUS: N_("Status"),
}
_VETOES = {
    Veto.NONE: N_("No veto"),
    Veto.BARS_A: N_("Bars class A"),
    Veto.MEANS_C: N_("Means class C"),
}
_METHODS = {
    Method.COMBINED: N_("Combined (MEBF++ with history and peers)"),
    Method.MEBF_PLUS_PLUS: N_("MEBF++"),
    Method.MEBF_PLUS: N_("MEBF+"),
    Method.MEBF: N_("MEBF"),
    Method.LAST_KNOWN: N_("Same as last known"),
}
_TROUBLES = {
    "PES": N_("Emissions over the standard"),
    "ISO14001": N_("No ISO 14001 certificate"),
    "ISO9001": N_("No ISO 9001 certificate"),
}
# The measures that follow from a class and from an indicator, unless the user rewords them.
_CLASS_MEASURES = {
    "A": N_("Fewer visits, remote checks first, and public recognition"),
    "B": N_("Online monitoring, and checks on the indicators likely to go wrong"),
    "C": N_("More visits and stricter enforcement"),
}
_BUILT_IN_MEASURES = {
    "KPU": N_("Keep under strict control: verify the permit, self-monitoring and online monitors"),
    "PES": N_("Sample the outlets, and check that treatment works run and are logged"),
    "SEA": N_("Review the emergency plan, drills, hazardous stores and containment"),
    "EVA": N_("Check permits against operations, and that past violations were put right"),
    "EPC": N_("Follow up complaints, and check noise, odour and dust at the boundary"),
    "ISO14001": N_("Give guidance on an environmental management system"),
    "ISO9001": N_("Give guidance on a quality management system"),
}
_KIND_MEASURES = {
    Kind.INCIDENT: N_("Check on site, with the records and any earlier corrections"),
    Kind.CREDENTIAL: N_("Give guidance on obtaining it"),
    Kind.STATUS: N_("Keep under strict control"),
}


def class_title(letter: str) -> str:
    """Localities disagree on whether A is best, so a class always carries its words."""
    return _("{letter}, {words}").format(letter=letter, words=_(_CLASS_WORDS[letter]))


def kind_label(kind: Kind) -> str:
    return _(_KINDS[kind])


def veto_label(veto: Veto) -> str:
    return _(_VETOES[veto])


def method_label(method: Method) -> str:
    return _(_METHODS[method])


def trouble_label(indicator: Indicator, rules: Rules) -> str:
    """An indicator named by its bad value, so that a high chance always reads as a worry."""
    name = column_label(indicator.name, rules.labels)
    if indicator.bad:
        return name
    if indicator.name in _TROUBLES and not rules.labels.get(indicator.name):
        return _(_TROUBLES[indicator.name])
    return _("{column}: no").format(column=name)


def class_measure(letter: str, rules: Rules) -> str:
    return rules.measures.get(f"class {letter}") or _(_CLASS_MEASURES[letter])


def measure(indicator: Indicator, rules: Rules) -> str:
    standard = _BUILT_IN_MEASURES.get(indicator.name, _KIND_MEASURES[indicator.kind])
    return rules.measures.get(indicator.name) or _(standard)


def checklist(dossier: Dossier, row: int) -> list[tuple[str, str]]:
    """What to check at one enterprise, and the measure for each. Incidents come first."""
    rules = dossier.rules
    chosen = [dossier.indicators[at] for at in np.flatnonzero(dossier.checks[row])]
    chosen.sort(key=lambda each: each.kind is not Kind.INCIDENT)
    return [(trouble_label(each, rules), measure(each, rules)) for each in chosen]


def checks(dossier: Dossier) -> Texts:
    """Each row's checklist as one text. Checks that share a measure state it once."""
    packed = np.packbits(dossier.checks, axis=1)
    codes, _distinct = pd.factorize(np.array([each.tobytes() for each in packed], dtype=object))
    first = np.unique(codes, return_index=True)[1]
    return np.array([_joined(checklist(dossier, row)) for row in first.tolist()], object)[codes]


def _joined(items: list[tuple[str, str]]) -> str:
    by_measure: dict[str, list[str]] = {}
    for subject, action in items:
        by_measure.setdefault(action, []).append(subject)
    lines = [
        _("{subject}: {measure}").format(subject=_(", ").join(subjects), measure=action)
        for action, subjects in by_measure.items()
    ]
    return _("; ").join(lines) or _("Routine check")
