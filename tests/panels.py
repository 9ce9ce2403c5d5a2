"""Small invented Panels whose laws are known, for tests of forecasts and of their evidence."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.indicators import Indicator, Kind, Veto
from engine.tables.panel import KEYS, Panel

FINED = Indicator("fined", Kind.INCIDENT, 1, -1.0, Veto.BARS_A)
MET = Indicator("met", Kind.INCIDENT, 0, 0.5, Veto.MEANS_C)
CERTIFIED = Indicator("certified", Kind.CREDENTIAL, 0, 1.0)
INDICATORS = (FINED, MET, CERTIFIED)


def panel_of(table, **more):
    """A Panel from rows in any order, with at least `id` and `year`."""
    table = pd.DataFrame(table)
    blanks = {key: "" for key in KEYS if key not in table}
    numbers = [name for name in table if name not in KEYS]
    table = table.assign(**blanks).astype(dict.fromkeys(numbers, float))[[*KEYS, *numbers]]
    table = table.sort_values(["id", "year"], ignore_index=True)
    return Panel(table, np.ones(len(table), dtype=bool), **more)


def invented(size=400, years=range(2016, 2021), blank=0.1, signal=1.0, seed=0):
    """Incidents follow a lasting trait, the industry and the output. Certificates rarely change."""
    rng = np.random.default_rng(seed)
    industry, output = rng.integers(6, size=size), rng.normal(size=size)
    margin = signal * (1.2 * rng.normal(size=size) + 0.5 * (industry - 2.5) + 0.6 * output)
    region, certified = rng.integers(4, size=size), rng.random(size) < 0.4
    frames = []
    for year in years:
        certified = certified ^ (rng.random(size) < 0.05)
        frame = pd.DataFrame(
            {
                "id": [f"E{number:06}" for number in range(size)],
                "year": year,
                "industry": [f"Industry {each}" for each in industry],
                "region": [f"Region {each}" for each in region],
                "fined": rng.logistic(size=size) < margin - 1.5,
                "met": rng.logistic(size=size) > margin - 2.5,
                "certified": certified,
                "audited": rng.random(size) < 0.3,
                "output": np.exp(5 + output + 0.1 * rng.normal(size=size)),
            }
        )
        for each in INDICATORS:
            frame[each.name] = frame[each.name].astype(float).mask(rng.random(size) < blank)
        frames.append(frame)
    return panel_of(pd.concat(frames))


def altered(panel, **columns):
    return replace(panel, table=panel.table.assign(**columns))
