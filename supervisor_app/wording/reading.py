"""The account of a reading, in words: tables, their columns and their problems."""

from collections.abc import Sequence

from engine.tables.cells.vocabulary import ColumnContent
from engine.tables.options import LEFT_OUT
from engine.tables.problems import Severity
from engine.tables.report import ColumnReport, Reading, TableReport, TableRole, YearFrom
from engine.tables.sheets.column_names import UNIT
from supervisor_app.language import N_, _, ngettext
from supervisor_app.wording.columns import column_label

_ROLES = {
    TableRole.YEARLY: N_("Yearly table"),
    TableRole.STATEMENTS: N_("Yearly figures"),
    TableRole.EVENTS: N_("List of events"),
    TableRole.SITES: N_("List of sites"),
    TableRole.SHARED: N_("Table by region, industry or year"),
    TableRole.UNUSED: N_("Not used"),
}
_YEAR_FROM = {
    YearFrom.COLUMN: N_("{years}, from a column"),
    YearFrom.HEADERS: N_("{years}, from the headers"),
    YearFrom.USER: N_("{years}, as you set it"),
    YearFrom.TITLE: N_("{years}, from the title"),
    YearFrom.SHEET: N_("{years}, from the sheet's name"),
    YearFrom.FILE: N_("{years}, from the file's name"),
}
_CONTENTS = {
    ColumnContent.YES_NO: N_("yes or no"),
    ColumnContent.NUMBER: N_("numbers"),
    ColumnContent.MONEY: N_("numbers"),
    ColumnContent.SCORE: N_("numbers"),
    ColumnContent.GRADE: N_("letter grades"),
    ColumnContent.TEXT: N_("text"),
    ColumnContent.ID: N_("text"),
    ColumnContent.PERIOD: N_("years or dates"),
}
_SEVERITIES = {
    Severity.REFUSED: N_("Not read"),
    Severity.WARNING: N_("To check"),
    Severity.NOTE: N_("Tidied"),
}


def severity_label(severity: Severity) -> str:
    return _(_SEVERITIES[severity])


def role_label(role: TableRole) -> str:
    return _(_ROLES[role])


def year_span(years: Sequence[int]) -> str:
    return str(years[0]) if len(years) == 1 else f"{years[0]}–{years[-1]}"


def row_count(count: int) -> str:
    return ngettext("{count:,} row", "{count:,} rows", count).format(count=count)


def table_summary(table: TableReport, several_files: bool) -> str:
    if table.role == TableRole.UNUSED:
        return ""
    parts = [role_label(table.role), row_count(table.rows), _enterprises(table.enterprises)]
    if several_files and table.role != TableRole.SHARED:
        parts.append(_("{count:,} also in another file").format(count=table.matched))
    if table.years:
        parts.append(_(_YEAR_FROM[table.year_from]).format(years=year_span(table.years)))
    return " · ".join(parts)


def reading_summary(reading: Reading, years: Sequence[int], register: int) -> str:
    parts = [
        _enterprises(reading.enterprises),
        year_span(years),
        _("{count:,} supervised now").format(count=register),
    ]
    if in_several_files(reading):
        parts.append(_("{count:,} matched across files").format(count=reading.matched))
    return " · ".join(parts)


def in_several_files(reading: Reading) -> bool:
    return len({table.place.file for table in reading.tables if table.role != TableRole.UNUSED}) > 1


def read_as(name: str) -> str:
    special = {LEFT_OUT: _("Leave out"), UNIT: _("Unit of the row")}
    return special.get(name) or column_label(name)


def column_holds(column: ColumnReport) -> str:
    content = _(_CONTENTS[column.content]) if column.content else ""
    return " · ".join(filter(None, (content, str(column.year or ""))))


def _enterprises(count: int) -> str:
    return ngettext("{count:,} enterprise", "{count:,} enterprises", count).format(count=count)
