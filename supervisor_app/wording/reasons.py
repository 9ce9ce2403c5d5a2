"""An enterprise's reasons: its veto, if any, and its strongest drivers, ready to be read aloud."""

import numpy as np

from engine.arrays import Texts
from engine.forecasting.drivers import Topic
from engine.supervision.assessment import UNSEEN, C
from engine.supervision.dossier import Dossier
from engine.supervision.reasons import main_drivers
from supervisor_app.language import _
from supervisor_app.wording.drivers import driver_sentences
from supervisor_app.wording.measures import trouble_label


def reasons(dossier: Dossier, most: int = 3) -> Texts:
    """One text for each row."""
    separator = _("; ")
    texts = [separator.join(each) for each in reason_lists(dossier, most)]
    return np.array(texts, dtype=object)


def reason_lists(dossier: Dossier, most: int = 3) -> list[list[str]]:
    """For each row, its veto and then up to `most` drivers, the strongest first."""
    chosen = main_drivers(dossier, most)
    clauses = np.full(chosen.shape, "", dtype=object)
    vetoes = _vetoes(dossier)
    names = np.array([*(each.name for each in dossier.indicators), "", ""], dtype=object)
    vetoed_for = names[dossier.vetoed_by]
    for at, driver in enumerate(dossier.drivers):
        positions, places = np.nonzero(chosen == at)
        if len(positions):
            sentences = driver_sentences(driver, dossier.indicators, dossier.rules.labels)
            said = np.array(sentences, dtype=object)[driver.fact_of[positions]]
            if driver.topic is Topic.RECORD:
                # The veto has already said it.
                said[vetoed_for[positions] == driver.column] = ""
            clauses[positions, places] = said
    ordinary = [_("Nothing sets it apart from the average enterprise")]
    return [
        list(filter(None, each)) or ordinary for each in np.column_stack([vetoes, clauses]).tolist()
    ]


def _vetoes(dossier: Dossier) -> Texts:
    texts = np.full(len(dossier.ids), "", dtype=object)
    causes = dossier.vetoed_by
    texts[causes == UNSEEN] = _("Veto: no incident record is known, which bars class A")
    for at, indicator in enumerate(dossier.indicators):
        vetoed = np.flatnonzero(causes == at)
        if not len(vetoed):
            continue
        template = (
            _("Veto: {what} in {year} means class C")
            if dossier.levels[vetoed[0]] == C
            else _("Veto: {what} in {year} bars class A")
        )
        what = trouble_label(indicator, dossier.rules)
        years = dossier.last_year[vetoed, at]
        for year in np.unique(years).tolist():
            texts[vetoed[years == year]] = template.format(what=what, year=year)
    return texts
