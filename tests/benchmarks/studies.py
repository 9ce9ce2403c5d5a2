"""The studies' figures.

    python -m tests.benchmarks.studies [korea] [speed] [window] [functions] [tuning] [baseline]

`baseline` is 100 trials of Optuna's TPE over stock XGBoost on each of `tuning`'s two tables. The
two take about an hour, so they run only when they are named. Times are CPU seconds.
"""

import os
import sys
import tempfile
import time

import numpy as np

from engine.jobs.read import read
from engine.jobs.sample import sample_sources
from engine.jobs.study import study
from engine.learning.loss import Loss
from engine.learning.sampling import sample_positions
from engine.learning.trees import TreeData, TreeSettings
from engine.studies.descriptions import descriptions
from engine.studies.examples import labelled_rows
from engine.studies.features import gather
from engine.studies.tuning import Budget, tune
from engine.tables.options import ReadOptions
from engine.tables.sources import load_sources
from engine.tuning.optimisers import Optimiser, minimise
from engine.tuning.search import Effort
from tests.benchmarks.inputs import FOLDER, PRODUCT, invented, taiwan, timed
from tests.records import DATA, TAIWAN, weight_options

ROWS, SEEDS = 4500, range(5)
HELD = [np.arange(ROWS) % 5 == fold for fold in range(5)]


def korea():
    if not DATA.is_dir():
        return
    sources = load_sources([DATA / "korea-grades.csv", DATA / "korea-financials.csv"])
    panel = read(sources, ReadOptions(mapped={"esg_grade": "esg_score"}))
    for year in (2016, 2017, 2018):
        known = panel.until(year - 1)
        result = study(known, "esg").study
        truth = panel.table[panel.table["year"] == year].set_index("id")["esg_score"]
        actual = truth.reindex(result.firms["id"]).to_numpy()
        scored = ~np.isnan(actual) & (result.current_year == year - 1)
        bare = ~result.firms["id"].isin(known.table.dropna(subset="total_assets")["id"]).to_numpy()
        for name, rows in (("firms", scored), ("without financials", scored & bare)):
            ours, last = (
                1 - np.mean((each[rows] - actual[rows]) ** 2) / actual[rows].var()
                for each in (result.forecast, result.current)
            )
            print(f"{year}: {rows.sum()} {name}, R2 {ours:.3f}, same as last year {last:.3f}")


def speed():
    """Whole processes, the best of three: a study of 36,000 firm-years, and the ranking."""
    if not TAIWAN.exists():
        return
    out, files = FOLDER / "study.xlsx", invented(7660, 5)
    jobs = {
        "the large ranking": ["rank", taiwan(), *weight_options(TAIWAN), "--out", out],
        "study to .csv": ["study", "greenwashing", files, "--out", out.with_suffix(".csv")],
        "study to .xlsx": ["study", "greenwashing", files, "--out", out],
    }

    def spent(job):
        before = sum(os.times()[2:4])
        return timed(*PRODUCT, *job)[0], sum(os.times()[2:4]) - before

    best = np.min([list(map(spent, jobs.values())) for _ in range(3)], axis=0)
    for name, (wall, cpu), (slower, dearer) in zip(jobs, best, best / best[0], strict=True):
        print(f"{name:<18}{wall:5.1f} s ({slower:.2f}x), {cpu:.1f} s of CPU ({dearer:.2f}x)")


def window():
    """The longest stall of each action on the ESG risk page, with the sample."""
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from PySide6.QtWidgets import QApplication

    from supervisor_app.window.application import share_interpreter
    from tests.benchmarks.window import watch
    from tests.window import close_window, load, open_window

    with tempfile.TemporaryDirectory() as home:
        os.environ["PRECISE_SUPERVISION_HOME"] = home
        share_interpreter(QApplication([]))
        shell = open_window()
        load(shell, [invented(3700, 5)])
        watch("open the page", lambda: shell.go("esg"))
        page = shell.page("esg")
        watch("select a firm", lambda: page.firms.table.select(100))
        watch("claims and performance", lambda: page.firms.charts.setCurrentIndex(1))
        watch("search", lambda: page.firms.search.setText("cem"))
        for at in (1, 2, 3, 4, 5, 0):
            watch(page.tabs.tabText(at), lambda at=at: page.tabs.setCurrentIndex(at))
        for code in ("esg", "innovation", "disclosure"):
            watch(code, page.tiles[code].click)
        close_window(shell)


