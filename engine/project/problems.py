"""Why a project file cannot be opened."""

from enum import StrEnum


class ProjectProblem(StrEnum):
    MISSING = "project.missing"
    DAMAGED = "project.damaged"
    NEWER = "project.newer"
    IN_USE = "project.in_use"
    SEVERAL = "project.several"
