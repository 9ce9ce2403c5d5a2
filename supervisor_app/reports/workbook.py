"""Sheets written as an Excel workbook. The only module that knows the writer."""

import io
import math
import re
import struct
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
from rustpy_xlsxwriter import Format, write_worksheets

from engine.problems import Place, Refusal
from engine.progress import Progress, unwatched
from engine.saving import SavingProblem, save_bytes
from supervisor_app.language import _
from supervisor_app.palette import LIGHT
from supervisor_app.reports.columns import TEXT, Column
from supervisor_app.reports.sheets import Sheet

ROWS_PER_SHEET = 1_000_000
_MOST_COLUMNS = 16_384
_LONGEST_TEXT = 32_767
# Excel's rules for the name of a sheet, which a translation may break.
_LONGEST_NAME = 31
_NOT_IN_A_NAME = re.compile(r"[\[\]:*?/\\]")
_A4 = 9
_LINE_POINTS = 15
_ROW_PIXELS = 20
_BATCH = 1000
_BANNER_WIDTH = 130
_RAGGED = 1.12
_TALLEST_ROW = 409
_MOST_FITTED = 25_000


def write_workbook(sheets: Sequence[Sheet], path: Path, progress: Progress = unwatched) -> None:
    """Text is always written as text, never as a formula or a link."""
    widest = max(len(sheet.columns) for sheet in sheets)
    if widest > _MOST_COLUMNS:
        raise Refusal.of(SavingProblem.TOO_WIDE, Place(str(path)), columns=widest)
    parts = [piece for sheet in sheets for piece in _split(sheet)]
    options: dict[str, Any] = defaultdict(dict)
    for sheet in parts:
        for option, value in _layout(sheet).items():
            options[option][sheet.name] = value
    file = io.BytesIO()
    write_worksheets([(sheet.name, _records(sheet, progress)) for sheet in parts], file, **options)
    save_bytes(path, file.getvalue())


def _split(sheet: Sheet) -> Iterator[Sheet]:
    """A table too long for one worksheet continues on the next."""
    name = _NOT_IN_A_NAME.sub(" ", sheet.name)[:_LONGEST_NAME]
    for number, start in enumerate(range(0, _length(sheet) or 1, ROWS_PER_SHEET), 1):
        rows = slice(start, start + ROWS_PER_SHEET)
        yield replace(
            sheet,
            name=name if number == 1 else f"{name[:26]} ({number})",
            columns=[replace(column, values=column.cells[rows]) for column in sheet.columns],
        )


def _length(sheet: Sheet) -> int:
    return len(sheet.columns[0].cells)


def _headers(sheet: Sheet) -> list[str]:
    """The writer keys columns by header, so a repeated one gains a trailing space."""
    headers: dict[str, None] = {}
    for column in sheet.columns:
        header = column.header
        while header in headers:
            header += " "
        headers[header] = None
    return list(headers)


def _records(sheet: Sheet, progress: Progress) -> Iterator[dict[str, object]]:
    """A generator, so that the window's thread gets its turn while the writer runs."""
    headers, length = _headers(sheet), _length(sheet)
    if not length:
        yield dict.fromkeys(headers)
    for start in range(0, length, _BATCH):
        progress(start / length)
        batch = [_cells(column, start) for column in sheet.columns]
        for row in zip(*batch, strict=True):
            yield dict(zip(headers, row, strict=True))


def _cells(column: Column, start: int) -> list[object]:
    values = column.cells[start : start + _BATCH]
    if isinstance(values, np.ndarray) and values.dtype.kind in "fi":
        return list(values.tolist())
    return [
        value[:_LONGEST_TEXT] or None
        if isinstance(value, str)
        else (value.item() if isinstance(value, np.generic) else value)
        for value in values
    ]


def _lines(text: str, width: float) -> int:
    """How many lines wrapped text takes. A Chinese character, three bytes, is twice as wide."""
    spans = ((len(line) + len(line.encode(errors="replace"))) / 2 for line in text.split("\n"))
    return sum(1 if span <= width else math.ceil(_RAGGED * span / width) for span in spans)


def _heights(sheet: Sheet) -> dict[int, float]:
    """The heights of the table's rows. Only Excel fits them to wrapped text by itself."""
    if _length(sheet) > _MOST_FITTED:
        return {}
    lines = np.ones(_length(sheet), dtype=int)
    for column in sheet.columns:
        if column.wrap:
            room = (column.width - 2) / (_RAGGED if column.bold else 1)
            values: list[Any] = list(column.cells)
            taken = {text: _lines(text, room) for text in set(values) if isinstance(text, str)}
            lines = np.maximum(lines, [taken.get(value, 1) for value in values])
    points = np.minimum(_LINE_POINTS * lines + 3, _TALLEST_ROW)
    return dict(enumerate(points.tolist())) | dict(sheet.heights)


