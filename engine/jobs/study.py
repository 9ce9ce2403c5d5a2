"""The study job: forecast and explain greenwashing, ESG, innovation, disclosure or any column."""

from collections.abc import Callable
from dataclasses import replace

from engine.forecasting.forecast import Forecast
from engine.indicators import Indicator
from engine.learning.trees import TreeSettings
from engine.problems import Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.studies.descriptions import Description, descriptions
from engine.studies.forecasting import Inquiry, inquire
from engine.studies.indications import indicate, offered
from engine.studies.problems import StudyProblem
from engine.studies.published import to_tune
from engine.studies.risk import STAND_INS
from engine.studies.scores import SetUp
from engine.studies.study import Study
from engine.studies.trials import tree_folds
from engine.studies.tuning import Budget, Tuning, tune
from engine.supervision.risk_terms import study_of
from engine.supervision.rules import Rules
from engine.tables.panel import Panel

_ENOUGH_RATED = 0.5


def study(
    panel: Panel,
    subject: str | Description,
    progress: Progress = unwatched,
    tuned: TreeSettings | None = None,
) -> Inquiry:
    """`subject` names one of the four studies, or comes from `descriptions.of_column`.

    tuned: the trees to grow in place of the default ones, such as `rules.tuned.get("esg")`.
    """
    description = descriptions()[subject] if isinstance(subject, str) else subject
    return inquire(panel, description, progress, tuned)


def indication_for(panel: Panel, rules: Rules, code: str) -> str | None:
    """The code of the indication that the indicators allow beside a study, if any."""
    other = STAND_INS.get(code)
    return other if other in offered(_indicators(panel, rules)) else None


def stand_in(panel: Panel, rules: Rules, code: str, rated: float = 1.0) -> str | None:
    """The indication that takes a study's place, if the study cannot serve and there is one.

    A study cannot serve without its columns, nor for a ranking if the share of the register that
    it has `rated` is under a half.
    """
    serves = rated >= _ENOUGH_RATED and not descriptions()[code].lacking(panel)
    return None if serves else indication_for(panel, rules, code)


def indication(
    panel: Panel, rules: Rules, forecast: Forecast, code: str, progress: Progress = unwatched
) -> Study:
    """With a note of what the data lacks for the study that it stands in for."""
    result = indicate(code, panel, forecast, _indicators(panel, rules), progress)
    if lacking := descriptions()[study_of(code)].lacking(panel):
        return replace(
            result, notes=(Problem.of(StudyProblem.STAND_IN, column="\n".join(lacking)),)
        )
    return result


def tune_study(
    inquiry: Inquiry,
    budget: Budget,
    progress: Progress = unwatched,
    report: Callable[[Tuning], object] = lambda tuning: None,
    set_up: SetUp = SetUp.DEFAULT,
) -> Tuning:
    """Search for better trees, and give `report` the state after each trial.

    For the default set-up, pass the winner's `shape` to `study`. For the paper's, pass the whole
    Tuning to `compare`.
    """
    if set_up is not SetUp.DEFAULT:
        train, recipe = to_tune(inquiry, part(progress, 0, 0.01))
    elif inquiry.trial:
        train, recipe = inquiry.trial.train, inquiry.trial.recipe
    else:
        raise Refusal.of(StudyProblem.NOTHING_TO_LEARN)
    folds = tree_folds(train, recipe, part(progress, 0.01, 0.02))
    if not folds:
        raise Refusal.of(StudyProblem.NOTHING_TO_LEARN)
    return tune(folds, recipe.loss, recipe.shape, budget, part(progress, 0.02, 1), report)


def _indicators(panel: Panel, rules: Rules) -> list[Indicator]:
    return [each for each in rules.indicators if each.name in panel.flags]