def functions():
    """Median best values. The minimum is off the centre, which some optimisers drift toward."""
    shift = np.linspace(0.2, 0.7, 10)
    tests = {
        "sphere": lambda x: np.sum(x**2),
        "rastrigin": lambda x: np.sum(x**2 + 10 - 10 * np.cos(2 * np.pi * x)),
        "rosenbrock": lambda x: np.sum(100 * (x[1:] + 1 - (x[:-1] + 1) ** 2) ** 2 + x[:-1] ** 2),
    }
    for name, function in tests.items():

        def objective(point, function=function):
            return function(10 * (point - shift))

        # TPE takes minutes over the paper's 2,020 trials.
        for optimiser in (each for each in Optimiser if each is not Optimiser.BAYESIAN):
            runs = [minimise(optimiser, objective, 10, Effort(), seed) for seed in range(15)]
            print(f"{name:<11}{optimiser:<9}{np.median([each.loss for each in runs]):10.4g}")


def bent():
    """A product, a wave and a kink, which shallow trees find late and by luck."""
    random = np.random.default_rng(0)
    x = random.normal(size=(ROWS, 19))
    y = x[:, 0] * x[:, 1] + np.sin(2 * x[:, 2]) + np.abs(x[:, 3]) + x[:, 4:10].sum(axis=1) / 4
    return x, y + random.normal(size=ROWS)


def sample():
    """The greenwashing paper's 19 features in the invented sample, and next year's index."""
    inquiry = study(read(sample_sources(enterprises=1400), ReadOptions()), "greenwashing")
    values, names = inquiry.observed.values, descriptions()["greenwashing"].feature_names
    rows, origins = (
        each[sample_positions(len(each), ROWS)] for each in labelled_rows(inquiry.firms, values)
    )
    return gather(inquiry.firms, names, origins, carry=True), values[rows]


def stock(x, y, trees, rate, depth):
    from xgboost import XGBRegressor

    model = XGBRegressor(n_estimators=trees, learning_rate=rate, max_depth=depth, n_jobs=1)
    errors = [np.mean((model.fit(x[~h], y[~h]).predict(x[h]) - y[h]) ** 2) for h in HELD]
    return np.sqrt(np.mean(errors))


def tuning(tables=(bent, sample), optimisers=(Optimiser.IHPO, Optimiser.HPO)):
    for table in tables:
        x, y = table()
        for optimiser in optimisers:
            runs = []
            for seed in SEEDS:
                began = time.process_time()
                folds = [
                    tuple(TreeData(x[r], y[r], np.full(r.sum(), y[~h].mean())) for r in (~h, h))
                    for h in HELD
                ]
                budget = Budget((optimiser,), seed=seed)
                (best,) = tune(folds, Loss(), TreeSettings(1, 0.1, 6), budget).courses
                seconds, shape = time.process_time() - began, best.shape
                runs.append((best.rmse, stock(x, y, shape.trees, shape.rate, shape.depth), seconds))
            rmse, refitted, seconds = np.median(runs, axis=0)
            print(
                f"{table.__name__}, {optimiser}: median RMSE {rmse:.4f} in {seconds:.0f} s; "
                f"{refitted:.4f} refitted with stock XGBoost; {np.round(runs, 4)[:, 0]}",
                flush=True,
            )


def baseline(tables=(bent, sample)):
    import optuna

    optuna.logging.set_verbosity(optuna.logging.ERROR)
    for table in tables:
        (x, y), began = table(), time.process_time()
        search = optuna.create_study(sampler=optuna.samplers.TPESampler(seed=0))
        search.optimize(
            lambda trial, x=x, y=y: stock(
                x,
                y,
                trial.suggest_int("trees", 100, 1000),
                trial.suggest_float("rate", 0.01, 1, log=True),
                trial.suggest_int("depth", 1, 10),
            ),
            n_trials=100,
        )
        spent = time.process_time() - began
        print(f"{table.__name__}, TPE: RMSE {search.best_value:.4f} in {spent:.0f} s", flush=True)


if __name__ == "__main__":
    parts = {each.__name__: each for each in (korea, speed, window, functions, tuning, baseline)}
    for part in sys.argv[1:] or list(parts)[:-2]:
        parts[part]()
