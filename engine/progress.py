"""How long work reports its progress and learns that it is no longer wanted."""

from collections.abc import Callable

type Progress = Callable[[float], None]
"""Called often with the share done, 0 to 1. It raises `Cancelled` to stop the work."""


class Cancelled(Exception):
    """The user cancelled the work, or its inputs changed."""


def unwatched(done: float) -> None:
    """The progress of work that nobody follows."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """The progress of a step that takes the whole from `start` to `end`."""
    return lambda done: progress(start + (end - start) * done)
