"""The analyst's charts of what drives a study."""

from functools import partial

from PySide6.QtWidgets import QListWidget

from engine.problems import Refusal
from engine.progress import Progress
from supervisor_app.charts.study_drivers import DRIVER_CHARTS, DriverCharts
from supervisor_app.charts.style import Drawing
from supervisor_app.language import _
from supervisor_app.window.pages.esg.open_study import ListedStudy, OpenStudy
from supervisor_app.window.pages.esg.tab import SetUpChoice, StudyTab
from supervisor_app.window.tasks import Task
from supervisor_app.window.widgets.basics import (
    Choice,
    card,
    column,
    label,
    menu_button,
    row,
    show_text,
)
from supervisor_app.window.widgets.chart import ChartView
from supervisor_app.wording.problems import describe_all
from supervisor_app.wording.studies import feature_label, is_trusted, verdict


class DriversTab(StudyTab):
    def __init__(self, open_study: OpenStudy) -> None:
        super().__init__(open_study)
        self._drawer: DriverCharts | None = None
        self._task = Task(self)
        self.set_up = SetUpChoice(open_study, self._draw)
        self.chart_list = QListWidget()
        self.chart_list.setAccessibleName(_("Charts"))
        self.chart_list.setFixedWidth(220)
        self.chart_list.setSpacing(3)
        self.chart_list.addItems([_(each.title) for each in DRIVER_CHARTS])
        self.chart_list.setCurrentRow(0)
        self.chart_list.currentRowChanged.connect(self._draw)
        self.feature = Choice[str](_("Feature"), chosen=self._draw)
        self.feature.setSizeAdjustPolicy(Choice.SizeAdjustPolicy.AdjustToContents)
        self.feature.setMinimumWidth(120)
        self.reading = label(role="muted", wrap=True)
        self._caution = label(role="caution", wrap=True)
        self.chart = ChartView(_("Drivers"), 220)
        kinds = ((_("Save as PNG…"), "png"), (_("Save as SVG…"), "svg"))
        self._save = menu_button(
            _("Save chart"), [(t, partial(self.chart.save, k)) for t, k in kinds]
        )
        view = card(
            row((self.reading, 1), self.feature, self._save), self._caution, (self.chart, 1)
        )
        layout = row(column(self.set_up, self.chart_list), (view, 1))
        layout.setContentsMargins(0, 8, 0, 0)
        self.setLayout(layout)

    def forget(self) -> None:
        self._task.cancel()
        self.chart.show_chart(None)
        self._save.setEnabled(False)

    def present(self, listed: ListedStudy) -> None:
        study = listed.study
        show_text(self._caution, "" if is_trusted(study) else verdict(study))
        self._draw()

    def _draw(self, _choice: object = None) -> None:
        listed, kind = self.open_study.listed, DRIVER_CHARTS[self.chart_list.currentRow()]
        self.forget()
        if listed is None or listed.inquiry is None:
            return
        trial = self.set_up.trial(listed)
        self.feature.hide()
        if isinstance(trial, str):
            self.reading.setText(trial)
            return
        if self._drawer is None or self._drawer.trial is not trial:
            self._drawer = DriverCharts(listed.inquiry, trial)
            self.feature.set_options([])
        drawer, chosen = self._drawer, self.feature.value if self.feature.count() else ""

        def work(progress: Progress) -> tuple[Drawing, list[str], str]:
            shap = drawer.shap(progress)
            feature = chosen or shap.leading
            names = [shap.names[at] for at in shap.order]
            return kind.draw(drawer, feature, progress), names, feature

        def done(result: tuple[Drawing, list[str], str]) -> None:
            drawing, names, feature = result
            self.feature.set_options((feature_label(name), name) for name in names)
            self.feature.show_value(feature)
            self.feature.setVisible(kind.of_one_feature)
            self.chart.setAccessibleName(_(kind.title))
            self.chart.show_chart(drawing)
            self._save.setEnabled(True)

        self.reading.setText(_(kind.reading))
        self._task.start(work, done, _(kind.title), self._refused, self._stopped)

    def _refused(self, refusal: Refusal) -> None:
        self.reading.setText(describe_all(refusal.problems))

    def _stopped(self) -> None:
        self.reading.setText(_("The work was stopped"))
