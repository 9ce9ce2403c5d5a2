"""The `verify` command. It exits with 1 if the workbook is not what its record draws."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from engine.jobs.plan import verify_workbook
from engine.planning.audit.replay_data import read_replay_data
from engine.tables.sources import load_sources
from supervisor_app.cli.inputs import Inputs, add_input_options
from supervisor_app.language import _
from supervisor_app.wording.plans import verdict_text


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("workbook", type=Path, metavar="PLAN", help=_("the plan's workbook"))
    add_input_options(parser)


def run(args: Namespace) -> None:
    receipt, schedule = read_replay_data(load_sources([args.workbook])[0])
    verdict = verify_workbook(receipt, schedule, Inputs(args).project)
    print(verdict_text(receipt.code, receipt.record.seed, verdict))
    if not verdict.holds:
        raise SystemExit(1)
