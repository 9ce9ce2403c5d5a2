"""The real public records, which live outside the repository, and their standard jobs."""

import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("PRECISE_SUPERVISION_SHARED", Path(__file__).parents[2] / "shared"))
DATA = SHARED / "data"
needs_records = pytest.mark.skipif(not DATA.is_dir(), reason="the public records are absent")

TAIWAN = DATA / "taiwan-facilities.csv"
ALABAMA = DATA / "alabama-waste.csv"
GEORGIA = DATA / "georgia-water.csv"
WEIGHTS = {
    TAIWAN: {"penalised": -1.0}
    | dict.fromkeys(
        ("pen_air", "pen_water", "pen_waste", "pen_toxic", "exceeded_standard", "big_fine"), -0.5
    ),
    ALABAMA: {"violation": -1.0},
    GEORGIA: {"deficiency": -1.0},
}


def weight_options(records):
    return [f"--weight={name}={weight}" for name, weight in WEIGHTS[records].items()]
