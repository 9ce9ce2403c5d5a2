"""The settings of the factorisation, each explained in plain words."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from engine.factorisation.settings import DEFAULTS, LIMITS, FactorisationSettings
from supervisor_app.language import N_, _, pgettext
from supervisor_app.window.widgets.basics import STRETCH, button, column, label, row
from supervisor_app.window.widgets.inputs import Number

_NUMBERS = {
    "k": (
        N_("Number of patterns (k)"),
        N_("More patterns keep more detail. Left automatic, the test above uses the paper's 4."),
    ),
    "threshold": (
        N_("Overlap to join (t)"),
        N_("How much of a pattern an indicator or enterprise must share to join it."),
    ),
    "delta": (
        N_("Left unexplained (δ)"),
        N_("The first search stops once only this share of the yes answers fits no pattern."),
    ),
    "beta": (
        N_("Patterns per enterprise (β)"),
        N_("An enterprise with more than this share of the patterns sheds those it does not need."),
    ),
    "gamma": (
        N_("Patterns per indicator (γ)"),
        N_("The same limit, for an indicator."),
    ),
}
_AUTOMATIC = ("k", "threshold")
_STEP = 0.05


class _Number(Number):
    """One setting. If it can be automatic, that is one step below its lowest value."""

    def __init__(self, setting: str, name: str) -> None:
        whole, optional = setting == "k", setting in _AUTOMATIC
        low, high = LIMITS[setting]
        step = 1 if whole else _STEP
        super().__init__(name, low - step * optional, high, decimals=0 if whole else 2, step=step)
        self._whole, self._low = whole, low
        self.setKeyboardTracking(True)
        self.setFixedWidth(116)
        if optional:
            self.setSpecialValueText(_("Automatic"))

    @property
    def setting(self) -> float | None:
        if self.value() < self._low:
            return None
        return round(self.value()) if self._whole else self.value()

    def show_setting(self, value: float | None) -> None:
        self.setValue(self.minimum() if value is None else value)


class SettingsForm(QWidget):
    """Changes wait for Apply, because each one redoes the forecast."""

    def __init__(self, applied: Callable[[FactorisationSettings], object]) -> None:
        super().__init__()
        self._in_force = DEFAULTS
        self.numbers = {name: _Number(name, _(texts[0])) for name, texts in _NUMBERS.items()}
        self.polish = QCheckBox()
        self.polish.setAccessibleName(pgettext("refine the patterns", "Polish"))
        self.apply = button(_("Apply and forecast again"), lambda: applied(self.settings))
        self.restore = button(_("Restore the defaults"), lambda: self._restore(applied), "link")
        lines: list[tuple[str, QWidget, str]] = [
            (_(title), self.numbers[name], _(help)) for name, (title, help) in _NUMBERS.items()
        ]
        explained = _("Search further for the best patterns. The test above shows it on and off.")
        lines.append((pgettext("refine the patterns", "Polish"), self.polish, explained))
        grid = QGridLayout()
        grid.setHorizontalSpacing(12)
        grid.setColumnStretch(2, 1)
        for at, (title, field, meaning) in enumerate(lines):
            for place, each in enumerate((label(title), field, label(meaning, "muted", wrap=True))):
                grid.addWidget(each, at, place)
            grid.setRowMinimumHeight(at, 28)
        self.setLayout(column(grid, row(self.apply, self.restore, STRETCH)))
        self._fill(DEFAULTS)
        for number in self.numbers.values():
            number.valueChanged.connect(self._edited)
        self.polish.toggled.connect(self._edited)

    @property
    def settings(self) -> FactorisationSettings:
        numbers = {name: each.setting for name, each in self.numbers.items()}
        return replace(self._in_force, polish=self.polish.isChecked(), **numbers)  # type: ignore[arg-type]

    def show_settings(self, settings: FactorisationSettings) -> None:
        """What the user has typed stays, unless the settings in force have changed."""
        if settings != self._in_force:
            self._in_force = settings
            self._fill(settings)

    def _restore(self, applied: Callable[[FactorisationSettings], object]) -> None:
        self._fill(DEFAULTS)
        applied(DEFAULTS)

    def _fill(self, settings: FactorisationSettings) -> None:
        for name, number in self.numbers.items():
            number.show_setting(getattr(settings, name))
        self.polish.setChecked(settings.polish)
        self._edited()

    def _edited(self) -> None:
        self.apply.setEnabled(self.settings != self._in_force)
        self.restore.setEnabled(not self.settings == self._in_force == DEFAULTS)
