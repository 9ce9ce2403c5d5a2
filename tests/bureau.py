"""An invented bureau for planning tests: a ranking made without fitting anything, and its plans."""

from dataclasses import replace

import numpy as np
import pandas as pd

from engine.forecasting.drivers import Driver, Explanation, Topic
from engine.forecasting.forecast import Forecast
from engine.forecasting.methods import Method
from engine.planning.drawing.draw import draw_plan, request
from engine.planning.drawing.selection import select
from engine.planning.fieldwork import Fieldwork, VisitReport
from engine.planning.results.reports import with_reports
from engine.planning.settings import Inspector, PlanSettings
from engine.supervision.assessment import assess
from engine.supervision.rules import Rules

NAMES = ("KPU", "PES", "EVA")
REGIONS = ("East", "North", "West")


def ranking(size=300, regions=REGIONS, seed=0, names=None):
    """A tenth are key polluters, and violations of 2024 follow the finding chance."""
    random = np.random.default_rng(seed)
    chance = random.beta(0.8, 5, size)
    key, violated = random.random(size) < 0.1, random.random(size) < chance
    chances = np.column_stack([key * 0.9, 1 - chance / 2, chance * 0.8])
    other = Driver(Topic.OTHER, "", np.zeros((1, 1)), np.zeros(size, int), np.zeros(1, int))
    base = chances.mean(axis=0)
    enterprises = {
        "id": [f"{number:06}" for number in range(1, size + 1)],
        "name": [(names or {}).get(row, f"Works {row + 1}") for row in range(size)],
        "industry": random.choice(["Dyeing", "Paper"], size),
        "region": random.choice(regions, size),
    }
    forecast = Forecast(
        method=Method.COMBINED,
        year=2025,
        latest_year=2024,
        enterprises=pd.DataFrame(enterprises),
        names=NAMES,
        chances=chances,
        finding_chance=chance,
        factorised=chances,
        last_value=np.column_stack([key, np.ones(size), violated]).astype(float),
        last_year=np.full((size, 3), 2024),
        little_history=np.zeros(size, bool),
        explanation=Explanation((other,), base, (chances - base).T[:, :, None]),
    )
    return assess(forecast, Rules())


def staff(count, **details):
    return tuple(Inspector(f"Inspector {number:03}", **details) for number in range(count))


def asking(fieldwork=None, inspectors=None, **settings):
    fieldwork = fieldwork or Fieldwork(PlanSettings())
    return replace(
        fieldwork,
        settings=replace(fieldwork.settings, **settings),
        inspectors=fieldwork.inspectors if inspectors is None else inspectors,
    )


def drawn(assessment, fieldwork=None, seed="1", inspectors=None, **settings):
    """The fieldwork after one more draw, and that plan."""
    fieldwork = asking(fieldwork, inspectors, **settings)
    plan = draw_plan(assessment, None, fieldwork, seed)
    return replace(fieldwork, plans=(*fieldwork.plans, plan)), plan


def default_draw(assessment, visits, seed):
    """The rows that the default settings draw, without teams."""
    pool, terms = request(assessment, None, Fieldwork(PlanSettings(visits)))
    return np.array(sorted(select(pool, terms, seed)[0]))


def reported(fieldwork, plan, outcomes):
    """`outcomes` gives each id an outcome, or a tuple of the fields of its Report."""
    fields = {id_: each if isinstance(each, tuple) else (each,) for id_, each in outcomes.items()}
    return with_reports(
        fieldwork, [VisitReport(plan.code, id_, *rest) for id_, rest in fields.items()]
    )
