"""The problems found in the user's files, as a sheet to send to whoever can mend them."""

from collections.abc import Sequence

from engine.problems import Problem
from engine.tables.problems import Severity, severity
from supervisor_app.language import _, pgettext
from supervisor_app.palette import Tone
from supervisor_app.reports.columns import (
    TEXT,
    Column,
    each_of,
    sheet_columns,
)
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.problems import message
from supervisor_app.wording.reading import severity_label

_TONES = {Severity.REFUSED: Tone.BAD, Severity.WARNING: Tone.CAUTION, Severity.NOTE: Tone.MUTED}


def problem_columns(problems: Sequence[Problem]) -> list[Column]:
    outcomes = each_of(problems, lambda each: severity_label(severity(each)))
    tones = {severity_label(each): tone for each, tone in _TONES.items()}
    return [
        Column(pgettext("of reading a file", "Outcome"), outcomes, 12, TEXT, tones=tones),
        Column(_("File"), [each.place.file for each in problems], 30, wrap=True),
        Column(
            pgettext("of a workbook", "Sheet"),
            [each.place.sheet for each in problems],
            16,
            wrap=True,
        ),
        Column(_("Cell"), [each.place.cell for each in problems], 10, TEXT),
        Column(_("What was found, and what was done"), each_of(problems, message), 80, wrap=True),
    ]


def problems_sheet(problems: Sequence[Problem]) -> Sheet:
    columns = sheet_columns(problem_columns(problems), len(problems))
    note = _("In the order shown on the Data page. The files themselves were not changed.")
    return Sheet(
        pgettext("in the files", "Problems"), columns, _("Problems found in the files"), [note]
    )
