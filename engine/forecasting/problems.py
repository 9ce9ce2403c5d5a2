"""What a forecast can and cannot tell."""

from enum import StrEnum


class ForecastNote(StrEnum):
    ONE_YEAR = "forecast.one_year"
    ONE_YEAR_OF = "forecast.one_year_of"
    UNFINISHED = "forecast.unfinished"
    ONLY_UNFINISHED = "forecast.only_unfinished"
    NEVER_KNOWN = "forecast.never_known"
    ONLY_BAD = "forecast.only_bad"
    CONSTANT = "forecast.constant"
    FEW_CASES = "forecast.few_cases"
    COLUMNS_LEFT_OUT = "forecast.columns_left_out"
