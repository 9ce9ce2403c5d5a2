"""Background work: one runner, in which a late or unwanted result is dropped."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from engine.problems import Refusal
from engine.progress import Cancelled, Progress

_WORK_SECONDS, _REST_SECONDS = 0.01, 0.0002


@dataclass(eq=False)
class Run:
    """One start of a Task. Only `share` is written from its thread."""

    title: str
    done: Callable[[Any], object]
    failed: Callable[[Refusal], object] | None = None
    stopped: Callable[[], object] | None = None
    share: float = 0.0
    unwanted: threading.Event = field(default_factory=threading.Event)
    _rested: float = 0.0

    def report(self, share: float) -> None:
        if self.unwanted.is_set():
            raise Cancelled
        self.share = share
        # Pause now and then, or many short NumPy calls would keep the window's thread waiting.
        if time.monotonic() > self._rested + _WORK_SECONDS:
            time.sleep(_REST_SECONDS)
            self._rested = time.monotonic()


class Runner(QObject):
    """Owns the threads, and hands each outcome back on the window's thread."""

    changed = Signal()
    refused = Signal(object)
    _ended = Signal(object, object, object)

    def __init__(self) -> None:
        super().__init__()
        self._threads: dict[Run, threading.Thread] = {}
        self._ended.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    @property
    def idle(self) -> bool:
        return not self._threads

    def titled(self) -> list[Run]:
        """The work that the user is told about, oldest first."""
        return [run for run in self._threads if run.title and not run.unwanted.is_set()]

    def is_running(self, run: Run) -> bool:
        return run in self._threads and not run.unwanted.is_set()

    def start(self, run: Run, work: Callable[[Progress], object]) -> None:
        thread = threading.Thread(target=self._work, args=(run, work), daemon=True)
        self._threads[run] = thread
        thread.start()
        self.changed.emit()

    def stop(self, run: Run) -> None:
        """The user's Cancel. The window moves on at once; the thread ends at its next report."""
        if self.is_running(run):
            run.unwanted.set()
            self.changed.emit()
            if run.stopped:
                run.stopped()

    def drop(self, run: Run) -> None:
        """Its result is no longer wanted, and none of its callbacks will be called."""
        run.unwanted.set()
        self.changed.emit()

    def shut_down(self) -> None:
        for run in self._threads:
            run.unwanted.set()
        for thread in self._threads.values():
            thread.join()

    def _work(self, run: Run, work: Callable[[Progress], object]) -> None:
        try:
            self._ended.emit(run, [work(run.report)], None)
        except Exception as error:
            self._ended.emit(run, None, error)

    def _deliver(self, run: Run, result: list[object], error: Exception | None) -> None:
        self._threads.pop(run).join()
        self.changed.emit()
        if run.unwanted.is_set():
            return
        if error is None:
            run.done(result[0])
        elif isinstance(error, Refusal):
            (run.failed or self.refused.emit)(error)
        else:
            if run.stopped:
                run.stopped()
            raise error


@cache
def runner() -> Runner:
    return Runner()


class Task(QObject):
    """Runs one piece of work at a time. It is cancelled by a new start, or when its owner is
    deleted.
    """

    def __init__(self, owner: QObject) -> None:
        super().__init__(owner)
        runs: list[Run] = []
        self._runs = runs
        self.destroyed.connect(lambda: _drop(runs))

    @property
    def running(self) -> bool:
        return any(map(runner().is_running, self._runs))

    def start[T](
        self,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        title: str = "",
        failed: Callable[[Refusal], object] | None = None,
        stopped: Callable[[], object] | None = None,
    ) -> None:
        """Run `work` on a thread. The callbacks run on the window's.

        title: shown in the status bar with the progress and a Cancel button.
        failed: takes a Refusal, which is otherwise shown as a notice.
        stopped: called if the user cancels, or if the work hits an unexpected error.
        """
        _drop(self._runs)
        self._runs.append(Run(title, done, failed, stopped))
        runner().start(self._runs[0], work)

    def cancel(self) -> None:
        _drop(self._runs)
        runner().changed.emit()


def _drop(runs: list[Run]) -> None:
    while runs:
        runs.pop().unwanted.set()
