"""What can be wrong with the rules."""

from enum import StrEnum


class RulesProblem(StrEnum):
    NO_INDICATORS = "rules.no_indicators"
    NO_SUCH_COLUMN = "rules.no_such_column"
    NOT_YES_NO = "rules.not_yes_no"
    UNREADABLE = "rules.unreadable"
    OUT_OF_RANGE = "rules.out_of_range"
    NO_SUCH_RISK = "rules.no_such_risk"
    WEIGHT_REWARDS_BAD = "rules.weight_rewards_bad"
