"""The replay data in a plan's workbook: writing it as text, and reading the workbook back."""

import base64
import binascii
import zlib
from collections.abc import Mapping
from dataclasses import dataclass

import msgspec

from engine.planning.audit.replay import ScheduleEntry
from engine.planning.forms.form_rows import form_rows, grids_of, meaning
from engine.planning.packing import pack, unpack
from engine.planning.plan import Amendment, DrawRecord, Plan
from engine.planning.problems import PlanningProblem
from engine.problems import Place, Refusal
from engine.tables.sources import Source

_MARK = "DRAW1:"
_CELL_TEXT = 30_000


@dataclass(frozen=True)
class ReplayData:
    code: str
    record: DrawRecord
    amendments: tuple[Amendment, ...]


def replay_lines(plan: Plan) -> list[str]:
    """Each fits in a cell."""
    text = base64.b64encode(pack(ReplayData(plan.code, plan.record, plan.amendments))).decode()
    return [_MARK + text[at : at + _CELL_TEXT] for at in range(0, len(text), _CELL_TEXT)]


def read_replay_data(source: Source) -> tuple[ReplayData, Mapping[str, ScheduleEntry]]:
    """The Draw record of a plan's workbook, and what its Schedule says now."""
    grids = grids_of(source)
    rows = form_rows(grids, "visits", {"id", "selected_by", "inspectors", "month"})
    lines = [
        cell.removeprefix(_MARK)
        for grid in grids
        if len(grid.columns) == 2
        for cell in (grid.row(number)[1] for number in range(grid.height))
        if cell.startswith(_MARK)
    ]
    try:
        receipt = unpack(base64.b64decode("".join(lines)), ReplayData)
    except (binascii.Error, zlib.error, msgspec.DecodeError, ValueError):
        receipt = None
    if receipt is None or rows is None:
        raise Refusal.of(PlanningProblem.NO_RECORD, Place(source.name))
    schedule: dict[str, ScheduleEntry] = {}
    for row in rows:
        id_, month = row.text("id"), row.text("month")
        team = tuple(filter(None, map(str.strip, row.text("inspectors").split(";"))))
        how = meaning("selected_by", row.text("selected_by")) or ""
        # A second row for one enterprise matches no draw.
        schedule[id_] = (how * (id_ not in schedule), int(month) if month.isdecimal() else 0, team)
    return receipt, schedule
