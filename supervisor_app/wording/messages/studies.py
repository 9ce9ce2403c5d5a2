"""Why a study cannot be run, and notes on one that was."""

from collections.abc import Callable

from engine.studies.problems import StudyProblem
from supervisor_app.language import N_, Nn_, _
from supervisor_app.wording.columns import column_label


def _about(template: str) -> Callable[..., str]:
    """`column` holds one name, or several on lines of their own."""

    def sentence(column: str, **details: object) -> str:
        labels = (_("“{name}”").format(name=column_label(name)) for name in column.split("\n"))
        name = column.split("\n")[0]
        return _(template).format(column=_(", ").join(labels), name=name, **details)

    return sentence


MESSAGES = {
    StudyProblem.NEEDS_COLUMNS: _about(
        N_(
            "This study needs {column}. Add a table that has it. If yours has another name, change "
            "how it is read on the Data page, or use --map COLUMN={name}."
        )
    ),
    StudyProblem.STAND_IN: _about(
        N_(
            "The data lacks {column}, so this is an indication from the indicator tables and not "
            "the paper's measure."
        )
    ),
    StudyProblem.NOT_NUMBERS: _about(
        N_("{column} holds text. A study needs numbers, letter grades, or yes and no.")
    ),
    StudyProblem.NOT_YES_NO: _about(N_("{column} must hold only yes and no, or 1 and 0.")),
    StudyProblem.TOO_FEW_FIRMS: _about(
        N_("{column} is known for too few enterprises ({count}). A study needs at least {least}.")
    ),
    StudyProblem.CONSTANT: _about(
        N_("{column} has the same value for every enterprise, so there is nothing to study.")
    ),
    StudyProblem.NO_INDEX: N_(
        "The greenwashing index compares enterprises within a year, and no year has five with both "
        "scores and some difference between them."
    ),
    StudyProblem.NOTHING_TO_LEARN: N_(
        "There is too little to learn from. A model needs at least 50 cases of an enterprise seen "
        "in two years, and values that differ. Add earlier years or more enterprises."
    ),
    StudyProblem.NO_FEATURES: N_(
        "The paper's set-up cannot be run: too few rows have its features. The Features tab or "
        "sheet lists those that are lacking."
    ),
    StudyProblem.NO_SUBGROUPS: _about(
        N_("{column} does not give two groups with 30 rows to learn from and 20 to test on.")
    ),
    StudyProblem.NO_TREES: N_("This model has no trees: on this data a straight line did as well."),
    StudyProblem.NOT_BOOSTED: N_(
        "This paper's forest is chosen on a grid, and has no boosted trees to tune. Tune the "
        "default set-up."
    ),
    StudyProblem.NOT_A_LEVER: _about(
        N_("The model does not use {column}. The Features sheet lists those that it uses.")
    ),
    StudyProblem.NEGATIVE_COUNTS: _about(
        N_("{column} cannot be negative. Such values ({count:,}) are taken as unknown.")
    ),
    StudyProblem.UNFINISHED: N_("{year} is unfinished, so the study stops at the year before."),
    StudyProblem.ENDS_EARLY: _about(
        N_("{column} is last known for {year}, so the forecast is for the year after that.")
    ),
    StudyProblem.LEFT_OUT: _about(
        N_("Enterprises with no recent {column} and no figures to go on are left out ({count:,}).")
    ),
    StudyProblem.SAMPLED: Nn_(
        "The model learnt from a random {count:,} of the {total:,} case.",
        "The model learnt from a random {count:,} of the {total:,} cases.",
        "total",
    ),
}
