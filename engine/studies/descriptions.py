"""What sets each study apart: its target, its features and the set-up of its paper."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cache

import msgspec

from engine.learning.trees import TreeSettings
from engine.problems import Refusal
from engine.studies.problems import StudyProblem
from engine.tables.panel import Panel
from resources import FOLDER

USER_COLUMN = "column"
"""The code of a study of a column that the user chose."""


class Family(StrEnum):
    """The kinds of model. `COMBINED` is the default set-up's regression with trees on top."""

    LAST_YEAR = "last-year"
    COMBINED = "combined"
    LINEAR = "linear"
    TREE = "tree"
    FOREST = "forest"
    BOOSTING = "boosting"


@dataclass(frozen=True)
class Cleaning:
    """How features are screened and filled in. Blank and constant ones are always dropped.

    carry: a blank takes the firm's value from an earlier year.
    most_blank: the share of blanks above which a feature is dropped.
    most_alike: the correlation above which the weaker of two features is dropped.
    least_f: the F-score below which a feature is dropped.
    unfavourable: a blank takes the extreme that goes with a low target, and not the median.
    """

    carry: bool = False
    most_blank: float = 1.0
    most_alike: float = 1.01
    least_f: float = 0.0
    unfavourable: bool = False


@dataclass(frozen=True)
class PaperModel:
    family: Family
    shape: TreeSettings = field(default_factory=lambda: TreeSettings(0, 1, 1))


@dataclass(frozen=True)
class PublishedSetUp:
    """A paper's set-up. The last of `models` is the one that is explained.

    same_year: features explain the target of their own year, and not of the next.
    without: the kinds of firm that are left out, as `Firms.are` names them.
    test_share, folds: the share of rows held out at random, and whether to cross-validate too.
    grid: the tree counts and depths that are searched for the last model.
    with_rank: the rank within each year is modelled too.
    firm_effects: each firm's mean is subtracted from its target.
    trim: the share of training rows dropped at each end of the target.
    over: the weight of an overestimate in the loss, out of 1.
    """

    models: tuple[PaperModel, ...]
    cleaning: Cleaning = field(default_factory=Cleaning)
    same_year: bool = False
    without: tuple[str, ...] = ()
    test_share: float = 0.2
    folds: int = 0
    grid: tuple[int, ...] = ()
    with_rank: bool = False
    firm_effects: bool = False
    trim: float = 0.0
    over: float = 0.5

    @property
    def is_boosted(self) -> bool:
        return self.models[-1].family is Family.BOOSTING


@dataclass(frozen=True)
class Description:
    """One study, as `resources/studies.toml` describes it.

    needs: the target's column, or the two columns whose standardised gap is the target.
    features: the names of the paper's features, by group.
    better: 1 if a high target is good, -1 if it is bad, and 0 if that is not known.
    banded: the target is a risk, so firms are put in low, medium and high bands.
    """

    code: str
    needs: tuple[str, ...]
    published: PublishedSetUp
    features: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    paper: str = ""
    better: int = 1
    banded: bool = False

    @property
    def feature_names(self) -> tuple[str, ...]:
        return tuple(name for group in self.features.values() for name in group)

    def lacking(self, panel: Panel) -> tuple[str, ...]:
        """The needed columns that are absent or wholly blank."""
        table = panel.table
        return tuple(n for n in self.needs if n not in table or table[n].isna().all())

    def require(self, panel: Panel) -> None:
        if lacking := self.lacking(panel):
            raise Refusal.of(StudyProblem.NEEDS_COLUMNS, column="\n".join(lacking))


@cache
def descriptions() -> dict[str, Description]:
    tables = tomllib.loads((FOLDER / "studies.toml").read_text(encoding="utf-8"))
    return {
        code: msgspec.convert(table | {"code": code}, Description) for code, table in tables.items()
    }


def of_column(name: str, like: str = "greenwashing") -> Description:
    """A study of any column, with the features and the set-up of one of the papers."""
    paper = descriptions()[like]
    features = {
        group: tuple(each for each in names if each != name)
        for group, names in paper.features.items()
    }
    return Description(USER_COLUMN, (name,), paper.published, features, paper.paper, better=0)
