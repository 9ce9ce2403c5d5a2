"""The user's files, held as bytes so that a project opens without them."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePosixPath

from engine.problems import Place, Refusal
from engine.tables import limits
from engine.tables.problems import TableProblem

SUFFIXES = (".xlsx", ".xlsm", ".xls", ".et", ".ods", ".csv", ".tsv", ".tab", ".txt", ".zip")


@dataclass(frozen=True)
class Source:
    """A file. Its `name` includes its folder if a folder was given, or if two share a name."""

    name: str
    data: bytes = field(repr=False)

    def __hash__(self) -> int:
        """By name and length, since hashing a large file's bytes would stall the window."""
        return hash(self.key)

    @property
    def key(self) -> str:
        """Tells apart two versions of a file that were added under one name."""
        return f"{self.name}:{len(self.data)}"


def load_sources(paths: Iterable[Path]) -> tuple[Source, ...]:
    """Load these files, and the tables in and below these folders, each file once."""
    names: dict[Path, str] = {}
    for path in paths:
        try:
            names |= _files(path)
        except OSError as error:
            raise _cannot_open(path, error) from error
    repeated = Counter(names.values())
    return tuple(
        _load(path, name if repeated[name] == 1 else f"{path.parent.name}/{path.name}")
        for path, name in names.items()
    )


def may_hold_tables(name: str) -> bool:
    """Whether a file found in a folder or zip is worth opening.

    Lock and system files are not, nor is the description that CSMAR puts beside each table.
    """
    path = PurePosixPath(name)
    hidden = any(part.startswith((".", "~$", "__MACOSX")) for part in path.parts)
    return path.suffix.lower() in SUFFIXES and not hidden and "[DES]" not in name


def _files(path: Path) -> dict[Path, str]:
    place, path = Place(str(path)), path.absolute()
    if not path.exists():
        raise Refusal.of(TableProblem.NOT_FOUND, place)
    if not path.is_dir():
        return {path: path.name}
    folder = path.resolve()
    below = ((file, file.relative_to(folder).as_posix()) for file in folder.rglob("*"))
    tables = ((file, name) for file, name in below if may_hold_tables(name) and file.is_file())
    found = sorted(islice(tables, limits.FILES + 1))
    limits.check_files(len(found), place)
    if not found:
        raise Refusal.of(TableProblem.NO_FILES, place)
    return {file: f"{folder.name}/{name}" for file, name in found}


def _load(path: Path, name: str) -> Source:
    try:
        limits.check_size(path.stat().st_size, Place(name))
        # A name that the system could not decode must still be printable.
        return Source(
            name.encode(errors="surrogateescape").decode(errors="replace"), path.read_bytes()
        )
    except OSError as error:
        raise _cannot_open(path, error) from error


def _cannot_open(path: Path, error: OSError) -> Refusal:
    cause = error.strerror or str(error)
    return Refusal.of(TableProblem.CANNOT_OPEN, Place(str(path)), cause=cause)
