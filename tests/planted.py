"""An invented Panel in which each study's target has known drivers."""

from functools import cache

import numpy as np
import pandas as pd

from engine.jobs.study import study
from tests.panels import panel_of

DRIVERS = {
    "greenwashing": {"largest_holding": 1, "media_attention": -1, "regulation": -1},
    "esg": {"patents": 1, "roa": 1, "emits_pollutants": -1},
    "innovation": {"market_value": 1, "pollution_charges": 1, "province_penalties": -1},
    "disclosure": {"environmental_score": 1, "stock_return": 1, "stock_variance": -1},
}
TARGETS = ["esg_score", "esg_disclosure", "green_patents", "discloses_carbon"]
_IDLE = ("top_three_pay", "common_prosperity", "csr_pages", "cash", "eia_approvals", "inflation")
_INDUSTRIES = np.array(["Metal manufacturing", "Paper manufacturing", "Mining", "Power", "Banking"])


def planted(size=300, years=range(2016, 2021), seed=0):
    """A target follows last year's drivers. Those drift slowly, so either lag finds them."""
    random, years = np.random.default_rng(seed), list(years)

    def drift():
        values = [random.normal(size=size)]
        for _ in years:
            values.append(0.8 * values[-1] + 0.6 * random.normal(size=size))
        return np.array(values)

    features = {name: drift() for group in (*DRIVERS.values(), _IDLE) for name in group}
    signal = {
        code: sum(sign * features[name][:-1] for name, sign in drivers.items())
        + 0.7 * random.normal(size=(len(years), size))
        for code, drivers in DRIVERS.items()
    }
    columns = {name: 5 + values[1:] for name, values in features.items()} | {
        "esg_score": 60 + 5 * signal["esg"],
        "esg_disclosure": 40 + 5 * (signal["esg"] + 0.5 * signal["greenwashing"]),
        "green_patents": random.poisson(np.exp(1.5 + 0.4 * signal["innovation"])),
        "discloses_carbon": signal["disclosure"] > 0.5,
    }
    ids = np.tile(np.arange(size), len(years))
    keys = {
        "id": [f"E{number:04}" for number in ids],
        "name": [f"Invented firm {number}" for number in ids],
        "year": np.repeat(years, size),
        "industry": _INDUSTRIES[ids % len(_INDUSTRIES)],
    }
    return panel_of(pd.DataFrame(keys | {name: each.ravel() for name, each in columns.items()}))


PANEL = planted()


def direction(shap, name):
    """The correlation of a feature's values with their SHAP values."""
    at = shap.names.index(name)
    return np.corrcoef(shap.values[:, at], shap.pulls[:, at])[0, 1]


@cache
def inquiry_of(code):
    return study(PANEL, code)


@cache
def comparison_of(code):
    from engine.studies.published import compare

    return compare(inquiry_of(code))
