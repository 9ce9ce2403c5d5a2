"""The analyst's charts of what drives a study."""

from functools import partial

from PySide6.QtWidgets import QListWidget

from engine.problems import Refusal
from engine.progress import Progress
from supervisor_app.charts.study_drivers import EXHIBITS, Gallery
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
        self._gallery: Gallery | None = None
        self._task = Task(self)
        self.set_up = SetUpChoice(open_study, self._draw)
        self.exhibits = QListWidget()
        self.exhibits.setAccessibleName(_("Charts"))
        self.exhibits.setFixedWidth(220)
        self.exhibits.setSpacing(3)
        self.exhibits.addItems([_(each.title) for each in EXHIBITS])
        self.exhibits.setCurrentRow(0)
        self.exhibits.currentRowChanged.connect(self._draw)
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
        layout = row(column(self.set_up, self.exhibits), (view, 1))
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
        listed, exhibit = self.open_study.listed, EXHIBITS[self.exhibits.currentRow()]
        self.forget()
        if listed is None or listed.inquiry is None:
            return
        trial = self.set_up.trial(listed)
        self.feature.hide()
        if isinstance(trial, str):
            self.reading.setText(trial)
            return
        if self._gallery is None or self._gallery.trial is not trial:
            self._gallery = Gallery(listed.inquiry, trial)
            self.feature.set_options([])
        gallery, chosen = self._gallery, self.feature.value if self.feature.count() else ""

        def work(progress: Progress) -> tuple[Drawing, list[str], str]:
            shap = gallery.shap(progress)
            feature = chosen or shap.leading
            names = [shap.names[at] for at in shap.order]
            return exhibit.draw(gallery, feature, progress), names, feature

        def done(result: tuple[Drawing, list[str], str]) -> None:
            drawing, names, feature = result
            self.feature.set_options((feature_label(name), name) for name in names)
            self.feature.show_value(feature)
            self.feature.setVisible(exhibit.of_one_feature)
            self.chart.setAccessibleName(_(exhibit.title))
            self.chart.show_chart(drawing)
            self._save.setEnabled(True)

        self.reading.setText(_(exhibit.reading))
        self._task.start(work, done, _(exhibit.title), self._refused, self._stopped)

    def _refused(self, refusal: Refusal) -> None:
        self.reading.setText(describe_all(refusal.problems))

    def _stopped(self) -> None:
        self.reading.setText(_("The work was stopped"))
