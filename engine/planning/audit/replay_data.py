"""The replay data in a plan's workbook: writing it as text, and reading the workbook back."""

import base64
import re
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from engine.formats.documents import REPLAY_DATA, NewerFormatError
from engine.formats.packing import convert, pack, unpack, with_plain_numbers
from engine.planning.audit.replay import ScheduleEntry
from engine.planning.forms.form_rows import form_rows, grids_of, meaning
from engine.planning.plan import Amendment, DrawRecord, Plan
from engine.planning.problems import PlanningProblem
from engine.problems import Place, Refusal
from engine.tables.sources import Source

# Each cell of replay data starts with the number of its format.
_CELL = re.compile(r"DRAW(\d{1,4}):(.*)", re.DOTALL)
_CELL_TEXT = 30_000


@dataclass(frozen=True)
class ReplayData:
    """What a workbook holds so that its draw can be replayed without the project."""

    code: str
    record: DrawRecord
    amendments: tuple[Amendment, ...]


def replay_lines(plan: Plan) -> list[str]:
    """The plan's ReplayData as lines of text, each of which fits in a cell."""
    data = with_plain_numbers(ReplayData(plan.code, plan.record, plan.amendments))
    text = base64.b64encode(pack(convert(data, REPLAY_DATA.schema))).decode()
    starts = range(0, len(text), _CELL_TEXT)
    return [f"DRAW{REPLAY_DATA.format}:{text[at : at + _CELL_TEXT]}" for at in starts]


def read_replay_data(source: Source) -> tuple[ReplayData, Mapping[str, ScheduleEntry]]:
    """The Draw record of a plan's workbook, and what its Schedule says now."""
    grids, where = grids_of(source), Place(source.name)
    rows = form_rows(grids, "visits", {"id", "selected_by", "inspectors", "month"})
    cells = [
        cell
        for grid in grids
        if len(grid.columns) == 2
        for number in range(grid.height)
        if (cell := _CELL.fullmatch(grid.row(number)[1]))
    ]
    if not cells or rows is None:
        raise Refusal.of(PlanningProblem.NO_RECORD, where)
    try:
        plain = unpack(base64.b64decode("".join(cell[2] for cell in cells)))
        replay_data = convert(REPLAY_DATA.read(plain, int(cells[0][1])), ReplayData)
    except NewerFormatError as error:
        raise Refusal.of(PlanningProblem.NEWER_RECORD, where) from error
    except (zlib.error, msgspec.DecodeError, ValueError) as error:
        raise Refusal.of(PlanningProblem.NO_RECORD, where) from error
    schedule: dict[str, ScheduleEntry] = {}
    for row in rows:
        id_, month = row.text("id"), row.text("month")
        team = tuple(filter(None, map(str.strip, row.text("inspectors").split(";"))))
        how = meaning("selected_by", row.text("selected_by")) or ""
        # A second row for one enterprise matches no draw.
        schedule[id_] = (how * (id_ not in schedule), int(month) if month.isdecimal() else 0, team)
    return replay_data, schedule
