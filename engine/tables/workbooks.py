"""Excel and OpenDocument workbooks become grids."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import reduce
from pathlib import PurePosixPath
from xml.etree import ElementTree
from zipfile import ZipFile

import numpy as np
from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from engine.problems import Place, Refusal
from engine.progress import Progress, part
from engine.tables import limits
from engine.tables.grid import Grid, Merge, address, build_grid
from engine.tables.problems import TableProblem

_CHUNK = 1 << 19
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,12})""")
_FILLED_CELL = re.compile(rb"[<:]c\b[^<>]{0,200}?" + _REFERENCE.pattern + rb"[^<>]*(?<!/)>(?!</)")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})""")


@dataclass
class _Survey:
    """What is learnt of a sheet before it is parsed. Its extent includes cells only formatted."""

    rows: int = 0
    columns: int = 0
    merges: list[Merge] = field(default_factory=list)


def workbook_grids(
    name: str, data: bytes, archive: ZipFile | None, progress: Progress
) -> list[Grid]:
    """`archive` is the same data opened as a zip, unless it is in the old binary format."""
    merges = _surveyed(name, archive, part(progress, 0, 0.2)) if archive else {}
    grids = []
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        sheets = [s.name for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        for number, title in enumerate(sheets):
            step = part(part(progress, 0.2, 1), number / len(sheets), (number + 1) / len(sheets))
            grids.append(_grid(book, Place(name, title), merges.get(title, []), not archive, step))
            limits.check_cells(sum(grid.height * len(grid.columns) for grid in grids), Place(name))
    except PasswordError as error:
        raise Refusal.of(TableProblem.ENCRYPTED, Place(name)) from error
    except BaseException as error:
        # A panic in the parser is no Exception, and its class cannot be imported.
        if isinstance(error, CalamineError | OSError) or type(error).__name__ == "PanicException":
            raise Refusal.of(TableProblem.DAMAGED, Place(name)) from error
        raise
    return grids


def _grid(
    book: CalamineWorkbook, place: Place, merges: list[Merge], binary: bool, progress: Progress
) -> Grid:
    sheet = book.get_sheet_by_name(place.sheet, load_merged_cells=binary)
    if not sheet.start or not sheet.end:
        return Grid(place, (), 0)
    height = sheet.end[0] + 1
    return build_grid(
        place,
        sheet.iter_rows(preserve_errors=True),
        progress,
        lambda rows: 0.6 + 0.4 * rows / height,
        sheet.merged_cell_ranges if binary else merges,
        left=sheet.start[1],
    )


def _surveyed(name: str, archive: ZipFile, progress: Progress) -> dict[str, list[Merge]]:
    """Each sheet's merged cells, having refused any sheet that would not fit in memory.

    The size that a sheet declares is often wrong, and the parser would read it all a second time
    for its merged cells.
    """
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    packed = sum(member.compress_size for member in archive.infolist())
    limits.check_unpacked(sum(sizes.values()), packed, limits.WORKBOOK_BYTES, Place(name))
    limits.check_unpacked(max(sizes.values()), packed, limits.FILE_BYTES, Place(name))
    merges, done, total = {}, 0, sum(sizes.values())
    for title, member in _sheet_members(archive).items():
        survey = _Survey()
        for chunk in _chunks(archive, member):
            done += len(chunk)
            progress(min(1, done / total))
            _extend(survey, chunk)
        if survey.rows * survey.columns > limits.SHEET_CELLS:
            _check_filled_extent(archive, member, Place(name, title), progress)
        merges[title] = survey.merges
    return merges


def _sheet_members(archive: ZipFile) -> dict[str, str]:
    members = {name.replace("\\", "/").lower(): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:
        return {}
    by_file_name = {PurePosixPath(path).name: name for path, name in members.items()}
    links = ElementTree.fromstring(archive.read(members["xl/_rels/workbook.xml.rels"]))
    targets = {link.get("Id"): PurePosixPath(link.get("Target", "").lower()).name for link in links}
    book = ElementTree.fromstring(archive.read(members["xl/workbook.xml"]))
    return {
        sheet.get("name", ""): by_file_name[targets[link]]
        for sheet in book.iterfind(".//{*}sheet")
        for attribute, link in sheet.items()
        if attribute.endswith("}id") and targets.get(link) in by_file_name
    }


def _chunks(archive: ZipFile, member: str) -> Iterator[bytes]:
    """Pieces that overlap by more than a tag."""
    tail = b""
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK):
            yield tail + chunk
            tail = chunk[-300:]


def _extend(survey: _Survey, chunk: bytes) -> None:
    codes = np.frombuffer(chunk, np.uint8)
    equals = np.flatnonzero(codes[1:-5] == ord("=")) + 1
    starts = equals[codes[equals - 1] == ord("r")] + 2
    columns, lettered = np.zeros(len(starts), np.int32), np.ones(len(starts), bool)
    for offset in range(4):
        letter = codes[np.minimum(starts + offset, len(codes) - 1)]
        lettered &= (letter >= ord("A")) & (letter <= ord("Z"))
        if not lettered.any():
            break
        columns = np.where(lettered, columns * 26 + letter - 64, columns)
    if len(cells := starts[columns > 0]):
        survey.columns = max(survey.columns, int(columns.max()))
        # Rows ascend, so the last cells have the highest.
        last = _REFERENCE.findall(chunk, max(0, int(cells[-2:][0]) - 4))
        survey.rows = max([survey.rows, *(int(row) for _column, row in last)])
    if b"mergeCell" in chunk:
        survey.merges += [
            ((int(top) - 1, _number(first) - 1), (int(bottom) - 1, _number(last) - 1))
            for first, top, last, bottom in _MERGE.findall(chunk)
        ]


def _check_filled_extent(archive: ZipFile, member: str, place: Place, progress: Progress) -> None:
    rows = columns = 0
    for chunk in _chunks(archive, member):
        progress(1)
        for letters, row in _FILLED_CELL.findall(chunk):
            rows, columns = max(rows, int(row)), max(columns, _number(letters))
            if rows * columns > limits.SHEET_CELLS:
                far = Place(place.file, place.sheet, address(int(row) - 1, _number(letters) - 1))
                raise Refusal.of(TableProblem.FAR_CELL, far, limit=limits.SHEET_CELLS)


def _number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)