def _cell_format(column: Column) -> Format:
    style = Format().set_num_format(column.number_format).set_align("top")
    style = style.set_border_bottom("thin").set_border_bottom_color(LIGHT.line)
    if column.number_format == TEXT or column.wrap:
        style = style.set_align("left").set_indent(1)
    if column.centred:
        style = style.set_align("center").set_indent(0)
    if column.entry:
        style = style.set_background_color(LIGHT.page)
        style = style.set_border("thin").set_border_color(LIGHT.line)
    if column.bold:
        style = style.set_bold()
    return style.set_text_wrap() if column.wrap else style


def _tone(start: str, ink: str, tint: str) -> dict[str, object]:
    style = Format().set_font_color(ink).set_background_color(tint)
    return {"type": "text", "criteria": "begins_with", "value": start, "format": style}


def _layout(sheet: Sheet) -> dict[str, Any]:
    headers = _headers(sheet)
    widths = [column.width for column in sheet.columns]
    # The title and notes span only what fits on a screen.
    last = max(0, int(np.searchsorted(np.cumsum(widths), _BANNER_WIDTH, side="right")) - 1)
    title = Format().set_bold().set_font_size(15).set_font_color(LIGHT.text)
    note = Format().set_font_color(LIGHT.muted).set_text_wrap().set_align("top")
    banner = [(sheet.title, title, 26)] if sheet.title else []
    banner += [
        (text, note, _LINE_POINTS * _lines(text, sum(widths[: last + 1])) + 2)
        for text in sheet.notes
    ]
    top = len(banner)
    header = Format().set_bold().set_font_color(LIGHT.on_accent).set_text_wrap()
    header = header.set_background_color(LIGHT.accent).set_align("vcenter").set_align("center")
    header_lines = max(_lines(column.header, max(1, column.width - 3)) for column in sheet.columns)
    starts = _picture_rows(sheet, top + _length(sheet) + 2)
    # These rows must not show their columns' lines and tints.
    bare = [*range(top), *range(starts[0] - 1, starts[-1] if sheet.pictures else 0)]
    return {
        # Unless the writer holds the whole sheet, it loses the heights of the title and notes.
        "dedupe_strings": _length(sheet) <= _MOST_FITTED,
        "header_row": top,
        "header_format": header,
        "merge_ranges": [
            (row, 0, row, max(1, last), text, style)
            for row, (text, style, _height) in enumerate(banner)
        ],
        "row_heights": {row: height for row, (*_rest, height) in enumerate(banner)}
        | {top: _LINE_POINTS * header_lines + 8}
        | {top + 1 + row: height for row, height in _heights(sheet).items()},
        "row_formats": {row: Format().set_align("top") for row in bare},
        "column_widths": widths,
        "column_formats": [_cell_format(column) for column in sheet.columns],
        "freeze_panes": {"row": top + 1, "col": sheet.frozen_columns},
        "autofilter": sheet.filterable,
        "sheet_view": {"gridlines": False},
        "ignore_errors": [
            name for name, c in zip(headers, sheet.columns, strict=True) if c.number_format == TEXT
        ],
        "data_validations": {
            name: {"type": "list", "values": list(column.choices)}
            for name, column in zip(headers, sheet.columns, strict=True)
            if column.choices
        },
        "conditional_formats": {
            name: [_tone(start, *LIGHT.of_tone(tone)) for start, tone in column.tones.items()]
            for name, column in zip(headers, sheet.columns, strict=True)
            if column.tones
        },
        "images": [
            {"data": png, "row": row} for png, row in zip(sheet.pictures, starts, strict=False)
        ],
        "page_setup": {
            "paper_size": _A4,
            "landscape": sheet.landscape,
            "fit_to_pages": (1, 0),
            "repeat_rows": top,
            "margins": {"left": 0.5, "right": 0.5},
            "header": f"&R{sheet.marking}" if sheet.marking else "",
            "footer": "&L&A&R" + _("Page {page} of {pages}").format(page="&P", pages="&N"),
        },
    }


def _picture_rows(sheet: Sheet, first: int) -> list[int]:
    """Where each picture starts, and where the last ends. A PNG states its doubled resolution."""
    heights = (struct.unpack_from(">I", png, 20)[0] / 2 for png in sheet.pictures)
    return list(accumulate((math.ceil(each / _ROW_PIXELS) + 1 for each in heights), initial=first))
