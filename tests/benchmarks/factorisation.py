"""Errors and CPU time of the factorisation: `python -m tests.benchmarks.factorisation`."""

import io
import time

import numpy as np
import pandas as pd

from engine.factorisation.factorise import factorise
from engine.factorisation.settings import FactorisationSettings, Variant
from engine.jobs.sample import sample_sources
from tests.engine.factorisation.tables import fewest_wrong_cells, planted, wrong_cells

CONTENDERS = {
    "MEBF": (Variant.MEBF, FactorisationSettings(k=5)),
    "MEBF+ unpolished": (Variant.MEBF_PLUS, FactorisationSettings(k=5, polish=False)),
    "MEBF+": (Variant.MEBF_PLUS, FactorisationSettings(k=5)),
    "MEBF+ choosing k": (Variant.MEBF_PLUS, FactorisationSettings()),
}


def timed(work, *arguments):
    start = time.process_time()
    return work(*arguments), time.process_time() - start


def planted_tables():
    print("Planted 1000 x 1000, k = 5, 3% noise; the worst of 5 densities x 3 seeds")
    densities = (0.1, 0.2, 0.3, 0.4, 0.5)
    tables = [planted(1000, 1000, 5, each, seed=seed)[0] for each in densities for seed in range(3)]
    for name, contender in CONTENDERS.items():
        runs = [(table, *timed(factorise, table, *contender)) for table in tables]
        wrong = max(wrong_cells(table, fit.product) / table.size for table, fit, _seconds in runs)
        print(f"  {name:18} {wrong:6.2%} wrong, {max(run[2] for run in runs):.2f} s")


def small_tables():
    print("Small tables on which MEBF+ equals exhaustive search")
    for noise in (0.05, 0.5):
        gaps = []
        for rows, columns, k in ((8, 4, 2), (40, 6, 2), (30, 4, 3), (30, 5, 3)):
            for seed in range(25):
                table = planted(rows, columns, k, 0.45, noise, seed)[0]
                fit = factorise(table, Variant.MEBF_PLUS, FactorisationSettings(k))
                gaps.append(wrong_cells(table, fit.product) - fewest_wrong_cells(table, k))
        print(f"  {noise:.0%} noise: {gaps.count(0)} of {len(gaps)}; worst {max(gaps)} cells off")


def growing_registers():
    print("MEBF++ with the default settings on the sample's seven indicators")
    sources, seconds = timed(sample_sources)
    print(f"  generating the sample: {seconds:.2f} s")
    rows = pd.read_csv(io.BytesIO(sources[0].data)).loc[:, "KPU":].to_numpy(float)
    for size in (3_700, 50_000, 500_000):
        fit, seconds = timed(factorise, np.resize(rows, (size, 7)), Variant.MEBF_PLUS_PLUS)
        print(f"  {size:7,} rows: k = {fit.k}, {1000 * seconds:.0f} ms")


if __name__ == "__main__":
    planted_tables()
    small_tables()
    growing_registers()
