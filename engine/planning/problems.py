"""What can be wrong with a request for a plan, an inspectors file or a returned sheet."""

from enum import StrEnum


class PlanningProblem(StrEnum):
    BAD_PERIOD = "planning.bad_period"
    OUT_OF_RANGE = "planning.out_of_range"
    TOO_FEW_ENTERPRISES = "planning.too_few_enterprises"
    TOO_FEW_VISITS = "planning.too_few_visits"
    QUOTA_UNREACHABLE = "planning.quota_unreachable"
    TOO_FEW_INSPECTORS = "planning.too_few_inspectors"
    TOO_LITTLE_CAPACITY = "planning.too_little_capacity"
    REGIONS_FULL = "planning.regions_full"
    NO_TEAM = "planning.no_team"
    NO_REASON = "planning.no_reason"
    NOT_REGISTERED = "planning.not_registered"
    ADDED_SHUT = "planning.added_shut"
    ADDED_OVER_CAP = "planning.added_over_cap"
    ALREADY_PLANNED = "planning.already_planned"
    ALREADY_VISITED = "planning.already_visited"

    BEYOND_FORECAST = "planning.beyond_forecast"
    BEFORE_FORECAST = "planning.before_forecast"
    NO_CHANCES = "planning.no_chances"
    PASSED_OVER = "planning.passed_over"
    RANDOM_GREW = "planning.random_grew"
    UNKNOWN_REGIONS = "planning.unknown_regions"
    NO_REGIONS = "planning.no_regions"
    UNKNOWN_RECUSALS = "planning.unknown_recusals"
    EDIT_LAPSED = "planning.edit_lapsed"
    OPEN_CONFLICTS = "planning.open_conflicts"

    NO_INSPECTORS = "planning.no_inspectors"
    NO_NAME = "planning.no_name"
    BAD_NAME = "planning.bad_name"
    BAD_CAPACITY = "planning.bad_capacity"
    SAME_NAME = "planning.same_name"
    DAMAGED_RECUSAL = "planning.damaged_recusal"

    NO_RESULTS_SHEET = "planning.no_results_sheet"
    UNKNOWN_PLAN = "planning.unknown_plan"
    UNKNOWN_VISIT = "planning.unknown_visit"
    BAD_OUTCOME = "planning.bad_outcome"
    CONTRADICTION = "planning.contradiction"
    BAD_FINDING = "planning.bad_finding"
    BAD_DATE = "planning.bad_date"

    NO_RECORD = "planning.no_record"
