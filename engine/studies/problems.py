"""Why a study cannot be run, and what to know about one that was."""

from enum import StrEnum


class StudyProblem(StrEnum):
    NEEDS_COLUMNS = "studies.needs-columns"
    NOT_NUMBERS = "studies.not-numbers"
    NOT_YES_NO = "studies.not-yes-no"
    TOO_FEW_FIRMS = "studies.too-few-firms"
    CONSTANT = "studies.constant"
    NO_INDEX = "studies.no-index"
    NOTHING_TO_LEARN = "studies.nothing-to-learn"
    NO_FEATURES = "studies.no-features"
    NO_SUBGROUPS = "studies.no-subgroups"
    NO_TREES = "studies.no-trees"
    NOT_BOOSTED = "studies.not-boosted"
    NOT_A_LEVER = "studies.not-a-lever"
    STAND_IN = "studies.stand-in"
    NEGATIVE_COUNTS = "studies.negative-counts"
    UNFINISHED = "studies.unfinished"
    ENDS_EARLY = "studies.ends-early"
    LEFT_OUT = "studies.left-out"
    SAMPLED = "studies.sampled"
