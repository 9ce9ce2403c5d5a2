"""What a study forecasts, in its own unit and on the scale that the models work in."""

import math
from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from engine.arrays import Floats
from engine.problems import Problem, Refusal
from engine.studies.descriptions import USER_COLUMN, Description
from engine.studies.firms import Firms, standardised
from engine.studies.problems import StudyProblem
from engine.tables.panel import Panel

INDEX = "greenwashing_index"
_FEWEST_FIRMS = 5
_LONG_TAIL = 10
# Larger values count as unknown, since XGBoost squares errors in single precision.
_LARGEST = 1e17


class TargetScale(StrEnum):
    NUMBER = "number"
    LOG = "log"
    YES_NO = "yes-no"


@dataclass(frozen=True)
class Target:
    """The figure that a study forecasts.

    better: 1 if a high value is good, -1 if it is bad, and 0 if that is not known.
    grades: if it is a grade, the letters that the values 1, 2 and so on stand for.
    """

    name: str
    scale: TargetScale = TargetScale.NUMBER
    better: int = 1
    grades: tuple[str, ...] = ()

    @property
    def is_yes_no(self) -> bool:
        return self.scale is TargetScale.YES_NO

    def modelled(self, values: Floats) -> Floats:
        """Values in the target's own unit, put on the scale that the models work in."""
        return np.log1p(values) if self.scale is TargetScale.LOG else values

    def own(self, modelled: Floats) -> Floats:
        """Modelled values, put back in the target's own unit and within its range."""
        if self.scale is TargetScale.LOG:
            return np.expm1(np.clip(modelled, 0, 700))
        return np.clip(modelled, 1, len(self.grades)) if self.grades else modelled


@dataclass(frozen=True, eq=False)
class ObservedTarget:
    """A target's values for each row of the Panel.

    sides: (rows, 2) the standardised disclosure and performance, if the target is their gap.
    """

    target: Target
    values: Floats
    sides: Floats | None
    notes: tuple[Problem, ...]


def observe(panel: Panel, firms: Firms, description: Description) -> ObservedTarget:
    """Read a study's target from the Panel, or refuse with the reason why it cannot be studied."""
    description.require(panel)
    for name in description.needs:
        if name not in panel.numbers:
            raise Refusal.of(StudyProblem.NOT_NUMBERS, column=name)
    columns = np.array(panel.table[list(description.needs)], dtype=float)
    columns[~(np.abs(columns) < _LARGEST).all(axis=1)] = np.nan
    name, values, sides = description.needs[0], columns[:, 0], None
    notes = []
    if name == "green_patents" and (count := int((values < 0).sum())):
        notes.append(Problem.of(StudyProblem.NEGATIVE_COUNTS, column=name, count=count))
        values[values < 0] = np.nan
    scale = _scale(panel, description, values)
    if panel.unfinished_year in firms.years[~np.isnan(values)]:
        finished = firms.years != (panel.unfinished_year or 0)
        if not np.isnan(values[finished]).all():
            notes.append(Problem.of(StudyProblem.UNFINISHED, year=panel.unfinished_year or 0))
            columns[~finished] = np.nan
    for each, column in zip(description.needs, columns.T, strict=True):
        _check(each, column, firms)
    if len(description.needs) == 2:
        sides = np.column_stack([standardised(c, firms.industries, firms.years) for c in columns.T])
        name, values = INDEX, (sides[:, 0] - sides[:, 1]).round(12)
        if np.isnan(values).all():
            raise Refusal.of(StudyProblem.NO_INDEX)
        _check(name, values, firms)
    target = Target(name, scale, description.better, panel.grades.get(name, ()))
    return ObservedTarget(target, values, sides, tuple(notes))


def _scale(panel: Panel, description: Description, values: Floats) -> TargetScale:
    name, known = description.needs[0], values[~np.isnan(values)]
    if name == "green_patents":
        return TargetScale.LOG
    if name == "discloses_carbon" and name not in panel.flags:
        raise Refusal.of(StudyProblem.NOT_YES_NO, column=name)
    if len(description.needs) == 1 and name in panel.flags:
        return TargetScale.YES_NO
    if description.code != USER_COLUMN or name in panel.grades or known.min(initial=math.inf) < 0:
        return TargetScale.NUMBER
    is_skewed = known.size and np.quantile(known, 0.99) > _LONG_TAIL * max(
        float(np.median(known)), 1
    )
    return TargetScale.LOG if is_skewed else TargetScale.NUMBER


def _check(name: str, values: Floats, firms: Firms) -> None:
    known = ~np.isnan(values)
    count = len(np.unique(firms.numbers[known]))
    if count < _FEWEST_FIRMS:
        raise Refusal.of(StudyProblem.TOO_FEW_FIRMS, column=name, count=count, least=_FEWEST_FIRMS)
    if not np.ptp(values[known]):
        raise Refusal.of(StudyProblem.CONSTANT, column=name)
