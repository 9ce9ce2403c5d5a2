"""Web pages and Excel 2003 XML, which many systems export under the name .xls, become grids."""

import io
from collections.abc import Iterator
from typing import Any

from lxml import etree

from engine.problems import Place, Refusal
from engine.progress import Progress
from engine.tables import limits
from engine.tables.cells.grid import Grid, Merge
from engine.tables.files.grid_builder import build_grid
from engine.tables.problems import TableProblem

_SPREADSHEET = "{urn:schemas-microsoft-com:office:spreadsheet}"
_TITLES = ("caption", "h1", "h2", "h3", "h4", "p")


def markup_grids(name: str, text: str, progress: Progress) -> list[Grid]:
    file = io.BytesIO(text.encode())
    try:
        if "<Workbook" in text[:2000]:
            return list(_worksheets(name, file, progress))
        lowered = text.lower()
        if lowered.rfind("<tr") > lowered.rfind("</table"):
            raise Refusal.of(TableProblem.DAMAGED, Place(name))
        merges: list[Merge] = []
        rows = _page_rows(Place(name), file, merges)
        size = len(file.getbuffer())
        return [build_grid(Place(name), rows, progress, lambda _: file.tell() / size, merges)]
    except etree.LxmlError as error:
        raise Refusal.of(TableProblem.DAMAGED, Place(name)) from error


def _page_rows(place: Place, file: io.BytesIO, merges: list[Merge]) -> Iterator[list[str]]:
    """The rows of all tables and titles, in order, since a header is often a table of its own.

    Merged ranges are added to `merges` on the way.
    """
    covered_until: dict[int, int] = {}
    number = 0
    for _, node in etree.iterparse(file, tag=("tr", *_TITLES), html=True, encoding="utf-8"):
        if node.tag != "tr" and next(node.iterancestors("td", "th"), None) is not None:
            continue
        row: list[str] = []
        for cell in node.iterchildren("td", "th") if node.tag == "tr" else [node]:
            while covered_until.get(len(row), -1) >= number:
                row.append("")
            across, down = _count(cell.get("colspan"), 1), _count(cell.get("rowspan"), 1)
            limits.check_shape(1, len(row) + across, place)
            if across > 1 or down > 1:
                merges.append(((number, len(row)), (number + down - 1, len(row) + across - 1)))
                covered_until |= dict.fromkeys(
                    range(len(row), len(row) + across), number + down - 1
                )
            row += [_text(cell)] + [""] * (across - 1)
        node.clear()
        number += 1
        yield row


def _worksheets(name: str, file: io.BytesIO, progress: Progress) -> Iterator[Grid]:
    sheets = etree.iterparse(
        file, tag=f"{_SPREADSHEET}Worksheet", encoding="utf-8", resolve_entities=False
    )
    for _, sheet in sheets:
        place = Place(name, sheet.get(f"{_SPREADSHEET}Name", ""))
        merges: list[Merge] = []
        yield build_grid(place, _sheet_rows(place, sheet, merges), progress, lambda _: 0.5, merges)
        sheet.clear()


def _sheet_rows(place: Place, sheet: Any, merges: list[Merge]) -> Iterator[list[str | float]]:
    number = 0
    for node in sheet.iter(f"{_SPREADSHEET}Row"):
        while number + 1 < _count(node.get(f"{_SPREADSHEET}Index"), 0):
            number += 1
            yield []
        row: list[str | float] = []
        for cell in node.iterchildren(f"{_SPREADSHEET}Cell"):
            index, across, down = (
                _count(cell.get(_SPREADSHEET + part), 0)
                for part in ("Index", "MergeAcross", "MergeDown")
            )
            limits.check_shape(1, max(index, len(row)) + across, place)
            row += [""] * (index - 1 - len(row))
            if across or down:
                merges.append(((number, len(row)), (number + down, len(row) + across)))
            data = cell.find(f"{_SPREADSHEET}Data")
            row += ["" if data is None else _text(data)] + [""] * across
        number += 1
        yield row


def _count(text: str | None, least: int) -> int:
    return max(least, int(text[:9])) if text and text.isdecimal() else least


def _text(node: Any) -> str:
    return str("".join(node.itertext()) if len(node) else node.text or "")
