"""Rows and pictures have their size in any spreadsheet, not only in Excel."""

import openpyxl

from supervisor_app.charts.style import picture
from supervisor_app.reports.columns import TEXT, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook


def written(tmp_path, sheet):
    write_workbook([sheet], tmp_path / "book.xlsx")
    return openpyxl.load_workbook(tmp_path / "book.xlsx").active


def test_wrapped_rows_and_notes_are_as_tall_as_their_text(tmp_path):
    texts = ["short", "word " * 20, "字" * 50, None]
    columns = [Column("Text", texts, 22, TEXT, wrap=True), Column("Other", [1, 2, 3, 4])]
    sheet = written(tmp_path, Sheet("A", columns, "Title", ["note " * 20]))
    note, _header, short, words, chinese, empty = (
        sheet.row_dimensions[row].height for row in range(2, 8)
    )
    assert short == empty < note < words == chinese


def test_a_picture_has_the_size_that_it_was_drawn_at(tmp_path):
    png = picture(lambda figure, palette: figure.subplots(), (400, 200))
    sheet = written(tmp_path, Sheet("A", [Column("Text", ["x"])], pictures=[png]))
    anchor = sheet._images[0].anchor
    assert anchor.to.row - anchor._from.row == 200 / 20
