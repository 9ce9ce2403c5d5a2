"""The random numbers and the odds of a draw.

Numbers come from SHAKE-256, and the tickets use only arithmetic that IEEE 754 rounds one way, so
a seed gives the same draw on every machine and under every version of NumPy.
"""

import hashlib
import secrets
from collections.abc import Iterator
from itertools import count

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints

_SEED_DIGITS = 24
# Odds stop falling at this share of the average chance, so that nobody's are zero.
_FLOOR = 0.25


def fresh_seed() -> str:
    low = 10 ** (_SEED_DIGITS - 1)
    return str(low + secrets.randbelow(9 * low))


def uniforms(seed: str, purpose: str, size: int) -> Floats:
    """Random numbers strictly between 0 and 1. Each `purpose` gets an independent sequence."""
    data = hashlib.shake_256(f"{purpose}\n{seed}".encode()).digest(8 * size)
    whole: Floats = (np.frombuffer(data, dtype="<u8") >> np.uint64(12)).astype(float)
    return (whole + 0.5) / 2.0**52


def stream(seed: str, purpose: str) -> Iterator[float]:
    for block in count():
        yield from uniforms(seed, f"{purpose} {block}", 4096).tolist()


def odds_of(chances: Ints, steepness: int) -> Floats:
    """Relative odds from finding chances in whole units. Unknown chances are all alike."""
    floor = max(1.0, _FLOOR * int(chances.sum(dtype=np.int64)) / len(chances))
    raised, odds = np.maximum(chances.astype(float), floor), np.ones(len(chances))
    for _step in range(steepness):
        odds = odds * raised
    return odds


def tickets(seed: str, odds: Floats) -> Floats:
    """A random number for each enterprise. Those with the lowest are drawn.

    This is Rosén's Pareto sampling, with the odds given directly.
    """
    luck = uniforms(seed, "risk", len(odds))
    return luck / (1 - luck) / odds


def inclusion(odds: Floats, present: Floats, drawn: float) -> Floats:
    """Each one's chance of being among the `drawn` lowest tickets, to a close approximation.

    `present` is each one's chance of being in the draw at all.
    """
    kinds, distinct = pd.factorize(odds)
    counts = np.bincount(kinds, present)
    low, high = 1e-12 / distinct.max(), 1e12 / distinct.min()
    for _step in range(50):
        cut = np.sqrt(low * high)
        if counts @ (cut * distinct / (1 + cut * distinct)) < drawn:
            low = cut
        else:
            high = cut
    chances: Floats = cut * odds / (1 + cut * odds)
    return chances
