"""The problems found in the user's files, as a sheet to send to whoever can mend them."""

from collections.abc import Sequence

from engine.problems import Problem
from engine.tables.problems import severity
from supervisor_app.language import _
from supervisor_app.reports.sheets import TEXT, Column, Sheet
from supervisor_app.wording.problems import message
from supervisor_app.wording.reading import severity_label


def problems_sheet(problems: Sequence[Problem]) -> Sheet:
    columns = [
        Column(_("Outcome"), [severity_label(severity(each)) for each in problems], 12, TEXT),
        Column(_("File"), [each.place.file for each in problems], 30, wrap=True),
        Column(_("Sheet"), [each.place.sheet for each in problems], 16, wrap=True),
        Column(_("Cell"), [each.place.cell for each in problems], 10, TEXT),
        Column(_("What was found, and what was done"), list(map(message, problems)), 80, wrap=True),
    ]
    note = _("In the order shown on the Data page. The files themselves were not changed.")
    return Sheet(_("Problems"), columns, _("Problems found in the files"), [note])
