"""How much more a default plan finds than a plain random draw, on records cut before its year.

python -m tests.benchmarks.draw_lift
"""

from itertools import combinations

import numpy as np

from engine.jobs.plan import plan
from engine.jobs.rank import rank
from engine.jobs.read import read
from engine.planning.fieldwork import Fieldwork
from engine.planning.settings import PlanSettings
from engine.supervision.rules import Rules
from engine.tables.options import ReadOptions
from engine.tables.sources import load_sources
from tests.records import TAIWAN, WEIGHTS

SEEDS = 50


def taiwan_rules():
    rules = Rules()
    for name, weight in WEIGHTS[TAIWAN].items():
        rules = rules.with_weight(name, weight)
    return rules


def main():
    rules = taiwan_rules()
    whole = read(load_sources([TAIWAN]), ReadOptions(), rules.indicators)
    panel = whole.until(2014)
    assessment = rank(panel, rules)
    later = whole.table[whole.table["year"] == 2015].set_index("id")["penalised"]
    penalised = later.reindex(assessment.enterprises["id"])
    print(f"Penalised in 2015: {penalised.mean():.1%} of the register, {later.mean():.1%} of all")
    for steepness in (PlanSettings().steepness, 2, 3):
        fieldwork = Fieldwork(PlanSettings(visits=1000, steepness=steepness))
        plans = [set(plan(assessment, panel, fieldwork, str(seed)).by_id) for seed in range(SEEDS)]
        lifts = np.array([penalised[list(ids)].mean() for ids in plans]) / penalised.mean()
        differing = [len(one - other) / 1000 for one, other in combinations(plans, 2)]
        print(
            f"Odds to the power {steepness}: {lifts.mean():.2f}x"
            f" ({lifts.min():.2f} to {lifts.max():.2f} over {SEEDS} seeds);"
            f" two seeds differ in {np.mean(differing):.0%} (at least {min(differing):.0%})"
        )


if __name__ == "__main__":
    main()
