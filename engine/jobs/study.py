"""The study job: forecast and explain greenwashing, ESG, innovation, disclosure or any column."""

from collections.abc import Callable

from engine.forecasting.forecast import Forecast
from engine.indicators import Indicator
from engine.learning.trees import TreeSettings
from engine.problems import Refusal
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
from engine.supervision.rules import Rules
from engine.tables.panel import Panel
from engine.tuning.tune import Budget, Tuning, tune


def study(
    panel: Panel,
    subject: str | Description,
    progress: Progress = unwatched,
    tuned: TreeSettings | None = None,
) -> Inquiry:
    """`subject` names one of the four studies, or comes from `descriptions.of_column`."""
    description = descriptions()[subject] if isinstance(subject, str) else subject
    return inquire(panel, description, progress, tuned)


def stand_in(panel: Panel, rules: Rules, code: str) -> str | None:
    """The indication that the indicators allow in place of a study, if any."""
    other = STAND_INS.get(code)
    return other if other in offered(_indicators(panel, rules)) else None


def indication(
    panel: Panel, rules: Rules, forecast: Forecast, code: str, progress: Progress = unwatched
) -> Study:
    return indicate(code, panel, forecast, _indicators(panel, rules), progress)


def tune_study(
    inquiry: Inquiry,
    budget: Budget,
    progress: Progress = unwatched,
    report: Callable[[Tuning], object] = lambda tuning: None,
    set_up: SetUp = SetUp.DEFAULT,
) -> Tuning:
    """Pass the default's winning shape to `study`, and the paper's Tuning to `compare`."""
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
