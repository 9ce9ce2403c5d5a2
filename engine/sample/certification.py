"""The seven indicators of the invented enterprises."""

import numpy as np

from engine.arrays import Floats
from engine.sample.population import LAST_YEAR, Cohort, lagged


def indicators(cohort: Cohort) -> dict[str, Floats]:
    """Incidents follow the industry, the region, carelessness and last year's money troubles."""
    draws = cohort.draws(1)
    key_polluter = 0.9 * cohort.hazard + 0.5 * cohort.size + draws.drift(0.97, 0.8) > 1.0
    organised = 0.45 * cohort.care + 0.25 * cohort.size + draws.drift(0.97, 0.8)
    risk = (
        0.65 * cohort.hazard
        + cohort.local_hazard
        + 0.55 * key_polluter
        - 0.95 * cohort.care
        + 0.35 * lagged(cohort.strain)
        + draws.noise(0.4)
    )
    exceeded = draws.happens(risk - 4.8 + draws.drift(0.9, 1.3))
    accident = draws.happens(0.8 * risk - 5.3)
    violation = draws.happens(risk - 4.3 + draws.drift(0.9, 1.4) + 1.5 * exceeded + 1.8 * accident)
    petition = draws.happens(0.7 * risk - 4.6 + draws.drift(0.9, 1.6) + 1.2 * accident)
    columns = {
        "KPU": key_polluter,
        "PES": 1 - exceeded,
        "SEA": accident,
        "EVA": violation,
        "EPC": petition,
        "ISO14001": organised + draws.drift(0.85, 0.5) + 0.04 * (cohort.years - LAST_YEAR) > 0.45,
        "ISO9001": organised + draws.drift(0.9, 0.6) > 0.3,
    }
    return {name: draws.blanked(np.asarray(each, float), 0.012) for name, each in columns.items()}
