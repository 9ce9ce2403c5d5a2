"""The project file: one SQLite database, locked for as long as it is open."""

import os
import sqlite3
import threading
import zlib
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any, Self

import msgspec

from engine.forecasting.forecast import Forecast
from engine.problems import Place, Refusal
from engine.progress import Progress, unwatched
from engine.project.pieces import from_pieces, to_pieces
from engine.project.problems import ProjectProblem
from engine.project.project import Project, SavedResults
from engine.saving import SavingProblem, replacing
from engine.tables.panel import Panel

FORMAT = 1
_APPLICATION_ID = int.from_bytes(b"PSup")
_PIECE_BYTES = 1 << 22
_SCHEMA = f"""
    PRAGMA auto_vacuum = FULL;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {FORMAT};
    CREATE TABLE pieces (entry TEXT, position INTEGER, data BLOB, PRIMARY KEY (entry, position));
"""
_DAMAGE = (zlib.error, ValueError, TypeError, LookupError, StopIteration, Refusal)


class _Outline(msgspec.Struct):
    """The project less its sources' bytes, which have entries of their own."""

    project: Project
    sizes: list[int]


class ProjectFile:
    """Each entry is a run of zlib pieces, whose checksums show any damage.

    The Panel and the Forecast are kept so that the ranking shows at once. They are tied to the
    version that made them; another version works them out again from the sources.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._where = Place(str(path))
        self._turn = threading.RLock()
        self._saved = Project()
        self._derived: dict[str, object] = {}
        if not path.is_file():
            raise Refusal.of(ProjectProblem.MISSING, self._where)
        with self._failing_as(ProjectProblem.MISSING):
            self._db = sqlite3.connect(path, 0, isolation_level=None, check_same_thread=False)
        try:
            self._claim()
        except Refusal:
            self._db.close()
            raise

    @classmethod
    def create(cls, path: Path, project: Project, progress: Progress = unwatched) -> Self:
        """Replace whatever is at `path`, unless it is a project that is open."""
        try:
            cls(path).close()
        except Refusal as refusal:
            if refusal.problems[0].kind == ProjectProblem.IN_USE:
                raise
        with replacing(path) as draft:
            try:
                with closing(sqlite3.connect(draft)) as db:
                    db.executescript(_SCHEMA)
                with closing(cls(draft)) as file:
                    file.save(project, SavedResults(), progress)
            except (sqlite3.Error, Refusal) as error:
                raise OSError(str(error.__cause__ or error)) from error
        created = cls(path)
        created._saved = project
        return created

    def load(self, progress: Progress = unwatched) -> tuple[Project, SavedResults]:
        with self._turn, self._failing_as(ProjectProblem.DAMAGED):
            try:
                outline = msgspec.json.decode(
                    b"".join(self._get("project", progress)), type=_Outline
                )
                sources = tuple(
                    replace(source, data=b"".join(self._get(f"source {at}", progress)))
                    for at, source in enumerate(outline.project.sources)
                )
            except _DAMAGE as error:
                raise Refusal.of(ProjectProblem.DAMAGED, self._where) from error
            if [len(each.data) for each in sources] != outline.sizes:
                raise Refusal.of(ProjectProblem.DAMAGED, self._where)
            self._saved = project = replace(outline.project, sources=sources)
            panel = self._result("panel", Panel, progress)
            forecast = self._result("forecast", Forecast, progress) if panel else None
        return project, SavedResults(panel, forecast)

    def save(self, project: Project, derived: SavedResults, progress: Progress = unwatched) -> None:
        """Write what changed. The user's own work is committed before the bulky results."""
        results: dict[str, object] = {"panel": derived.panel, "forecast": derived.forecast}
        with self._turn:
            if not self.path.is_file():
                raise Refusal.of(SavingProblem.NO_FOLDER, self._where)
            kept = {name: old for name, old in self._derived.items() if old is results[name]}
            with self._transaction():
                if project is not self._saved:
                    self._put_project(project, progress)
                for name in results.keys() - kept.keys():
                    self._db.execute("DELETE FROM pieces WHERE entry GLOB ?", [f"{name} *"])
            self._saved, self._derived = project, kept
            for name, result in results.items():
                if result is not None and name not in kept:
                    with self._transaction():
                        self._put(_result_entry(name), to_pieces(result), progress)
                    self._derived[name] = result

    def close(self) -> None:
        with self._turn:
            self._db.close()

    def _claim(self) -> None:
        with self._failing_as(ProjectProblem.DAMAGED):
            self._db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if self._pragma("application_id") != _APPLICATION_ID:
                raise Refusal.of(ProjectProblem.DAMAGED, self._where)
            if self._pragma("user_version") > FORMAT:
                raise Refusal.of(ProjectProblem.NEWER, self._where)
            if os.access(self.path, os.W_OK) and os.access(self.path.parent, os.W_OK):
                self._db.execute("BEGIN EXCLUSIVE")
                self._db.execute("ROLLBACK")

    def _pragma(self, name: str) -> Any:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

    def _put_project(self, project: Project, progress: Progress) -> None:
        emptied = tuple(replace(each, data=b"") for each in project.sources)
        sizes = [len(each.data) for each in project.sources]
        outline = msgspec.json.encode(_Outline(replace(project, sources=emptied), sizes))
        self._put("project", _cut(outline), progress)
        for at in range(max(len(project.sources), len(self._saved.sources))):
            new = project.sources[at : at + 1]
            if new != self._saved.sources[at : at + 1]:
                self._put(f"source {at}", _cut(new[0].data if new else b""), progress)

    def _result[T](self, name: str, kind: type[T], progress: Progress) -> T | None:
        try:
            result = from_pieces(self._get(_result_entry(name), progress), kind)
        except (*_DAMAGE, RuntimeError):
            return None
        self._derived[name] = result
        return result

    def _get(self, entry: str, progress: Progress) -> Iterator[bytes]:
        query = "SELECT data FROM pieces WHERE entry = ? ORDER BY position"
        with closing(self._db.execute(query, [entry])) as rows:
            for (data,) in rows:
                progress(0.5)
                yield zlib.decompress(data)

    def _put(self, entry: str, pieces: Iterable[bytes], progress: Progress) -> None:
        self._db.execute("DELETE FROM pieces WHERE entry = ?", [entry])
        for position, piece in enumerate(pieces):
            progress(0.5)
            row = (entry, position, zlib.compress(piece, 1))
            self._db.execute("INSERT INTO pieces VALUES (?, ?, ?)", row)

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        with self._failing_as(SavingProblem.FAILED), self._db:
            self._db.execute("BEGIN")
            yield

    @contextmanager
    def _failing_as(self, kind: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            causes: dict[int, str] = {
                sqlite3.SQLITE_BUSY: ProjectProblem.IN_USE,
                sqlite3.SQLITE_FULL: SavingProblem.DISK_FULL,
                sqlite3.SQLITE_READONLY: SavingProblem.LOCKED,
            }
            kind = causes.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, kind)
            raise Refusal.of(kind, self._where, cause=str(error)) from error


def read_project_file(path: Path) -> tuple[Project, SavedResults]:
    with closing(ProjectFile(path)) as file:
        return file.load()


def _result_entry(name: str) -> str:
    return f"{name} {version('precise-supervision')}"


def _cut(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
