"""Delimited text becomes a grid."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import chardet

from engine.problems import Place, Refusal
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import Grid
from engine.tables.files.grid_builder import build_grid
from engine.tables.problems import TableProblem

_ENCODINGS = [
    "utf-8",
    "utf-8-sig",
    "utf-16",
    "utf-16-le",
    "utf-16-be",
    "gb18030",
    "big5hkscs",
    "cp949",
    "cp1252",
]
_SEPARATORS = "\t,;|，"
_SAMPLE = 200_000
_BLOCK = 1 << 22


def encoding_of(data: bytes, place: Place) -> str:
    """Detect the encoding from the first lines that are not ASCII, which may come late."""
    blocks = range(0, len(data), _SAMPLE)
    start = next((at for at in blocks if not data[at : at + _SAMPLE].isascii()), 0)
    lines = data[start : start + 2 * _SAMPLE]
    if start:
        lines = b"\n".join(line for line in lines.splitlines() if not line.isascii())
    encoding = chardet.detect(lines, include_encodings=_ENCODINGS)["encoding"]
    if encoding is None:
        raise Refusal.of(TableProblem.UNKNOWN_FORMAT, place)
    return encoding


def opened(data: bytes, encoding: str) -> io.TextIOWrapper:
    return io.TextIOWrapper(io.BytesIO(data), encoding, newline="")


def delimited_grid(place: Place, data: bytes, encoding: str, progress: Progress) -> Grid:
    lines = 0
    for start in range(0, len(data), _BLOCK):
        progress(0)
        ends = data.count(b"\n", start, start + _BLOCK) or data.count(b"\r", start, start + _BLOCK)
        if not ends and start + _BLOCK < len(data):
            raise Refusal.of(TableProblem.TOO_MANY_COLUMNS, place, limit=limits.COLUMNS)
        lines += ends
    limits.check_shape(lines, 1, place)
    separator = _separator(opened(data, encoding).read(_SAMPLE))
    file = io.BytesIO(data)
    rows = _rows(text := io.TextIOWrapper(file, encoding, newline=""), separator, place)
    grid = build_grid(place, rows, progress, lambda _rows: file.tell() / len(data))
    text.close()
    return replace(grid, separator=separator)


def _separator(sample: str) -> str:
    """The separator that gives every line as many fields, or else the most fields overall."""
    if declared := re.match(r'"?sep=(.)', sample):
        return declared[1]

    def regularity(separator: str) -> tuple[bool, int]:
        pieces = (line[:100_000] for line in islice(io.StringIO(sample, newline=""), 200))
        widths = Counter(map(len, csv.reader(pieces, delimiter=separator, skipinitialspace=True)))
        del widths[0]
        fields = max((width * lines for width, lines in widths.items() if width > 1), default=0)
        return bool(fields) and len(widths) == 1, fields

    best = max(_SEPARATORS, key=regularity)
    return " " if not regularity(best)[1] and sample.partition("\n")[0].count(" ") > 2 else best


def _rows(text: io.TextIOWrapper, separator: str, place: Place) -> Iterator[list[str]]:
    reader = csv.reader(text, delimiter=separator, skipinitialspace=True)
    line = width = 0
    try:
        for row in reader:
            line += 1
            if reader.line_num == line:
                width = len(row)
            elif any(_swallows_rows(cell, separator, width) for cell in row):
                raise Refusal.of(TableProblem.OPEN_QUOTE, place, line=line)
            else:
                line = reader.line_num
            yield row
    except csv.Error as error:
        raise Refusal.of(TableProblem.OPEN_QUOTE, place, line=line + 1) from error


def _swallows_rows(cell: str, separator: str, width: int) -> bool:
    """Whether a quoted field seems to hold whole lines, as when a quote is never closed."""
    return width > 2 and "\n" in cell and cell.count(separator) >= max(width - 1, 4)
