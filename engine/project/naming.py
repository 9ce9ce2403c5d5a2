"""How a project file is told from a table."""

from collections.abc import Iterable
from pathlib import Path

from engine.problems import Place, Refusal
from engine.project.problems import ProjectProblem

SUFFIX = ".supervision"


def split_paths(paths: Iterable[Path]) -> tuple[Path | None, list[Path]]:
    """The project file among some paths, if there is one, and the others."""
    projects: list[Path] = []
    others: list[Path] = []
    for path in dict.fromkeys(paths):
        (projects if path.suffix.lower() == SUFFIX else others).append(path)
    if len(projects) > 1:
        raise Refusal.of(ProjectProblem.SEVERAL, Place(str(projects[1])))
    return (projects[0] if projects else None), others
