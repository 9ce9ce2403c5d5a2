"""The project file: loading a Project, and saving it without writing over anybody else's."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple, Self

import msgspec

from engine.forecasting.forecast import Forecast
from engine.formats import schema
from engine.formats.documents import PROJECT
from engine.formats.outline import outline
from engine.formats.packing import convert, fingerprint
from engine.problems import Place, Problem, Refusal
from engine.progress import Progress, unwatched
from engine.project.database import Database, create_database
from engine.project.pieces import from_pieces, to_pieces
from engine.project.problems import ProjectProblem
from engine.project.project import Project, SavedResults
from engine.saving import replacing
from engine.tables.panel import Panel

_PIECE_BYTES = 1 << 22
_ATTEMPTS = 3
_RESULTS = {"panel": Panel, "forecast": Forecast}
_DAMAGE = (zlib.error, ValueError, TypeError, LookupError, StopIteration, Refusal)


class FileLost(Refusal):
    """The path no longer holds the last save. `found` is the project that it holds, if any."""

    def __init__(self, *problems: Problem, found: Project | None = None) -> None:
        super().__init__(*problems)
        self.found = found


class FileStamp(NamedTuple):
    """`file` differs once another file is at the path, and `contents` once anything has written."""

    file: tuple[int, ...] = ()
    contents: tuple[int, ...] = ()

    @classmethod
    def of(cls, path: Path) -> Self:
        """Empty if there is no file."""
        try:
            stat = path.stat()
        except OSError:
            return cls()
        return cls((stat.st_dev, stat.st_ino), (stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns))


class ProjectFile:
    """An open project file. One thread may use it at a time.

    Its lock keeps out other windows, but not a sync client or a copy made over the file. So `save`
    first looks whether anything else has touched the file. If so, it writes only if the file still
    holds what was last loaded or saved.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self._where = Place(str(path))
        self._saved: Project | None = None
        self._results: dict[str, object] = {}
        # The file as this object last left it, or None when it must be read through to be sure.
        self._stamp: FileStamp | None = FileStamp.of(path)
        self._database = Database(path)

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
                create_database(draft)
                with closing(cls(draft)) as file:
                    file._put_changes(project, SavedResults(), progress)
            except (sqlite3.Error, Refusal) as error:
                raise OSError(str(error.__cause__ or error)) from error
        created = cls(path)
        created._saved = project
        return created

    def load(self, progress: Progress = unwatched) -> tuple[Project, SavedResults]:
        """A file of an earlier format is brought up to date in memory, and is not written to."""
        self._saved = project = self.read_project(progress)
        panel = self._get_result("panel", progress)
        forecast = self._get_result("forecast", progress) if panel else None
        return project, SavedResults(panel, forecast)

    def save(self, project: Project, results: SavedResults, progress: Progress = unwatched) -> None:
        """Write what has changed, if anything has. After a FileLost, the file is closed."""
        for _attempt in range(_ATTEMPTS):
            before = self._checked_stamp(progress)
            saved, self._stamp = self._saved, None
            try:
                self._put_changes(project, results, progress)
            except Refusal:
                # SQLite itself may refuse a file that has been moved, which is no reason to stop.
                if FileStamp.of(self.path).file == before.file:
                    raise
            if (after := FileStamp.of(self.path)).file == before.file:
                self._stamp = after
                return
            # The file was replaced meanwhile, so what was just written is in the one that is gone.
            self._saved, self._results = saved, {}
        self.close()
        raise FileLost.of(ProjectProblem.REPLACED, self._where)

    def close(self) -> None:
        self._database.close()

    def _checked_stamp(self, progress: Progress) -> FileStamp:
        """Make sure that the open database is the file at the path, and holds the last save."""
        stamp, found = FileStamp.of(self.path), None
        if stamp == self._stamp:
            return stamp
        self.close()
        self._stamp = None
        try:
            self._database = Database(self.path)
            found = self.read_project(progress)
            if found != self._saved:
                raise Refusal.of(ProjectProblem.REPLACED, self._where)
        except Refusal as refusal:
            self.close()
            raise FileLost(*refusal.problems, found=found) from refusal
        return stamp

    def _put_changes(self, project: Project, results: SavedResults, progress: Progress) -> None:
        database = self._database
        if project is self._saved and database.format < PROJECT.format:
            # Merely looking at a project must not shut out the older version that saved it.
            return
        wanted = {name: getattr(results, name) for name in _RESULTS}
        kept = {name: old for name, old in self._results.items() if old is wanted[name]}
        with database.transaction():
            if project is not self._saved:
                self._put_project(project, progress)
            for name in wanted.keys() - kept.keys():
                database.delete(f"{name} *")
        self._saved, self._results = project, kept
        for name, result in wanted.items():
            if result is not None and name not in kept:
                # The user's own work is safe by now, and a result can be worked out again.
                with suppress(Refusal), database.transaction():
                    database.put(_result_entry(name), to_pieces(result), progress)
                self._results[name] = result

    def read_project(self, progress: Progress) -> Project:
        """The project that the file holds now. Unlike `load`, this is no basis for a save."""

        def whole(entry: str) -> bytes:
            return b"".join(self._database.get(entry, progress))

        try:
            entry = PROJECT.read(msgspec.json.decode(whole("project")), self._database.format)
            project = convert(entry.project, Project)
            sources = [
                replace(s, data=whole(f"source {at}")) for at, s in enumerate(project.sources)
            ]
        except _DAMAGE as error:
            raise Refusal.of(ProjectProblem.DAMAGED, self._where) from error
        if tuple(len(each.data) for each in sources) != entry.sizes:
            raise Refusal.of(ProjectProblem.DAMAGED, self._where)
        return replace(project, sources=tuple(sources))

    def _put_project(self, project: Project, progress: Progress) -> None:
        emptied = replace(project, sources=tuple(replace(s, data=b"") for s in project.sources))
        sizes = tuple(len(each.data) for each in project.sources)
        entry = schema.ProjectEntry(convert(emptied, schema.Project), sizes)
        self._database.put("project", _cut(msgspec.json.encode(entry)), progress)
        self._database.mark_as_current_format()
        saved = self._saved.sources if self._saved else ()
        for at in range(max(len(project.sources), len(saved))):
            new = project.sources[at : at + 1]
            if new != saved[at : at + 1]:
                self._database.put(f"source {at}", _cut(new[0].data if new else b""), progress)

    def _get_result(self, name: str, progress: Progress) -> Any:
        """None if it is absent or damaged, since it can be worked out again."""
        try:
            with closing(self._database.get(_result_entry(name), progress)) as pieces:
                result: object = from_pieces(pieces, _RESULTS[name])
        except (*_DAMAGE, RuntimeError):
            return None
        self._results[name] = result
        return result


def read_project_file(path: Path) -> tuple[Project, SavedResults]:
    with closing(ProjectFile(path)) as file:
        return file.load()


def read_project_alone(path: Path) -> Project:
    """Without the saved results, which are the slowest part of a large file to load."""
    with closing(ProjectFile(path)) as file:
        return file.read_project(unwatched)


@cache
def _result_entry(name: str) -> str:
    """A result has no schema, so it is found only by the same version, with the same classes."""
    shape = fingerprint(outline(_RESULTS[name]))[:12]
    return f"{name} {version('precise-supervision')} {shape}"


def _cut(data: bytes) -> Iterator[bytes]:
    return (data[start : start + _PIECE_BYTES] for start in range(0, len(data), _PIECE_BYTES))
