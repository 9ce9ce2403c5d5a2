"""The optimisers that IHPO is compared with: whale, sparrow, genetic and Bayesian search."""

import numpy as np

from engine.tuning.search import Effort, Search

_PRODUCERS, _SENTRIES, _SAFETY = 0.2, 0.1, 0.8
_CROSSOVER, _MUTATION = 0.9, 0.1


def whales(search: Search, effort: Effort) -> None:
    """WOA: each whale circles the best, heads for another whale, or spirals in."""
    random = search.random
    pod, _ = search.attempt_all(search.scattered(effort.agents))
    for step in range(effort.steps):
        reach = 2 * (1 - step / effort.steps)
        for at, whale in enumerate(pod):
            a, c, turn = reach * random.uniform(-1, 1), 2 * random.random(), random.uniform(-1, 1)
            if random.random() < 0.5:
                leader = search.best if abs(a) < 1 else pod[random.integers(len(pod))]
                moved = leader - a * np.abs(c * leader - whale)
            else:
                spiral = np.exp(turn) * np.cos(2 * np.pi * turn)
                moved = search.best + np.abs(search.best - whale) * spiral
            pod[at], _ = search.attempt(moved)


def sparrows(search: Search, effort: Effort) -> None:
    """SSA: producers forage, scroungers follow or fly off, and a few sentries flee danger.

    Its moves contract toward the origin, so the flock lives in a cube centred there.
    """
    random, size, count = search.random, search.dimensions, effort.agents
    flock, losses = search.attempt_all(search.scattered(count))
    for _ in range(effort.steps):
        order = np.argsort(losses, kind="stable")
        flock, losses = flock[order], losses[order]
        birds, is_safe = 2 * flock - 1, random.random() < _SAFETY
        best, worst = birds[0], birds[-1]
        for at, bird in enumerate(birds):
            place = at + 1
            if random.random() < _SENTRIES:
                away = random.uniform(-1, 1) * np.abs(bird - worst)
                moved = best + random.normal(size=size) * np.abs(bird - best) if at else bird + away
            elif place <= max(1, _PRODUCERS * count):
                shrink = np.exp(-place / ((1 - random.random()) * effort.steps))
                moved = bird * shrink if is_safe else bird + random.normal()
            elif place > count / 2:
                moved = random.normal() * np.exp((worst - bird) / place**2)
            else:
                moved = best + np.mean(np.abs(bird - best) * random.choice([-1, 1], size))
            point, loss = search.attempt((moved + 1) / 2)
            if loss < losses[at]:
                flock[at], losses[at] = point, loss


def genes(search: Search, effort: Effort) -> None:
    """GA: tournaments of two, blended children, Gaussian mutation, and the best always kept."""
    random, count = search.random, effort.agents
    population, losses = search.attempt_all(search.scattered(count))
    for _ in range(effort.steps):
        first, second = random.integers(count, size=(2, 2, count))
        mothers, fathers = population[np.where(losses[first] <= losses[second], first, second)]
        blend = random.uniform(-0.25, 1.25, mothers.shape) * (
            random.random((count, 1)) < _CROSSOVER
        )
        mutation = random.normal(0, 0.1, mothers.shape) * (random.random(mothers.shape) < _MUTATION)
        population, losses = search.attempt_all(mothers + blend * (fathers - mothers) + mutation)
        weakest = losses.argmax()
        population[weakest], losses[weakest] = search.best, search.loss


def bayesian(search: Search, effort: Effort) -> None:
    """Optuna's tree-structured Parzen estimator."""
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    sampler = optuna.samplers.TPESampler(seed=int(search.random.integers(2**31)))
    study = optuna.create_study(sampler=sampler)
    for _ in range(effort.trials):
        trial = study.ask()
        point = [trial.suggest_float(str(axis), 0, 1) for axis in range(search.dimensions)]
        study.tell(trial, search.attempt(np.array(point))[1])
