"""The studies' figures: python -m tests.benchmarks.studies korea | functions | tuning | speed.

`tuning` runs 100 trials of stock XGBoost for its baseline, which takes about a quarter of an hour.
"""

import argparse
import time

import numpy as np

from engine.tuning.optimisers import Optimiser, minimise
from engine.tuning.search import Effort
from engine.tuning.trees import Loss, Shape, rows_of
from engine.tuning.tune import Budget, tune


def korea(args):
    from engine.jobs.read import read
    from engine.jobs.study import study
    from engine.tables.options import ReadOptions
    from engine.tables.sources import load_sources
    from tests.records import DATA

    sources = load_sources([DATA / "korea-grades.csv", DATA / "korea-financials.csv"])
    panel = read(sources, ReadOptions(mapped={"esg_grade": "esg_score"}))
    for year in (2016, 2017, 2018):
        result = study(panel.until(year - 1), "esg").study
        truth = panel.table[panel.table["year"] == year].set_index("id")["esg_score"]
        actual = truth.reindex(result.firms["id"]).to_numpy()
        scored = ~np.isnan(actual) & (result.current_year == year - 1)
        ours, last = (
            1 - np.mean((each[scored] - actual[scored]) ** 2) / actual[scored].var()
            for each in (result.forecast, result.current)
        )
        print(f"{year}: {scored.sum()} firms, R2 {ours:.3f}, same as last year {last:.3f}")


def functions(args):
    """The minimum is moved off the centre, which some of the optimisers drift toward."""
    shift = np.linspace(0.2, 0.7, 10)
    tests = {
        "sphere": lambda x: np.sum(x**2),
        "rastrigin": lambda x: np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x)),
        "rosenbrock": lambda x: np.sum(100 * (x[1:] + 1 - (x[:-1] + 1) ** 2) ** 2 + x[:-1] ** 2),
    }
    for name, function in tests.items():

        def objective(point, function=function):
            return function(10 * (point - shift))

        for optimiser in Optimiser:
            if optimiser is not Optimiser.BAYESIAN or args.bayesian:
                runs = [minimise(optimiser, objective, 10, Effort(), s) for s in range(args.seeds)]
                print(f"{name:<11}{optimiser:<9}{np.median([each.loss for each in runs]):10.4g}")


def tuning(args):
    import optuna
    from xgboost import XGBRegressor

    random = np.random.default_rng(0)
    x = random.normal(size=(4500, 19))
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + np.abs(x[:, 3]) + x[:, 4:10].sum(axis=1) / 4
    y += random.normal(size=len(y))
    held = [np.arange(len(y)) % 5 == fold for fold in range(5)]

    def stock(trees, rate, depth):
        model = XGBRegressor(n_estimators=trees, learning_rate=rate, max_depth=depth, n_jobs=1)
        errors = [np.mean((model.fit(x[~h], y[~h]).predict(x[h]) - y[h]) ** 2) for h in held]
        return np.sqrt(np.mean(errors))

    ours = []
    for seed in range(args.seeds):
        began = time.process_time()
        folds = [
            tuple(rows_of(x[r], y[r], np.full(r.sum(), y[~h].mean())) for r in (~h, h))
            for h in held
        ]
        (course,) = tune(folds, Loss(), Shape(1, 0.1, 6), Budget(seed=seed)).courses
        seconds, shape = time.process_time() - began, course.shape
        ours.append((course.rmse, stock(shape.trees, shape.rate, shape.depth), seconds))
        print(f"IHPO seed {seed}: {np.round(ours[-1], 4)} {shape}", flush=True)
    began = time.process_time()
    optuna.logging.set_verbosity(optuna.logging.ERROR)
    baseline = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
    baseline.optimize(
        lambda trial: stock(
            trial.suggest_int("trees", 100, 1000),
            trial.suggest_float("rate", 0.01, 1, log=True),
            trial.suggest_int("depth", 1, 10),
        ),
        n_trials=args.trials,
    )
    spent = time.process_time() - began
    rmse, refitted, seconds = np.median(ours, axis=0)
    print(f"TPE, {args.trials} trials: RMSE {baseline.best_value:.4f} in {spent:.0f} s of CPU")
    print(
        f"IHPO over TPE: RMSE {rmse / baseline.best_value:.4f} "
        f"({refitted / baseline.best_value:.4f} refitted with stock XGBoost), "
        f"time {seconds / spent:.3f}"
    )


def speed(args):
    """Whole processes, in CPU seconds: a study of 36,000 firm-years, and the large ranking job."""
    import os
    import subprocess
    import sys
    import tempfile
    from pathlib import Path

    import pandas as pd

    from engine.jobs.sample import sample_sources
    from tests.records import TAIWAN, weight_options

    def seconds(*arguments):
        before = os.times()
        command = [sys.executable, "-m", "supervisor_app", *map(str, arguments)]
        subprocess.run(command, check=True, capture_output=True)
        return sum(os.times()[2:4]) - sum(before[2:4])

    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        pd.read_csv(TAIWAN, dtype={"id": str}).to_excel(folder / "taiwan.xlsx", index=False)
        files = [folder / f"{at}.csv" for at in range(3)]
        for file, source in zip(files, sample_sources(enterprises=7600), strict=True):
            file.write_bytes(source.data)
        out = folder / "out.xlsx"
        ranking = seconds("rank", folder / "taiwan.xlsx", *weight_options(TAIWAN), "--out", out)
        print(f"ranking {ranking:.1f} s; {len(pd.read_csv(files[0])):,} firm-years studied")
        for suffix in (".csv", ".xlsx"):
            spent = seconds("study", "greenwashing", *files, "--out", out.with_suffix(suffix))
            print(f"study to {suffix}: {spent:.1f} s, {spent / ranking:.2f} of the ranking")


if __name__ == "__main__":
    parts = {each.__name__: each for each in (korea, functions, tuning, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--seeds", type=int, default=5)
    parser.add_argument("--trials", type=int, default=100, help="of the tuning baseline")
    parser.add_argument("--bayesian", action="store_true", help="on the test functions too (slow)")
    arguments = parser.parse_args()
    parts[arguments.part](arguments)
