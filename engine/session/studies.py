"""The studies, their tuning, and the risks that the ranking and the plan take from them.

The studies are slow to import and `rank` seldom needs them, so each is imported where it is run.
"""

from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING

from engine.progress import Progress
from engine.session.forecast import FORECAST, PANEL
from engine.session.parts import FIT_RULES
from engine.session.values import Inputs, ProjectPart, Value
from engine.studies.risk import STAND_INS, Risk

if TYPE_CHECKING:
    from engine.learning.trees import TreeSettings
    from engine.studies.forecasting import Inquiry
    from engine.studies.study import Study


@dataclass(frozen=True)
class StudyChoice:
    """One of the four studies or of the two indications, by its code.

    column: another column to study with that study's set-up, if not its own target.
    """

    code: str = "greenwashing"
    column: str = ""

    @property
    def is_indication(self) -> bool:
        return self.code in STAND_INS.values()

    @property
    def key(self) -> str:
        """Its key in `Rules.tuned`."""
        return f"{self.code}:{self.column}" if self.column else self.code


@cache
def tuned_trees(choice: StudyChoice) -> "ProjectPart[TreeSettings | None]":
    return ProjectPart(lambda project: project.rules.tuned.get(choice.key))


def study_inquiry(choice: StudyChoice) -> "Value[Inquiry]":
    """A study with all that the analyst's tools need of it. An indication has none."""
    tuned = tuned_trees(choice)

    def work(get: Inputs) -> "Inquiry":
        from engine.jobs.study import study
        from engine.studies.descriptions import of_column

        subject = of_column(choice.column, choice.code) if choice.column else choice.code
        return study(get(PANEL), subject, get.progress, get(tuned))

    return Value(("inquiry", choice), (PANEL, tuned), work)


def study_result(choice: StudyChoice) -> "Value[Study]":
    """Each firm's value, forecast and reasons, for a study or an indication."""
    if not choice.is_indication:
        return Value(
            ("study", choice),
            (study_inquiry(choice),),
            lambda get: get(study_inquiry(choice)).study,
        )

    def work(get: Inputs) -> "Study":
        from engine.jobs.study import indication

        return indication(get(PANEL), get(FIT_RULES), get(FORECAST), choice.code, get.progress)

    return Value(("study", choice), (PANEL, FIT_RULES, FORECAST), work)


def _risks(get: Inputs) -> tuple[Risk, ...]:
    from engine.jobs.risks import risks_from

    def run(code: str, progress: Progress) -> "Study":
        return get(study_result(StudyChoice(code)), progress)

    return risks_from(run, get(PANEL), get(FIT_RULES), get(FORECAST), get.progress)


_RISK_STUDIES = [study_result(StudyChoice(code)) for pair in STAND_INS.items() for code in pair]
RISKS = Value("risks", (PANEL, FIT_RULES, FORECAST, *_RISK_STUDIES), _risks)
"""The greenwashing and ESG risks, from the very studies that are shown and exported."""
