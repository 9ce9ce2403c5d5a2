"""Invented enterprises: who they are, and the hidden traits behind all of their tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from engine.arrays import Bools, Floats, Ints, Texts
from engine.sample.vocabulary import Industry, Region, vocabulary

LAST_YEAR = 2025
_SEED = 20_250_101
_COHORT = 10_000
# Place names are taken in steps of this prime, so that neighbours in a list are not named alike.
_PLACE_STRIDE = 277


@dataclass(frozen=True)
class RandomDraws:
    """Random arrays of shape (enterprises, years)."""

    generator: np.random.Generator
    shape: tuple[int, int]

    def noise(self, spread: float = 1) -> Floats:
        return spread * self.generator.standard_normal(self.shape)

    def once(self, spread: float = 1) -> Floats:
        """One draw for each enterprise, of shape (enterprises, 1), so the same in all years."""
        return spread * self.generator.standard_normal((self.shape[0], 1))

    def drift(self, persistence: float, spread: float = 1) -> Floats:
        """Noise whose correlation from one year to the next is `persistence`."""
        values = self.noise(spread)
        for year in range(1, self.shape[1]):
            values[:, year] *= np.sqrt(1 - persistence**2)
            values[:, year] += persistence * values[:, year - 1]
        return values

    def happens(self, log_odds: Floats) -> Floats:
        """1 with the probability that these log odds give, and otherwise 0."""
        return (self.generator.logistic(size=self.shape) < log_odds).astype(float)

    def blanked(self, values: Floats, share: float) -> Floats:
        """The values, with about this share of them made unknown."""
        return np.where(self.generator.random(self.shape) < share, np.nan, values)


@dataclass(frozen=True, eq=False)
class Cohort:
    """Up to ten thousand enterprises. Arrays broadcast to (enterprises, years).

    identity: id, name, industry and region, as UTF-8 bytes.
    present: whether the enterprise exists that year.
    hazard, research, manufacturing: of its industry.
    local_hazard, strictness: of its region.
    size, care, strain: standard scores of its size, its management's care and its money troubles.
    """

    number: int
    identity: dict[str, Texts]
    years: Ints
    present: Bools
    hazard: Floats
    research: Floats
    manufacturing: Floats
    local_hazard: Floats
    strictness: Floats
    size: Floats
    care: Floats
    strain: Floats

    def draws(self, table: int) -> RandomDraws:
        """The draws for one table. Each has its own stream, so changing one leaves the others."""
        rows, years = self.present.shape
        return RandomDraws(np.random.default_rng([_SEED, self.number, table]), (rows, years))


def lagged(values: Floats) -> Floats:
    """Last year's values. The first year, which has none, repeats its own."""
    return np.hstack([values[:, :1], values[:, :-1]])


def cohorts(language: str, enterprises: int, years: int) -> Iterator[Cohort]:
    """All the enterprises, a cohort at a time so that memory stays small at any size."""
    industries, regions = vocabulary().industries, vocabulary().regions
    generator = np.random.default_rng(_SEED)
    all_industries = generator.choice(len(industries), enterprises, p=shares(industries))
    all_regions = generator.choice(len(regions), enterprises, p=shares(regions))
    names = _names(language, all_industries)
    for start in range(0, enterprises, _COHORT):
        rows = slice(start, start + _COHORT)
        industry, region = all_industries[rows], all_regions[rows]
        serials = range(start + 1, start + len(industry) + 1)
        draws = RandomDraws(generator, (len(industry), years))
        yield Cohort(
            number=start // _COHORT,
            identity={
                "id": _encoded([f"DEMO-{each:0{len(str(enterprises))}}" for each in serials]),
                "name": _encoded(names[rows]),
                "industry": _encoded([each.name[language] for each in industries])[industry],
                "region": _encoded([each.name[language] for each in regions])[region],
            },
            years=np.arange(LAST_YEAR - years, LAST_YEAR) + 1,
            present=_lifetimes(draws),
            hazard=np.array([[each.hazard] for each in industries])[industry],
            research=np.array([[each.research] for each in industries])[industry],
            manufacturing=np.array([[float(each.manufacturing)] for each in industries])[industry],
            local_hazard=np.array([[each.hazard] for each in regions])[region],
            strictness=np.array([[each.strictness] for each in regions])[region],
            size=draws.once() + np.cumsum(draws.noise(0.08) + 0.04, axis=1),
            care=draws.once(0.7) + draws.drift(0.7, 0.7),
            strain=draws.once(0.6) + draws.drift(0.6, 0.8),
        )


def shares(groups: Sequence[Industry | Region]) -> Floats:
    """Each group's share of the enterprises. The shares add up to 1."""
    sizes = np.array([each.share for each in groups])
    return sizes / float(sizes.sum())


def _lifetimes(draws: RandomDraws) -> Bools:
    """Whether each enterprise exists in each year. About 2.5% open in a year, and 0.7% close."""
    rows, years = draws.shape
    opens = np.maximum(years - draws.generator.geometric(0.025, (rows, 1)), 0)
    lasts = draws.generator.geometric(0.007, (rows, 1))
    return (np.arange(years) >= opens) & (np.arange(years) < opens + lasts)


def _names(language: str, industry: Ints) -> list[str]:
    """Distinct names: a place name and the trade, with a number once the place names run out."""
    words = vocabulary().words[language]
    places = [(one, two) for one in words["first"].split() for two in words["second"].split()]
    names = [""] * len(industry)
    for index, each in enumerate(vocabulary().industries):
        for turn, row in enumerate(np.flatnonzero(industry == index).tolist()):
            first, second = places[(turn + 47 * index) * _PLACE_STRIDE % len(places)]
            name = words["enterprise"].format(
                first=first, second=second, trade=each.trade[language]
            )
            lap = turn // len(places)
            names[row] = words["numbered"].format(name=name, number=lap + 1) if lap else name
    return names


def _encoded(texts: Sequence[str]) -> Texts:
    return np.array([text.encode() for text in texts])
