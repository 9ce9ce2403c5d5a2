"""Why a project file cannot be opened, or saved to."""

from enum import StrEnum


class ProjectProblem(StrEnum):
    MISSING = "project.missing"
    DAMAGED = "project.damaged"
    NEWER = "project.newer"
    IN_USE = "project.in_use"
    REPLACED = "project.replaced"
    KEPT_FOR_OTHERS = "project.kept_for_others"
    SEVERAL = "project.several"
