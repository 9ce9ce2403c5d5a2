"""Small files made in memory, and Panels as text, for tests of reading."""

import io
import zipfile
import zlib
from pathlib import Path
from textwrap import dedent

import openpyxl
import pytest

from engine.jobs.read import read
from engine.problems import Refusal
from engine.tables.problems import TableProblem
from engine.tables.sources import Source
from supervisor_app.reports.csv_table import csv_text
from supervisor_app.wording.problems import describe_all

LAYOUTS = Path(__file__).parent / "layouts"


def text_file(text, name="table.csv", encoding="utf-8"):
    return Source(name, dedent(text).lstrip("\n").encode(encoding))


def workbook(sheets, name="book.xlsx", merged=()):
    """`sheets` is a list of rows, or such lists by sheet name."""
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in (sheets if isinstance(sheets, dict) else {"Sheet1": sheets}).items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(file := io.BytesIO())
    return Source(name, file.getvalue())


def zipped(sources, name="download.zip"):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for source in sources:
            archive.writestr(source.name, source.data)
    return Source(name, file.getvalue())


def with_cell(book, cell):
    """The workbook with one more cell, and a declared size that does not show it."""
    with zipfile.ZipFile(io.BytesIO(book.data)) as archive:
        parts = [
            Source(name, archive.read(name).replace(b"</sheetData>", cell + b"</sheetData>"))
            for name in archive.namelist()
        ]
    return zipped(parts, "far.xlsx")


def outsized():
    """Small files that stand for far more than fits in memory, with why each is refused."""
    packer = zlib.compressobj(wbits=-15)
    block = packer.compress(bytes(10_000_000)) + packer.flush(zlib.Z_FULL_FLUSH)
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.csv", block * 400 + packer.flush())
        member = archive.getinfo("a.csv")
        member.compress_type, member.file_size = zipfile.ZIP_DEFLATED, 4_000_000_000
    bomb, book = Source("4 GB.zip", file.getvalue()), workbook([["id", "year"]])
    far = with_cell(book, b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    wide = with_cell(book, b'<row r="2">' + b"<c><v>1</v></c>" * 1_000_000 + b"</row>")
    page = '<table><tr><td colspan="1000000">id</td></tr></table>'
    return {
        bomb: TableProblem.UNPACKS_TOO_LARGE,
        zipped([bomb], "nested.zip"): TableProblem.UNPACKS_TOO_LARGE,
        far: TableProblem.FAR_CELL,
        Source("wide.xlsx", wide.data): TableProblem.TOO_MANY_COLUMNS,
        text_file("id,year" + ",x" * 1_000_000, "wide.csv"): TableProblem.TOO_MANY_COLUMNS,
        text_file("id,year\n" + "A,2019" + ",1" * 1_000_000, "long row.csv"): (
            TableProblem.TOO_MANY_COLUMNS
        ),
        text_file(page, "wide.xls"): TableProblem.TOO_MANY_COLUMNS,
    }


def panel_of(*files, **arguments):
    """Read Sources, or texts as CSV files, and check that every problem can be put into words."""
    sources = [
        text_file(each, f"table{'abcdefgh'[place]}.csv") if isinstance(each, str) else each
        for place, each in enumerate(files)
    ]
    panel = read(sources, **arguments)
    describe_all(panel.problems)
    return panel


def lines(panel, columns):
    """The rows as CSV lines, in these columns."""
    return csv_text(panel.table[columns.split(",")]).splitlines()[1:]


def kinds(panel):
    return [problem.kind.removeprefix("tables.") for problem in panel.problems]


def refusal(*files, **arguments):
    """The first problem with which the files are refused."""
    with pytest.raises(Refusal) as caught:
        panel_of(*files, **arguments)
    describe_all(caught.value.problems)
    return caught.value.problems[0]
