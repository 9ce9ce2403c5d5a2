"""A file's bytes become grids. The format is told from the content, never from the name.

Nothing here imports pandas, so that files can be unpacked while it loads.
"""

import io
import zlib
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from weakref import WeakKeyDictionary
from xml.etree.ElementTree import ParseError
from xml.parsers.expat import ExpatError
from zipfile import BadZipFile, ZipFile, ZipInfo

from engine.problems import Place, Problem, Refusal
from engine.progress import Progress, part, unwatched
from engine.tables import limits
from engine.tables.cells.grid import Grid
from engine.tables.files.workbook_scan import members_by_path
from engine.tables.files.workbooks import workbook_grids
from engine.tables.problems import TableProblem
from engine.tables.sources import Source, may_hold_tables

_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_FORMATS = (
    b"%PDF",
    b"Rar!",
    b"7z\xbc\xaf",
    b"\x1f\x8b",
    b"\x89PNG",
    b"\xff\xd8\xff",
    b"SQLite",
)
_WORKBOOK_PARTS = {"xl/workbook.xml", "content.xml"}
_ENCRYPTED_FLAG, _UNICODE_FLAG = 0x1, 0x800
_DEEPEST_ZIP = 3
_CACHE_BYTES = 300 * limits.MEGABYTE
_PREPARED_BYTES = 50 * limits.MEGABYTE


@dataclass(frozen=True)
class UnpackedFile:
    """A file, or a member of a zip, with its grids or with the problems that left it none."""

    name: str
    grids: tuple[Grid, ...] = ()
    problems: tuple[Problem, ...] = ()


@dataclass(frozen=True)
class _ZipNesting:
    """How far into a source's zips the unpacking is, since limits apply to the whole source.

    packed: the size of the source.
    sizes: the unpacked size of every member met so far. All depths add to this one list.
    """

    packed: int
    sizes: list[int]
    depth: int = 0


_cache: WeakKeyDictionary[Source, tuple[tuple[UnpackedFile, ...], int]] = WeakKeyDictionary()


def unpack(source: Source, progress: Progress = unwatched) -> tuple[UnpackedFile, ...]:
    """The files in a source. They are cached while the source exists, if there is room."""
    if cached := _cache.get(source):
        return cached[0]
    files = tuple(_files(source.name, source.data, progress, _ZipNesting(len(source.data), [])))
    size = sum(grid.size() for file in files for grid in file.grids)
    if size + sum(taken for _files, taken in list(_cache.values())) <= _CACHE_BYTES:
        _cache[source] = files, size
    return files


def unpack_ahead(sources: Sequence[Source]) -> None:
    """Unpack ahead of `read`, for instance while another thread imports pandas."""
    if sum(len(source.data) for source in sources) <= _PREPARED_BYTES:
        for source in sources:
            unpack(source)


def _files(name: str, data: bytes, progress: Progress, nesting: _ZipNesting) -> list[UnpackedFile]:
    try:
        if data.startswith(b"PK\x03\x04") or data.startswith(b"PK\x05\x06"):
            with ZipFile(io.BytesIO(data)) as archive:
                members = members_by_path(archive)
                if members.keys() & _WORKBOOK_PARTS:
                    return [
                        UnpackedFile(name, tuple(workbook_grids(name, data, archive, progress)))
                    ]
                if "[content_types].xml" in members or nesting.depth == _DEEPEST_ZIP:
                    raise Refusal.of(TableProblem.UNKNOWN_FORMAT, Place(name))
                return _members(name, archive, progress, nesting)
        return [UnpackedFile(name, tuple(_grids(name, data, progress)))]
    except Refusal as refusal:
        problems = refusal.problems
    except (
        BadZipFile,
        zlib.error,
        EOFError,
        ParseError,
        ExpatError,
        NotImplementedError,
        KeyError,
        ValueError,
        OSError,
        RuntimeError,
    ):
        problems = (Problem.of(TableProblem.DAMAGED, Place(name)),)
    return [UnpackedFile(name, problems=problems)]


def _grids(name: str, data: bytes, progress: Progress) -> list[Grid]:
    place = Place(name)
    if len(data) < 1000 and not data.strip():
        raise Refusal.of(TableProblem.EMPTY, place)
    if data.startswith(_OLD_OFFICE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise Refusal.of(TableProblem.ENCRYPTED, place)
        return workbook_grids(name, data, None, progress)
    if data.startswith(_OTHER_FORMATS):
        raise Refusal.of(TableProblem.UNKNOWN_FORMAT, place)

    from engine.tables.files.text_files import delimited_grid, encoding_of, opened

    encoding = encoding_of(data, place)
    try:
        if opened(data, encoding).read(1000).lstrip().startswith("<"):
            from engine.tables.files.web_pages import markup_grids

            return markup_grids(name, data.decode(encoding).lstrip(), progress)
        return [delimited_grid(place, data, encoding, progress)]
    except UnicodeError as error:
        raise Refusal.of(TableProblem.UNDECODABLE, place, encoding=encoding) from error


def _members(
    name: str, archive: ZipFile, progress: Progress, nesting: _ZipNesting
) -> list[UnpackedFile]:
    place = Place(name)
    members = [member for member in archive.infolist() if may_hold_tables(member.filename)]
    if not members:
        raise Refusal.of(TableProblem.NO_FILES, place)
    if any(member.flag_bits & _ENCRYPTED_FLAG for member in members):
        raise Refusal.of(TableProblem.ENCRYPTED, place)
    nesting.sizes.extend(member.file_size for member in members)
    limits.check_files(len(nesting.sizes), place)
    limits.check_unpacked(sum(nesting.sizes), nesting.packed, limits.FILE_BYTES, place)
    files = []
    for number, member in enumerate(sorted(members, key=_name)):
        step = part(progress, number / len(members), (number + 1) / len(members))
        step(0)
        with archive.open(member) as file:
            data = file.read(member.file_size + 1)
        files += _files(
            f"{name}/{_name(member)}", data, step, replace(nesting, depth=nesting.depth + 1)
        )
    return files


def _name(member: ZipInfo) -> str:
    """A member's name. Chinese Windows writes it in its own code page, and does not say so."""
    if not member.flag_bits & _UNICODE_FLAG:
        for encoding in ("utf-8", "gb18030"):
            with suppress(UnicodeError):
                return member.filename.encode("cp437").decode(encoding)
    return member.filename
