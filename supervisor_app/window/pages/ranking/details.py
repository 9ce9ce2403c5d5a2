"""What the Ranking adds in the background: search, groups, last year's class and firmness."""

from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.factorisation.groups import Patterns
from engine.session.evidence import PATTERNS
from engine.session.forecast import FORECAST
from engine.session.ranking import FIRMNESS, LAST_YEARS_FORECAST, LAST_YEARS_LEVELS
from engine.session.studies import RISKS
from engine.session.values import Inputs, Value
from engine.studies.risk import Risk
from supervisor_app.window.workspace import Workspace
from supervisor_app.wording.pinyin import Finder, text_order


@dataclass(frozen=True, eq=False)
class Grouping:
    """`names` are in pinyin order, and `codes` point into them."""

    names: tuple[str, ...]
    codes: Ints

    @classmethod
    def of(cls, values: "pd.Series[str]") -> Self:
        codes, names = pd.factorize(values)
        places = text_order(list(names))
        return cls(tuple(names[places.argsort()]), places[codes])


@dataclass(frozen=True, eq=False)
class RegisterIndex:
    """What searching, sorting and filtering the register need."""

    finder: Finder
    name_order: Ints
    regions: Grouping
    industries: Grouping
    patterns: Patterns


def _index(get: Inputs) -> RegisterIndex:
    who = get(FORECAST).enterprises
    ids, names = np.asarray(who["id"]).tolist(), np.asarray(who["name"]).tolist()
    return RegisterIndex(
        Finder(f"{name} {code}" for name, code in zip(names, ids, strict=True)),
        text_order([name or code for name, code in zip(names, ids, strict=True)]),
        Grouping.of(who["region"]),
        Grouping.of(who["industry"]),
        get(PATTERNS),
    )


INDEX = Value("register index", (FORECAST, PATTERNS), _index)


@dataclass(frozen=True, eq=False)
class RankingDetails:
    """Each is None, or empty, until it has been worked out."""

    index: RegisterIndex | None = None
    risks: tuple[Risk, ...] = ()
    last_year: Ints | None = None
    firmness: Floats | None = None

    @classmethod
    def wanted_from(cls, workspace: Workspace) -> Self:
        """Ask the workspace for each detail in turn, and take those that are known.

        Last year's forecast is fitted only after the risks are in, since both take much memory.
        """
        index, session = workspace.want(INDEX), workspace.session
        if index and not workspace.is_working_on(RISKS):
            workspace.want(LAST_YEARS_FORECAST)
        if not session.computation(LAST_YEARS_FORECAST).is_done:
            return cls(index, workspace.risks)
        levels = workspace.want(LAST_YEARS_LEVELS)
        return cls(index, workspace.risks, levels, workspace.want(FIRMNESS))
