"""The six optimisers, by name."""

from enum import StrEnum

from engine.tuning import hunter_prey, rivals
from engine.tuning.search import Effort, Objective, Redirect, Search, Strategy, unmoved


class Optimiser(StrEnum):
    IHPO = "ihpo"
    HPO = "hpo"
    WOA = "woa"
    SSA = "ssa"
    GA = "ga"
    BAYESIAN = "bayesian"


STRATEGIES: dict[Optimiser, Strategy] = {
    Optimiser.IHPO: hunter_prey.ihpo,
    Optimiser.HPO: hunter_prey.hpo,
    Optimiser.WOA: rivals.whales,
    Optimiser.SSA: rivals.sparrows,
    Optimiser.GA: rivals.genes,
    Optimiser.BAYESIAN: rivals.bayesian,
}


def minimise(
    optimiser: Optimiser,
    objective: Objective,
    dimensions: int,
    effort: Effort,
    seed: int = 0,
    redirect: Redirect = unmoved,
) -> Search:
    search = Search(objective, dimensions, seed, redirect)
    STRATEGIES[optimiser](search, effort)
    return search
