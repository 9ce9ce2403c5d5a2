"""Messages about files that could not be written."""

from engine.saving import SavingProblem
from supervisor_app.language import N_

MESSAGES = {
    SavingProblem.LOCKED: N_(
        "The file cannot be written. Close it if it is open in Excel, or choose another place."
    ),
    SavingProblem.DISK_FULL: N_("The disk is full. Free some space, or choose another drive."),
    SavingProblem.NO_FOLDER: N_("The folder does not exist. Create it, or choose another place."),
    SavingProblem.FAILED: N_("The file cannot be written ({cause}). Choose another place."),
    SavingProblem.IS_INPUT: N_("This is one of the input files. Choose another name."),
    SavingProblem.UNKNOWN_FORMAT: N_("Give the output a name that ends in .xlsx or .csv."),
    SavingProblem.TOO_WIDE: N_(
        "The table has {columns:,} columns, more than a worksheet holds. Save it as .csv."
    ),
}
