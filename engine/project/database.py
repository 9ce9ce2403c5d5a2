"""The SQLite database of a project file: named entries of bytes, locked while it is open."""

import os
import sqlite3
import zlib
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from engine.formats.documents import PROJECT
from engine.problems import Place, Refusal
from engine.progress import Progress
from engine.project.problems import ProjectProblem
from engine.saving import SavingProblem

_APPLICATION_ID = int.from_bytes(b"PSup")
_TABLES = f"""
    PRAGMA auto_vacuum = FULL;
    PRAGMA application_id = {_APPLICATION_ID};
    PRAGMA user_version = {PROJECT.format};
    CREATE TABLE pieces (entry TEXT, position INTEGER, data BLOB, PRIMARY KEY (entry, position));
"""
_CAUSES: dict[int, str] = {
    sqlite3.SQLITE_BUSY: ProjectProblem.IN_USE,
    sqlite3.SQLITE_FULL: SavingProblem.DISK_FULL,
    sqlite3.SQLITE_READONLY: SavingProblem.LOCKED,
}


def create_database(path: Path) -> None:
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript(_TABLES)


class Database:
    """Each entry is a run of zlib pieces, whose checksums show any damage."""

    def __init__(self, path: Path) -> None:
        self._where = Place(str(path))
        if not path.is_file():
            raise Refusal.of(ProjectProblem.MISSING, self._where)
        with self._failing_as(ProjectProblem.MISSING):
            self._connection = sqlite3.connect(
                path, timeout=0, isolation_level=None, check_same_thread=False
            )
        try:
            self._check_and_lock(path)
        except Refusal:
            self.close()
            raise

    @property
    def format(self) -> int:
        with self._failing_as(ProjectProblem.DAMAGED):
            return int(self._pragma("user_version"))

    def get(self, entry: str, progress: Progress) -> Generator[bytes]:
        """The entry's pieces. Raises zlib.error at one that is damaged."""
        query = "SELECT data FROM pieces WHERE entry = ? ORDER BY position"
        with (
            self._failing_as(ProjectProblem.DAMAGED),
            closing(self._connection.execute(query, [entry])) as rows,
        ):
            for (data,) in rows:
                progress(0.5)
                yield zlib.decompress(data)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """The changes made inside are all written, or none is."""
        with self._failing_as(SavingProblem.FAILED), self._connection:
            self._connection.execute("BEGIN")
            yield

    def put(self, entry: str, pieces: Iterable[bytes], progress: Progress) -> None:
        self.delete(entry)
        for position, piece in enumerate(pieces):
            progress(0.5)
            row = (entry, position, zlib.compress(piece, 1))
            self._connection.execute("INSERT INTO pieces VALUES (?, ?, ?)", row)

    def delete(self, pattern: str) -> None:
        """`*` stands for any text."""
        self._connection.execute("DELETE FROM pieces WHERE entry GLOB ?", [pattern])

    def mark_as_current_format(self) -> None:
        self._connection.execute(f"PRAGMA user_version = {PROJECT.format}")

    def close(self) -> None:
        self._connection.close()

    def _check_and_lock(self, path: Path) -> None:
        with self._failing_as(ProjectProblem.DAMAGED):
            self._connection.execute("PRAGMA locking_mode = EXCLUSIVE")
            if self._pragma("application_id") != _APPLICATION_ID:
                raise Refusal.of(ProjectProblem.DAMAGED, self._where)
            if self.format > PROJECT.format:
                raise Refusal.of(ProjectProblem.NEWER, self._where)
            if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
                # In this locking mode, the lock outlasts the transaction that takes it.
                self._connection.execute("BEGIN EXCLUSIVE")
                self._connection.execute("ROLLBACK")

    def _pragma(self, name: str) -> Any:
        return self._connection.execute(f"PRAGMA {name}").fetchone()[0]

    @contextmanager
    def _failing_as(self, kind: str) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            kind = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, kind)
            raise Refusal.of(kind, self._where, cause=str(error)) from error
