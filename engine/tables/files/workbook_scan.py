"""Scans a workbook's XML before it is parsed, for its merged cells and its true size.

The parser takes memory for a sheet's whole rectangle and ends the process if it gets none, and
the size that a sheet declares is often wrong. Asking the parser for the merged cells would make
it read each sheet twice.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from pathlib import PurePosixPath
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

import numpy as np

from engine.problems import Place, Refusal
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import Merge, address
from engine.tables.problems import TableProblem

_CHUNK = 1 << 19
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]{1,7})(\d{1,12})""")
_FILLED_CELL = re.compile(rb"[<:]c\b[^<>]{0,200}?" + _REFERENCE.pattern + rb"[^<>]*(?<!/)>(?!</)")
_MERGE = re.compile(rb"""mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):([A-Z]{1,3})(\d{1,7})""")


@dataclass(frozen=True)
class _SheetExtent:
    """How far a sheet's cells reach, counting those that have a format but no value."""

    rows: int = 0
    columns: int = 0


class _OpenDocumentScan:
    """Tracks the position in an OpenDocument, where one row or cell may be repeated many times."""

    def __init__(self, file: str) -> None:
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._start
        self.merges: dict[str, list[Merge]] = {}
        self._place = Place(file)
        self._row = self._next_row = self._column = self._widest = 0

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        if tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(attributes)
        elif tag == "table:table-row":
            self._row, self._column = self._next_row, 0
            self._next_row += int(attributes.get("table:number-rows-repeated", 1))
        elif tag == "table:table":
            self._place = Place(self._place.file, attributes.get("table:name", ""))
            self._next_row = self._widest = 0

    def _cell(self, attributes: dict[str, str]) -> None:
        first = self._column
        self._column += int(attributes.get("table:number-columns-repeated", 1))
        if "office:value-type" not in attributes:
            return
        self._widest = max(self._widest, self._column)
        # The parser holds an OpenDocument sheet in memory twice, so the limit is half.
        _check_extent(
            self._next_row, self._column, self._widest, self._place, limits.SHEET_CELLS // 2
        )
        down = int(attributes.get("table:number-rows-spanned", 1)) - 1
        across = int(attributes.get("table:number-columns-spanned", 1)) - 1
        if down > 0 or across > 0:
            merge = (self._row, first), (self._row + down, first + across)
            self.merges.setdefault(self._place.sheet, []).append(merge)


def merged_cells(name: str, archive: ZipFile, progress: Progress) -> dict[str, list[Merge]]:
    """The merged ranges of each sheet. A sheet that would not fit in memory is refused."""
    sizes = {member.filename: member.file_size for member in archive.infolist()}
    packed = sum(member.compress_size for member in archive.infolist())
    limits.check_unpacked(sum(sizes.values()), packed, limits.WORKBOOK_BYTES, Place(name))
    limits.check_unpacked(max(sizes.values()), packed, limits.FILE_BYTES, Place(name))
    if "content.xml" in sizes:
        document = _OpenDocumentScan(name)
        with archive.open("content.xml") as file:
            while chunk := file.read(_CHUNK // 8):
                progress(file.tell() / sizes["content.xml"])
                document.parser.Parse(chunk)
        return document.merges
    merges, done, total = {}, 0, sum(sizes.values())
    for title, member in _sheet_members(archive).items():
        extent, ranges = _SheetExtent(), []
        for chunk in _chunks(archive, member):
            done += len(chunk)
            progress(min(1, done / total))
            extent = _extended(extent, chunk)
            ranges += _merges_in(chunk)
        if extent.rows * extent.columns > limits.SHEET_CELLS:
            _check_filled_extent(archive, member, Place(name, title), progress)
        merges[title] = ranges
    return merges


def members_by_path(archive: ZipFile) -> dict[str, str]:
    """Each member's name as written, by its path in lower case and with forward slashes."""
    return {name.replace("\\", "/").lower(): name for name in archive.namelist()}


def _sheet_members(archive: ZipFile) -> dict[str, str]:
    """The member of the zip that holds each sheet, by the sheet's name."""
    members = members_by_path(archive)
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
    """A member's bytes in pieces, which overlap so that every tag is whole in one of them."""
    tail = b""
    with archive.open(member) as file:
        while chunk := file.read(_CHUNK):
            yield tail + chunk
            tail = chunk[-300:]


def _extended(extent: _SheetExtent, chunk: bytes) -> _SheetExtent:
    """The extent, grown to include the cell references (r="B7") in this piece of XML."""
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
    if not len(cells := starts[columns > 0]):
        return extent
    # Rows ascend, so the last cells have the highest.
    last = _REFERENCE.findall(chunk, max(0, int(cells[-2:][0]) - 4))
    return _SheetExtent(
        max([extent.rows, *(int(row) for _column, row in last)]),
        max(extent.columns, int(columns.max())),
    )


def _merges_in(chunk: bytes) -> list[Merge]:
    return [
        ((int(top) - 1, _column_number(first) - 1), (int(bottom) - 1, _column_number(last) - 1))
        for first, top, last, bottom in (_MERGE.findall(chunk) if b"mergeCell" in chunk else ())
    ]


def _check_filled_extent(archive: ZipFile, member: str, place: Place, progress: Progress) -> None:
    """Refuse the sheet if its cells with values, and not only formats, reach too far."""
    widest = 0
    for chunk in _chunks(archive, member):
        progress(1)
        for letters, row in _FILLED_CELL.findall(chunk):
            widest = max(widest, _column_number(letters))
            _check_extent(int(row), _column_number(letters), widest, place, limits.SHEET_CELLS)


def _check_extent(row: int, column: int, widest: int, place: Place, limit: int) -> None:
    if row * widest > limit:
        far = Place(place.file, place.sheet, address(row - 1, column - 1))
        raise Refusal.of(TableProblem.FAR_CELL, far, limit=limit)


def _column_number(letters: bytes) -> int:
    return reduce(lambda number, letter: number * 26 + letter - 64, letters, 0)
