"""Messages about project files."""

from engine.project.problems import ProjectProblem
from supervisor_app.language import N_

MESSAGES = {
    ProjectProblem.MISSING: N_(
        "The project file cannot be found or read. Check that its drive is connected."
    ),
    ProjectProblem.DAMAGED: N_(
        "This is not a project file, or it is damaged. It was left as it is. Use an earlier copy."
    ),
    ProjectProblem.NEWER: N_(
        "The project was saved by a newer version of Precise Supervision. It was left as it is. "
        "Install the newer version to open it."
    ),
    ProjectProblem.IN_USE: N_(
        "The project is already open in another window. Close it there, then try again."
    ),
    ProjectProblem.REPLACED: N_(
        "Another copy of the project has taken this file's place, perhaps from another computer. "
        "It was left as it is."
    ),
    ProjectProblem.KEPT_FOR_OTHERS: N_(
        "This file may hold work that was saved elsewhere, which would be lost. Choose another "
        "name."
    ),
    ProjectProblem.SEVERAL: N_("Only one project file can be used at a time."),
}
