"""The measure that follows from each class and from each indicator, in the user's own words."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit

from engine.supervision.assessment import CLASSES, Assessment
from supervisor_app.language import N_, _
from supervisor_app.window.pages.rules.editor import Editor
from supervisor_app.window.widgets.basics import STRETCH, clear, column, grid, label, tip
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.measures import class_measure, class_title, measure, trouble_label


class MeasuresTab(Editor):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.fields: dict[str, QLineEdit] = {}
        self._grid = grid(stretching=1)
        hint = _("These words go into rankings and plans. Clear one to get the standard text back.")
        self.lay_out(column(label(hint, "muted", wrap=True), self._grid, STRETCH, gap=10))

    def build(self, assessment: Assessment) -> None:
        clear(self._grid)
        titles = {f"class {letter}": class_title(letter) for letter in CLASSES}
        titles |= {each.name: trouble_label(each, self.rules) for each in assessment.indicators}
        self.fields = {}
        for line, (key, title) in enumerate(titles.items()):
            self.fields[key] = field = QLineEdit(maxLength=500)
            field.setAccessibleName(title)
            field.editingFinished.connect(partial(self._reword, key))
            self._grid.addWidget(label(title[:36]), line, 0)
            self._grid.addWidget(field, line, 1)

    def fill(self, assessment: Assessment) -> None:
        texts = {f"class {letter}": class_measure(letter, self.rules) for letter in CLASSES}
        texts |= {each.name: measure(each, self.rules) for each in assessment.indicators}
        for key, field in self.fields.items():
            if not field.isModified():
                field.setText(texts[key])
                field.setToolTip(tip(texts[key]))
                field.setCursorPosition(0)

    def _reword(self, key: str) -> None:
        field = self.fields[key]
        if field.isModified():
            field.setModified(False)
            measures = {**self.rules.measures, key: field.text().strip()}
            rules = replace(self.rules, measures={k: text for k, text in measures.items() if text})
            self.workspace.edit(N_("Changed a measure"), field.accessibleName(), rules=rules)
            if self.workspace.assessment:
                self.fill(self.workspace.assessment)
