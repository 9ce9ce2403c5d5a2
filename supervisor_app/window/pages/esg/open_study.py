"""The study that the ESG risk page has open, and what is known of it so far."""

from dataclasses import dataclass

from PySide6.QtCore import QObject, Signal

from engine.session.studies import StudyChoice, study_inquiry, study_result
from engine.session.tuning import comparison, last_tuning, last_tunings, with_tuning
from engine.session.values import Inputs, Value
from engine.studies.forecasting import Inquiry
from engine.studies.published import Comparison
from engine.studies.scores import SetUp
from engine.studies.study import Study
from engine.studies.tuning import Tuning
from supervisor_app.language import N_, _
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.pinyin import Finder
from supervisor_app.wording.studies import study_name


@dataclass(frozen=True, eq=False)
class ListedStudy:
    """A study that is ready to be listed and searched. An indication has no `inquiry`."""

    study: Study
    finder: Finder
    inquiry: Inquiry | None


def _listed(choice: StudyChoice) -> Value[ListedStudy]:
    def work(get: Inputs) -> ListedStudy:
        study = get(study_result(choice))
        # These are cached on first use, which must not be on the window's thread.
        _cached = study.order, study.ranks, study.current_ranks, study.by_importance
        entries = zip(study.firms["name"], study.firms["id"], strict=True)
        inquiry = None if choice.is_indication else get(study_inquiry(choice))
        return ListedStudy(study, Finder(map(" ".join, entries)), inquiry)

    return Value(("listed study", choice), (study_result(choice), study_inquiry(choice)), work)


def _name(choice: StudyChoice) -> str:
    return column_label(choice.column) if choice.column else study_name(choice.code)


class OpenStudy(QObject):
    """Remembers which study is chosen, and looks its results up in the Session."""

    changed = Signal()

    def __init__(self, workspace: Workspace, parent: QObject) -> None:
        super().__init__(parent)
        self.workspace = workspace
        self.choice = StudyChoice()
        workspace.changed.connect(self.changed)

    @property
    def value(self) -> Value[ListedStudy]:
        return _listed(self.choice)

    @property
    def listed(self) -> ListedStudy | None:
        return self.workspace.session.known(self.value)

    @property
    def comparison(self) -> Comparison | None:
        return self.workspace.session.known(comparison(self.choice))

    @property
    def comparing(self) -> bool:
        return self.workspace.is_working_on(comparison(self.choice))

    @property
    def tunings(self) -> dict[SetUp, Tuning]:
        return last_tunings(self.workspace.session, self.choice)

    @property
    def is_tuned(self) -> bool:
        return self.choice.key in self.workspace.project.rules.tuned

    def open(self, choice: StudyChoice) -> None:
        """Show a study, and run it if need be."""
        if choice != self.choice:
            self.workspace.abandon(self.value)
            self.workspace.abandon(comparison(self.choice))
            if self.choice.column:
                # There may be many columns, and a study of a large register takes much memory.
                self.workspace.session.forget(study_inquiry(self.choice))
            self.choice = choice
        self.workspace.want(self.value, _("Running the study"))
        self.changed.emit()

    def compare(self) -> None:
        """Run the paper's set-up, even if it was cancelled before."""
        value = comparison(self.choice)
        if self.listed and self.listed.inquiry and not (self.comparison or self.comparing):
            self.workspace.abandon(value)
            self.workspace.want(value, _("Running the paper's set-up"))
            self.changed.emit()

    def keep(self, choice: StudyChoice, set_up: SetUp, tuning: Tuning) -> None:
        """Use the best that a tuning found."""
        session = self.workspace.session
        rules = with_tuning(session.project.rules, choice, set_up, tuning)
        session.edit(N_("Tuned a study"), _name(choice), rules=rules)
        session.keep(last_tuning(choice, set_up), tuning)
        self.workspace.update()
        if set_up is not SetUp.DEFAULT and choice == self.choice:
            self.compare()

    def use_default_model(self) -> None:
        rules = self.workspace.project.rules.with_tuned(self.choice.key, None)
        self.workspace.edit(N_("Went back to the default model"), _name(self.choice), rules=rules)
