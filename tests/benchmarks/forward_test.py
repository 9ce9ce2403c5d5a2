"""The forward test of every method on the three public records: AUC, top tenth and Brier score."""

import sys
import time

from engine.jobs.evidence import evidence
from engine.jobs.read import read
from engine.supervision.rules import Rules
from engine.tables.sources import load_sources
from tests.records import ALABAMA, DATA, GEORGIA, TAIWAN, WEIGHTS

TEST_YEARS = {TAIWAN: (2014, 2015), ALABAMA: (2009, 2018), GEORGIA: (2020, 2024)}


def main():
    if not DATA.is_dir():
        sys.exit("The public records are absent.")
    for records, (first, last) in TEST_YEARS.items():
        rules = Rules()
        for name, weight in WEIGHTS[records].items():
            rules = rules.with_weight(name, weight)
        panel = read(load_sources([records]), indicators=rules.indicators)
        start = time.process_time()
        tested = evidence(panel, rules)
        seconds = (time.process_time() - start) / len(tested.years)
        figures, main_name = tested.figures, next(iter(WEIGHTS[records]))
        figures = figures[
            (figures["indicator"] == main_name) & figures["year"].between(first, last)
        ]
        means = figures.groupby("method", sort=False)[["auc", "top_tenth", "brier"]].mean()
        print(f"{records.stem}, {main_name}, {first}-{last} ({seconds:.2f} s of CPU a test year)")
        print(means.round(4).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
