"""A study's tunings, and its comparison with the set-up of its paper."""

from engine.session.forecast import PANEL
from engine.session.session import Session
from engine.session.studies import StudyChoice, study_inquiry, tuned_trees
from engine.session.values import Inputs, Value
from engine.studies.published import Comparison, compare
from engine.studies.scores import SetUp
from engine.studies.tuning import Tuning
from engine.supervision.rules import Rules


def last_tuning(choice: StudyChoice, set_up: SetUp) -> Value[Tuning | None]:
    """The course of the last search on this data, which whoever ran it gives to `Session.keep`.

    That of the default set-up goes when the study is given other trees, as by Undo.
    """
    trees = (tuned_trees(choice),) if set_up is SetUp.DEFAULT else ()
    return Value(("tuning", choice, set_up), (PANEL, *trees), lambda _get: None)


def last_tunings(session: Session, choice: StudyChoice) -> dict[SetUp, Tuning]:
    found = {each: session.known(last_tuning(choice, each)) for each in SetUp}
    return {set_up: tuning for set_up, tuning in found.items() if tuning}


def with_tuning(rules: Rules, choice: StudyChoice, set_up: SetUp, tuning: Tuning) -> Rules:
    """Only a search that beat the study's own model changes it."""
    winner = tuning.winner if set_up is SetUp.DEFAULT else None
    return rules.with_tuned(choice.key, winner.shape) if winner else rules


def comparison(choice: StudyChoice) -> Value[Comparison]:
    tuning = last_tuning(choice, SetUp.PUBLISHED)

    def work(get: Inputs) -> Comparison:
        return compare(get(study_inquiry(choice)), get.progress, get(tuning))

    return Value(("comparison", choice), (study_inquiry(choice), tuning), work)
