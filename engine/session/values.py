"""Values that name their inputs, are worked out when asked for, and are dropped when those change.

An input is a part of the Project, or another value. A value's work is given those and nothing
else, so it cannot come to depend on something whose change would go unnoticed.
"""

import operator
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from engine.problems import Problem, Refusal
from engine.progress import Progress, unwatched
from engine.project.project import Project

_REPORT_SECONDS = 0.05

type Input[T] = ProjectPart[T] | Value[T]


@dataclass(frozen=True, eq=False)
class ProjectPart[T]:
    """`same` says whether two versions of the part lead to the same results."""

    pick: Callable[[Project], T]
    same: Callable[[T, T], bool] = operator.eq


@dataclass(frozen=True)
class Value[T]:
    """Two values with equal names are the same value, so a name includes any arguments."""

    name: Hashable
    inputs: tuple[Input[Any], ...] = field(compare=False)
    work: Callable[["Inputs"], T] = field(compare=False)


@dataclass(frozen=True)
class Inputs:
    """What a value's work is given. Call it with one of the value's inputs to get that input."""

    _named: Mapping[Input[Any], "Computation[Any]"]
    progress: Progress

    def __call__[T](self, wanted: Input[T], progress: Progress | None = None) -> T:
        computation: Computation[T] = self._named[wanted]
        return computation.result(progress or self.progress)


class Computation[T]:
    """One working out of a value, from its inputs as they were when it was made.

    Any thread may ask for the result, and later edits do not affect it. The work is done once:
    others who ask meanwhile wait for it, and one of them takes over if it is cancelled.

    refused: why there is no result, if the work raised a Refusal.
    """

    def __init__(
        self, work: Callable[[Inputs], T], inputs: Mapping[Input[Any], "Computation[Any]"]
    ) -> None:
        self.inputs = inputs
        self.known: T | None = None
        self.refused: tuple[Problem, ...] | None = None
        self.is_done = False
        self._work = work
        self._share = 0.0
        self._turn = threading.Lock()

    def finish(self, result: T) -> None:
        self.known, self.is_done = result, True

    def result(self, progress: Progress = unwatched) -> T:
        def report(share: float) -> None:
            self._share = share
            progress(share)

        # To report while waiting shows the other thread's progress, and lets this one be cancelled.
        while not self._turn.acquire(timeout=_REPORT_SECONDS):
            progress(self._share)
        try:
            if not self.is_done:
                self.finish(self._work(Inputs(self.inputs, report)))
        except Refusal as refusal:
            self.refused, self.is_done = refusal.problems, True
        finally:
            self._turn.release()
        if self.refused is not None:
            raise Refusal(*self.refused)
        return self.known  # type: ignore[return-value]


class Values:
    """A Project and the computations that are true of it. Only one thread may use this."""

    def __init__(self, project: Project) -> None:
        self._project = project
        # Inputs come before the values that name them.
        self._current: dict[Input[Any], Computation[Any]] = {}

    @property
    def project(self) -> Project:
        return self._project

    def get[T](self, value: Input[T], progress: Progress = unwatched) -> T:
        """The result, worked out now if need be."""
        return self.computation(value).result(progress)

    def known[T](self, value: Value[T]) -> T | None:
        """The result, if it has been worked out."""
        return self.computation(value).known

    def computation[T](self, value: Input[T]) -> Computation[T]:
        """To hand to another thread. Nothing is worked out yet."""
        if value not in self._current:
            if isinstance(value, Value):
                self._current[value] = self.once(value)
            else:
                part = value.pick(self._project)
                self._current[value] = Computation(lambda _inputs: part, {})
                self._current[value].finish(part)
        return self._current[value]

    def once[T](self, value: Value[T]) -> Computation[T]:
        """A computation whose result is not kept here, such as a draw."""
        return Computation(value.work, {each: self.computation(each) for each in value.inputs})

    def has_inputs_of(self, computation: Computation[Any]) -> bool:
        """Whether none of its inputs has changed since it was made."""
        return all(self._current.get(name) is each for name, each in computation.inputs.items())

    def keep[T](self, value: Value[T], result: T) -> None:
        """Take a result from elsewhere, such as the project file, until its inputs change."""
        self.forget(value)
        self.computation(value).finish(result)

    def forget(self, value: Value[Any]) -> None:
        """Drop a value and all that were derived from it, which frees their memory."""
        self._current.pop(value, None)
        self._drop_outdated()

    def change(self, project: Project) -> None:
        """Go on with another version of the Project, keeping the results that are true of it."""
        self._project = project
        for name, computation in list(self._current.items()):
            if isinstance(name, ProjectPart):
                before, after = computation.known, name.pick(project)
                if before is not after and not name.same(before, after):
                    del self._current[name]
        self._drop_outdated()

    def _drop_outdated(self) -> None:
        for name, computation in list(self._current.items()):
            if not self.has_inputs_of(computation):
                del self._current[name]
