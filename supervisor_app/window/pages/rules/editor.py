"""What the tabs of the Rules page share."""

from dataclasses import replace
from typing import Any

from PySide6.QtWidgets import QLayout, QWidget

from engine.supervision.assessment import Assessment
from engine.supervision.rules import Rules
from supervisor_app.window.widgets.basics import column, scrolling
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.columns import column_label


class Editor(QWidget):
    """`build` makes the rows for a set of indicators, and `fill` shows their current values."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self._built_for: object = None

    @property
    def rules(self) -> Rules:
        return self.workspace.project.rules

    def lay_out(self, layout: QLayout) -> None:
        layout.setContentsMargins(0, 12, 6, 0)
        self.setLayout(column(scrolling(layout)))

    def title_of(self, name: str) -> str:
        return column_label(name, self.rules.labels)

    def change(self, action: str, subject: str, **fields: Any) -> None:
        self.workspace.edit(action, subject, merge=True, rules=replace(self.rules, **fields))

    def show_assessment(self, assessment: Assessment) -> None:
        indicators = [(each.name, self.title_of(each.name)) for each in assessment.indicators]
        if indicators != self._built_for:
            self._built_for = indicators
            self.build(assessment)
        self.fill(assessment)

    def build(self, assessment: Assessment) -> None:
        raise NotImplementedError

    def fill(self, assessment: Assessment) -> None:
        raise NotImplementedError
