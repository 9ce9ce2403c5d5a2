"""Previewing, drawing, amending and verifying a plan, and loading its results.

All but the preview are asked for once, and are meant for `Session.once`.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from engine.jobs.plan import plan, preview
from engine.jobs.results import LoadedResults, load_results
from engine.jobs.risks import risk_flags
from engine.planning.audit.replay import ScheduleEntry, Verification, replay
from engine.planning.audit.replay_data import ReplayData
from engine.planning.drawing.amend import with_edit
from engine.planning.drawing.pool import Pool, build_pool
from engine.planning.fieldwork import Fieldwork
from engine.planning.plan import Plan
from engine.planning.settings import HandEdit
from engine.progress import part
from engine.session.forecast import LENIENT, PANEL
from engine.session.parts import FIELDWORK, FILE_NAMES, PLANS, PROJECT
from engine.session.ranking import ASSESSMENT
from engine.session.session import Session
from engine.session.studies import RISKS
from engine.session.values import Inputs, Value
from engine.tables.sources import load_sources

_RANKING = (ASSESSMENT, PANEL, FIELDWORK)

PREVIEW = Value(
    "preview",
    _RANKING,
    lambda get: preview(get(ASSESSMENT), get(PANEL), get(FIELDWORK), get.progress),
)


def new_plan(seed: str | None) -> Value[Plan]:
    def work(get: Inputs) -> Plan:
        flags, files = risk_flags(get(RISKS)), get(FILE_NAMES)
        return plan(get(ASSESSMENT), get(PANEL), get(FIELDWORK), seed, flags, files, get.progress)

    return Value(("new plan", seed), (*_RANKING, RISKS, FILE_NAMES), work)


def amended(edit: HandEdit) -> Value[Fieldwork]:
    def work(get: Inputs) -> Fieldwork:
        return with_edit(get(FIELDWORK), edit, get(ASSESSMENT), get(PANEL), risk_flags(get(RISKS)))

    return Value(("amended", edit), (*_RANKING, RISKS), work)


def returned_results(paths: Sequence[Path]) -> Value[LoadedResults]:
    def work(get: Inputs) -> LoadedResults:
        return load_results(load_sources(paths), Fieldwork(plans=get(PLANS)), get.progress)

    return Value(("returned results", *paths), (PLANS,), work)


def workbook_verified(
    replay_data: ReplayData, schedule: Mapping[str, ScheduleEntry]
) -> Value[Verification]:
    """Replay from the Pool that the project keeps, else from its files and the recorded rules."""
    record, terms = replay_data.record, replay_data.record.terms

    def pool(get: Inputs) -> Pool:
        project = get(PROJECT)
        for each in project.fieldwork.plans:
            if each.record.fingerprint == record.fingerprint:
                return Pool.unpacked(each.pool)
        then = Session(replace(project, rules=record.rules), lenient=get(LENIENT))
        panel = then.get(PANEL, part(get.progress, 0, 0.4))
        assessment = then.get(ASSESSMENT, part(get.progress, 0.4, 0.8))
        fieldwork = replace(project.fieldwork, settings=terms.settings)
        return build_pool(assessment, panel, fieldwork, terms.period)

    def work(get: Inputs) -> Verification:
        progress = part(get.progress, 0.8, 1)
        return replay(pool(get), record, replay_data.amendments, schedule, progress)

    return Value(object(), (PROJECT, LENIENT), work)
