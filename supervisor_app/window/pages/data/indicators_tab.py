"""The yes/no columns, any of which a tick makes an indicator."""

from dataclasses import replace

from PySide6.QtCore import QObject, QSignalBlocker
from PySide6.QtWidgets import QCheckBox, QDoubleSpinBox, QGridLayout, QLineEdit, QWidget

from engine.indicators import Indicator, Kind, as_indicator, built_in
from engine.supervision.rules import MAX_WEIGHT, Rules
from engine.tables.panel import Panel
from supervisor_app.language import N_, _, ngettext, numeral
from supervisor_app.window.theme import GAP
from supervisor_app.window.widgets.basics import (
    STRETCH,
    Choice,
    button,
    card,
    clear,
    column,
    label,
    row,
    scrolling,
    show_text,
    tip,
)
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.measures import kind_label
from supervisor_app.wording.numbers import percent

_MOST_LINES = 20


class IndicatorsTab(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace = workspace
        self._panel = Panel.empty()
        self._lines: dict[str, _Line] = {}
        self._grid = QGridLayout()
        self._grid.setHorizontalSpacing(2 * GAP)
        self._grid.setVerticalSpacing(6)
        self._grid.setColumnStretch(2, 1)
        self._search = QLineEdit()
        self._search.setAccessibleName(_("Find a column"))
        self._search.setPlaceholderText(_("Find a column"))
        self._search.textChanged.connect(self._show_lines)
        self._note = label(role="muted", wrap=True)
        self._all = button(_("Tick all"), self._tick_all)
        guide = _(
            "Tick each column that says how an enterprise behaved. It starts as an incident with a"
            " weight of -1. The other columns still inform the forecast."
        )
        top = row((label(guide, "muted", wrap=True), 1), self._search, self._all)
        layout = column(top, (scrolling(column(card(self._grid, self._note), STRETCH)), 1))
        layout.setContentsMargins(0, GAP, 0, 0)
        self.setLayout(layout)

    def show_panel(self, panel: Panel) -> None:
        self._panel = panel
        self._show_lines()

    def _show_lines(self) -> None:
        rules, panel = self._workspace.project.rules, self._panel
        # An indicator whose column is gone stays listed, so that it can be unticked.
        own = (each.name for each in rules.indicators if each not in built_in())
        in_files = (each.name for table in panel.reading.tables for each in table.columns)
        flags = set(panel.flags)
        names = list(dict.fromkeys((*filter(flags.__contains__, in_files), *panel.flags, *own)))
        wanted = self._search.text().casefold()
        found = [n for n in names if wanted in f"{n} {column_label(n, rules.labels)}".casefold()]
        if found[:_MOST_LINES] != list(self._lines):
            self._build(found[:_MOST_LINES])
        for line in self._lines.values():
            line.follow(rules, panel)
        self._search.setVisible(len(names) > _MOST_LINES or bool(wanted))
        self._all.setEnabled(any(rules.indicator(name) is None for name in self._lines))
        more = ngettext(
            "{count:,} more column: find it by name.",
            "{count:,} more columns: find them by name.",
            len(found) - _MOST_LINES,
        ).format(count=len(found) - _MOST_LINES)
        none = _(
            "No column holds only yes and no. Check on the Files tab how the columns were read."
        )
        show_text(self._note, more if len(found) > _MOST_LINES else "" if names else none)

    def _build(self, names: list[str]) -> None:
        clear(self._grid)
        headings = (
            (_("Yes/no column"), ""),
            (_("Share of yes"), _("Among the cells that have a value.")),
            (_("Shown as"), _("The name used in reasons, plans and exports.")),
            (
                _("Kind of indicator"),
                _(
                    "An incident is something to find on a visit. A credential is a certificate. A"
                    " status is a standing, such as key polluter."
                ),
            ),
            (_("Bad value"), _("The answer that an inspector does not want to see.")),
            (_("Weight"), _("What a yes adds to the score. A higher score is better behaved.")),
        )
        for place, (text, explanation) in enumerate(headings if names else ()):
            self._grid.addWidget(label(text, "muted", explain=explanation), 0, place)
        self._lines = {name: _Line(name, self._workspace) for name in names}
        for number, line in enumerate(self._lines.values(), 1):
            for place, widget in enumerate(line.widgets):
                self._grid.addWidget(widget, number, place)

    def _tick_all(self) -> None:
        rules = self._workspace.project.rules
        names = [name for name in self._lines if rules.indicator(name) is None]
        for name in names:
            rules = rules.with_indicator(as_indicator(name))
        self._workspace.edit(N_("Made a column an indicator"), ", ".join(names), rules=rules)


class _Line(QObject):
    """The row of widgets for one column of the data. It is deleted with its tick box."""

    def __init__(self, name: str, workspace: Workspace) -> None:
        self._tick = QCheckBox()
        super().__init__(self._tick)
        self._name, self._workspace = name, workspace
        title = column_label(name)
        self._tick.setText(title[:40].replace("&", "&&"))
        self._tick.setToolTip(tip(name))
        self._tick.clicked.connect(self._set_used)
        self._share = label()
        self._label = QLineEdit()
        self._label.setAccessibleName(f"{title}: {_('Shown as')}")
        self._label.setPlaceholderText(title)
        self._label.editingFinished.connect(self._set_label)
        kinds = [(kind_label(kind), kind) for kind in Kind]
        self._kind = Choice(f"{title}: {_('Kind of indicator')}", kinds, self._set_kind)
        self._bad = Choice(
            f"{title}: {_('Bad value')}", [(_("Yes"), 1), (_("No"), 0)], self._set_bad
        )
        self._weight = QDoubleSpinBox()
        self._weight.setAccessibleName(f"{title}: {_('Weight')}")
        self._weight.setRange(-MAX_WEIGHT, MAX_WEIGHT)
        self._weight.setSingleStep(0.5)
        self._weight.setKeyboardTracking(False)
        self._weight.valueChanged.connect(self._set_weight)
        self.widgets = (self._tick, self._share, self._label, self._kind, self._bad, self._weight)

    def follow(self, rules: Rules, panel: Panel) -> None:
        indicator = rules.indicator(self._name)
        shown = indicator or as_indicator(self._name)
        self._tick.setChecked(indicator is not None)
        known = sum(panel.reading.known.get(self._name, ()))
        share = percent(panel.reading.ones[self._name] / known) if known else "–"
        self._share.setText(share if self._name in panel.flags else _("No such yes/no column"))
        if not self._label.hasFocus():
            self._label.setText(rules.labels.get(self._name, ""))
        self._kind.show_value(shown.kind)
        self._bad.show_value(shown.bad)
        if self._weight.value() != shown.weight:
            with QSignalBlocker(self._weight):
                self._weight.setValue(shown.weight)
        for widget in (self._kind, self._bad, self._weight):
            widget.setEnabled(indicator is not None)

    @property
    def _rules(self) -> Rules:
        return self._workspace.project.rules

    @property
    def _indicator(self) -> Indicator:
        return self._rules.indicator(self._name) or as_indicator(self._name)

    def _set_used(self, used: bool) -> None:
        if used:
            action, rules = (
                N_("Made a column an indicator"),
                self._rules.with_indicator(self._indicator),
            )
        else:
            action, rules = N_("Took away an indicator"), self._rules.without_indicator(self._name)
        self._workspace.edit(action, column_label(self._name), rules=rules)

    def _change(self, indicator: Indicator, value: str) -> None:
        subject = f"{column_label(self._name)}: {value}"
        self._workspace.edit(
            N_("Changed an indicator"), subject, rules=self._rules.with_indicator(indicator)
        )

    def _set_kind(self, kind: Kind) -> None:
        self._change(self._indicator.as_kind(kind), kind_label(kind))

    def _set_bad(self, bad: int) -> None:
        self._change(self._indicator.with_bad(bad), f"{_('Bad value')} {self._bad.currentText()}")

    def _set_weight(self, weight: float) -> None:
        rules = self._rules.with_weight(self._name, weight)
        subject = f"{column_label(self._name)}: {numeral(weight, 'g')}"
        self._workspace.edit(N_("Changed a weight"), subject, merge=True, rules=rules)

    def _set_label(self) -> None:
        text = self._label.text().strip()
        labels = {
            name: each for name, each in {**self._rules.labels, self._name: text}.items() if each
        }
        rules = replace(self._rules, labels=labels)
        self._workspace.edit(N_("Renamed a column"), f"{self._name}: {text}", rules=rules)
