"""The `verify` command. It exits with 1 if the workbook is not what its record draws."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.planning.audit.replay_data import read_replay_data
from engine.session.plans import workbook_verified
from engine.tables.sources import load_sources
from supervisor_app.cli.inputs import add_input_options, open_session
from supervisor_app.language import _
from supervisor_app.wording.plans import verdict_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("workbook", type=Path, metavar="PLAN", help=_("the plan's workbook"))
    add_input_options(parser)


def run(args: Namespace) -> None:
    replay_data, schedule = read_replay_data(load_sources([args.workbook])[0])
    verdict = open_session(args).get(workbook_verified(replay_data, schedule))
    print(verdict_text(replay_data.code, replay_data.record.seed, verdict))
    if not verdict.holds:
        raise SystemExit(1)
