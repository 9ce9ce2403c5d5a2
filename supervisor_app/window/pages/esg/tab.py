"""What the tabs of a study share: following the open study, choosing a set-up, showing a table."""

from collections.abc import Callable

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QWidget

from engine.problems import Problem
from engine.studies.problems import StudyProblem
from engine.studies.scores import SetUp
from engine.studies.trials import Trial
from supervisor_app.language import _
from supervisor_app.reports.sheets import Sheet
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.widgets.basics import Choice, card, label
from supervisor_app.window.widgets.fields import fields_of
from supervisor_app.window.widgets.table import TableView
from supervisor_app.wording.problems import describe
from supervisor_app.wording.studies_analysis import SET_UPS


class StudyTab(QWidget):
    """A subclass implements `present`, which runs only while it is visible and out of date."""

    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__()
        self.open_study = open_study
        self._shown: object = None
        open_study.changed.connect(self.follow)

    def present(self, listed: ListedStudy) -> None:
        raise NotImplementedError

    def forget(self) -> None:
        """Stop any work on a study that is no longer on show."""

    def state(self, listed: ListedStudy) -> object:
        """What `present` depends on."""
        return listed, self.open_study.comparison, self.open_study.comparing

    def follow(self, always: bool = False) -> None:
        listed = self.open_study.listed
        state = listed and self.state(listed)
        if state != self._shown:
            self._shown = None
            self.forget()
        if listed and self._shown is None and (always or self.isVisible()):
            self._shown = state
            self.present(listed)

    def showEvent(self, event: QShowEvent) -> None:
        self.follow()


class SetUpChoice(Choice[SetUp]):
    """The default set-up or the paper's, which is run when it is first chosen."""

    def __init__(self, open_study: OpenStudy, changed: Callable[[], object]) -> None:
        super().__init__(_("Set-up"), chosen=self._chosen)
        self._open_study, self._changed = open_study, changed

    def trial(self, listed: ListedStudy) -> Trial | str:
        """The chosen set-up's trial, or why there is none."""
        inquiry, comparison = listed.inquiry, self._open_study.comparison
        count = 3 if inquiry and inquiry.description.published.with_rank else 2
        self.set_options((_(name), each) for each, name in list(SET_UPS.items())[:count])
        if self.value is not SetUp.DEFAULT and not comparison:
            if self._open_study.comparing:
                return _("Running the paper's set-up")
            self.show_value(SetUp.DEFAULT)
        if comparison and self.value is not SetUp.DEFAULT:
            lack = Problem.of(StudyProblem.NO_FEATURES)
            return comparison.trials.get(self.value) or describe(lack)
        if inquiry and inquiry.trial and inquiry.trial.names:
            return inquiry.trial
        return describe(Problem.of(StudyProblem.NOTHING_TO_LEARN))

    def _chosen(self, set_up: SetUp) -> None:
        if set_up is not SetUp.DEFAULT:
            self._open_study.compare()
        self._changed()


def sheet_card(sheet: Sheet, *, fitted: bool = True) -> QFrame:
    """A workbook's sheet on screen. Unless it is `fitted` to its rows, its table scrolls."""
    parts: list[QWidget] = [label(sheet.title, "heading", wrap=True)]
    if sheet.notes:
        parts.append(label(" ".join(sheet.notes), "muted", wrap=True))
    if count := len(sheet.columns[0].cells):
        parts.append(table := TableView(sheet.name))
        table.show_rows(fields_of(sheet.columns), count)
        if fitted:
            table.fit_height()
    return card(*parts)
