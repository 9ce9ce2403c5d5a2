"""The cost of one `combined` fit on invented sites: forecast_scale.py SITES [INDICATORS] [AMOUNTS].

With no arguments, the usual columns and then ten times as many. The peak memory includes the Panel.
"""

import resource
import sys
import time

import numpy as np
import pandas as pd

from engine.forecasting.methods import ForecastSettings
from engine.forecasting.model import fit
from engine.indicators import from_weight
from engine.tables.panel import Panel

YEARS = np.arange(2011, 2021)


def invented_panel(sites, indicators, amounts):
    rng = np.random.default_rng(0)

    def named(prefix, codes):
        names = np.array([f"{prefix}{each:07}" for each in range(codes.max() + 1)], dtype=object)
        return pd.Series(names[codes].repeat(len(YEARS)), dtype=str)

    industry, trait = rng.integers(200, size=sites), rng.normal(size=sites)
    margin = (trait + rng.normal(size=200)[industry] / 2).repeat(len(YEARS))
    ids = named("E", np.arange(sites))
    columns = {"id": ids, "name": ids, "year": np.tile(YEARS, sites)}
    columns |= {
        "industry": named("I", industry),
        "region": named("R", rng.integers(100, size=sites)),
    }
    for each in range(indicators):
        columns[f"flag{each}"] = (rng.logistic(size=len(margin)) < margin - 2.5 - each % 3) * 1.0
    for each in range(amounts):
        columns[f"amount{each}"] = np.exp(margin / 3 + rng.normal(size=len(margin)))
    return Panel(pd.DataFrame(columns, copy=False), np.ones(len(margin), dtype=bool))


def main(sites, indicators=7, amounts=6):
    panel, reports = invented_panel(sites, indicators, amounts), [time.perf_counter()]
    flags = [from_weight(f"flag{each}", -1) for each in range(indicators)]
    start = time.process_time()
    fit(panel, flags, ForecastSettings(), lambda done: reports.append(time.perf_counter()))
    print(
        f"{sites:,} sites, {indicators} indicators, {amounts} amounts: "
        f"{time.process_time() - start:.1f} s of CPU, "
        f"peak {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GiB, "
        f"longest wait for progress {np.diff(reports[1:]).max():.2f} s"
    )


if __name__ == "__main__":
    for sizes in [sys.argv[1:]] if sys.argv[1:] else [(10_000, 7, 6), (10_000, 70, 60)]:
        main(*map(int, sizes))
