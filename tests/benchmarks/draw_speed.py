"""Processor time to draw and staff a plan, beside the ranking that comes before it.

python -m tests.benchmarks.draw_speed
"""

import time

import numpy as np

from engine.jobs.plan import plan
from engine.jobs.rank import rank
from engine.jobs.read import read
from engine.planning.fieldwork import Fieldwork
from engine.planning.settings import Inspector, PlanSettings
from engine.tables.options import ReadOptions
from engine.tables.sources import load_sources
from tests.benchmarks.draw_lift import taiwan_rules
from tests.bureau import ranking
from tests.records import TAIWAN


def timed(work):
    start = time.process_time()
    return work(), time.process_time() - start


def staffed(assessment, visits, count, slack):
    """Four in five keep to one region, and each is recused from three enterprises."""
    random, sites = np.random.default_rng(0), assessment.enterprises
    inspectors = tuple(
        Inspector(
            f"Inspector {number}",
            (sites["region"].iloc[random.integers(len(sites))],) if number % 5 else (),
            int(np.ceil(slack * 2 * visits / count)),
            tuple(sites["id"].iloc[random.integers(len(sites), size=3)]),
        )
        for number in range(count)
    )
    return Fieldwork(PlanSettings(visits=visits), inspectors)


def main():
    rules = taiwan_rules()
    panel = read(load_sources([TAIWAN]), ReadOptions(), rules.indicators)
    rank(panel, rules)
    taiwan, to_rank = timed(lambda: rank(panel, rules))
    print(f"Ranking Taiwan, already read: {to_rank:.2f} s")
    large = ranking(500_000, [f"District {number}" for number in range(60)])
    for assessment, records, visits, count in (
        (taiwan, panel, 10_000, 300),
        (large, None, 20_000, 500),
    ):
        for slack in (1.5, 1.02):
            fieldwork = staffed(assessment, visits, count, slack)
            _, spent = timed(lambda a=assessment, r=records, f=fieldwork: plan(a, r, f, "1"))
            print(
                f"{len(assessment.scores):,} sites, {visits:,} visits, {count} inspectors with"
                f" {slack - 1:.0%} to spare: {spent:.2f} s, {spent / to_rank:.2f} of that ranking"
            )


if __name__ == "__main__":
    main()
