"""The Session: the open Project, its edits with their undo and their log, and its results."""

from dataclasses import replace
from datetime import datetime
from typing import Any

from engine.project.project import Decision, Project, SavedResults
from engine.session.forecast import FORECAST, LENIENT, READING
from engine.session.values import Values

_MERGE_SECONDS = 2
_UNDO_STEPS = 200


class Session(Values):
    """Ask it for any value of this package, such as `session.get(ASSESSMENT)`.

    saved: the results that the project's file holds.
    lenient: pass over a file that cannot be used, as the window does, and do not refuse.
    """

    def __init__(
        self, project: Project, saved: SavedResults | None = None, *, lenient: bool = False
    ) -> None:
        super().__init__(project)
        self._undo: list[Project] = []
        self._redo: list[Project] = []
        self.keep(LENIENT, lenient)
        if saved and saved.panel:
            self.keep(READING, saved.panel)
            if saved.forecast:
                self.keep(FORECAST, saved.forecast)

    def results_to_save(self) -> SavedResults:
        return SavedResults(self.known(READING), self.known(FORECAST))

    def edit(self, action: str, subject: str = "", *, merge: bool = False, **fields: Any) -> bool:
        """Replace fields of the Project, as one step to undo and one line of the log.

        action: a fixed phrase in the past tense. subject: what it was done to, as "what: value".
        merge: join with the same action on the same thing a moment ago, as a dragged slider needs.
        Returns whether anything changed.
        """
        before = self.project
        after = replace(before, **fields)
        if after == before:
            return False
        log, decision = before.log, Decision(_now(), action, subject)
        if merge and self._undo and _continues(log[-1], decision):
            log = log[:-1]
        else:
            self._undo = [*self._undo[-_UNDO_STEPS:], before]
        self._redo.clear()
        self.change(replace(after, log=(*log, decision)))
        return True

    @property
    def can_undo(self) -> bool:
        return bool(self._undo)

    @property
    def can_redo(self) -> bool:
        return bool(self._redo)

    def undo(self, action: str) -> None:
        """`action` is the log's phrase for it."""
        self._step(self._undo, self._redo, action)

    def redo(self, action: str) -> None:
        self._step(self._redo, self._undo, action)

    def _step(self, origin: list[Project], passed: list[Project], action: str) -> None:
        """The log and the draws are a record of what was done, so they only ever grow."""
        if origin:
            now, target = self.project, origin.pop()
            passed.append(now)
            fieldwork = target.fieldwork.with_draws_of(now.fieldwork)
            log = (*now.log, Decision(_now(), action))
            self.change(replace(target, fieldwork=fieldwork, log=log))


def _continues(last: Decision, new: Decision) -> bool:
    is_same_thing = last.subject.rpartition(":")[0] == new.subject.rpartition(":")[0]
    is_recent = (new.time - last.time).total_seconds() < _MERGE_SECONDS
    return last.action == new.action and is_same_thing and is_recent


def _now() -> datetime:
    return datetime.now().astimezone()
