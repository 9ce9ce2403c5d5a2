"""The ratings, governance and policy columns that the four studies use, with known causes."""

from collections.abc import Mapping

import numpy as np

from engine.arrays import Floats
from engine.sample.population import LAST_YEAR, Cohort, lagged


def study_columns(cohort: Cohort, lines: Mapping[str, Floats]) -> dict[str, Floats]:
    """Columns of (enterprises, years), rounded to at most three decimals.

    These causes are built in, for the studies to find. One that varies acts a year later.
    ESG score: care, size, digital transformation and environmental investment raise it, and money
        troubles lower it.
    Greenwashing: money troubles and a dominant owner raise it; institutional owners, media
        attention and regulation lower it.
    Green patents: size, R&D, subsidies, regulation and state ownership raise them.
    Carbon disclosure: the environmental score above all, then size and state ownership.
    """
    draws = cohort.draws(3)
    size, care, strain = cohort.size, cohort.care, cohort.strain
    trend = cohort.years - LAST_YEAR
    state_owned = draws.once() + 0.4 * size[:, :1] > 0.6
    dominance = draws.drift(0.97) + 0.4 * state_owned
    institutions = 0.35 * size + draws.drift(0.85, 0.9)
    media = 0.5 * size + draws.drift(0.6, 0.85)
    digital = 0.3 * (cohort.research - 1) + draws.drift(0.85, 0.9) + 0.08 * trend
    investing = 0.4 * cohort.hazard + 0.3 * care + draws.drift(0.6, 0.85)
    subsidised = draws.drift(0.7)
    regulation = cohort.strictness + 0.1 * trend + 0.2 * np.sin(trend + 7 * cohort.strictness)
    researching = np.log(np.nan_to_num(lines["rd_expense"] / lines["revenue"] / 0.02, nan=1) + 0.1)

    conduct = lagged(0.45 * care + 0.3 * size - 0.3 * strain + 0.2 * digital + 0.2 * investing)
    conduct += draws.drift(0.5, 0.55)
    boasting = lagged(
        0.4 * strain + 0.25 * dominance - 0.35 * institutions - 0.25 * media - 0.25 * regulation
    )
    claims = 0.6 * conduct + 0.3 * size + boasting + draws.drift(0.4, 0.6)
    environmental = 0.6 * conduct + 0.3 * investing + draws.drift(0.7, 0.6)
    inventing = lagged(0.65 * size + 0.55 * researching + 0.25 * subsidised + 0.3 * regulation)
    inventing += 0.2 * state_owned + 0.2 * cohort.manufacturing + draws.drift(0.9, 0.6)
    green_patents = draws.generator.poisson(np.exp(np.minimum(inventing - 0.3, 6)))
    disclosing = 1.5 * environmental + 0.5 * size + 0.5 * state_owned + 0.15 * trend
    largest = np.clip(33 + 12 * dominance, 6, 80)
    board = np.clip(np.round(8.4 + 0.5 * size + draws.drift(0.92, 1.4)), 5, 17)
    founded = cohort.years[cohort.present.argmax(axis=1)][:, None] - np.exp(2.7 + draws.once(0.4))

    columns = {
        "esg_score": np.clip(62 + 8 * conduct, 0, 100).round(1),
        "esg_disclosure": np.clip(38 + 8.5 * claims + trend, 0, 100).round(1),
        "green_patents": green_patents,
        "discloses_carbon": draws.happens(disclosing + draws.drift(0.9, 1.3) - 1.1),
        "environmental_score": np.clip(56 + 11 * environmental, 0, 100).round(1),
        "is_st": lagged(strain) + draws.noise(0.4) > 2.15,
        "state_owned": state_owned,
        "firm_age": np.round(cohort.years - founded),
        "employees": np.exp(7.2 + 0.9 * size + draws.drift(0.97, 0.5)).round(),
        "largest_holding": largest.round(2),
        "second_holding": (
            np.minimum(largest, 100 - largest) / (1 + np.exp(0.8 + draws.drift(0.95, 0.9)))
        ).round(2),
        "institutional_holding": (100 / (1 + np.exp(0.5 - 0.8 * institutions))).round(2),
        "top_three_pay": np.exp(14.6 + 0.3 * size + draws.drift(0.85, 0.45)).round(-3),
        "stock_return": np.expm1(draws.noise(0.3) - 0.1 * (strain - lagged(strain))).round(3),
        "board_size": board,
        "independent_directors": np.ceil(board / 3) + (draws.drift(0.9) > 0.8),
        "digital_transformation": np.maximum(1.7 + digital, 0).round(2),
        "common_prosperity": np.clip(50 + 4 * care + draws.drift(0.8, 9), 0, 100).round(1),
        "regulation": (3 + regulation).round(2),
        "media_attention": np.exp(3.6 + 0.9 * media).round(),
        "environmental_investment": (lines["total_assets"] * np.exp(investing - 6)).round(-3),
        "government_subsidy": (lines["revenue"] * np.exp(0.8 * subsidised - 5)).round(-3),
        "patents": green_patents
        + draws.generator.poisson(
            np.exp(np.minimum(2 + 0.6 * size + 0.6 * researching + draws.drift(0.9, 0.6), 8))
        ),
    }
    columns |= {
        "payables": (
            lines["current_liabilities"] / (1 + np.exp(0.7 + draws.drift(0.9, 0.5)))
        ).round(-3),
        "province_penalties": np.exp(7 + 0.4 * np.cos(2 * trend + 5 * cohort.strictness)).round(),
        "pollution_charges": np.exp(20 + 0.3 * np.sin(3 * trend + cohort.strictness)).round(-3),
        "energy_saving": draws.happens(investing + 0.5 * care),
        "safety_system": draws.happens(care + 0.5),
        "csr_vision": draws.happens(0.5 * size + 0.5 * care),
    }
    return {name: draws.blanked(np.asarray(each, float), 0.01) for name, each in columns.items()}
