"""The `plan` command."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from engine.jobs.plan import last_year_evidence
from engine.planning.fieldwork import Fieldwork
from engine.planning.forms.inspectors import read_roster
from engine.planning.period import Period
from engine.planning.settings import EU_INTERVALS
from engine.session.plans import new_plan
from engine.tables.sources import load_sources
from supervisor_app.cli.inputs import (
    add_input_options,
    open_session,
    rank_with_warnings,
    read_with_warnings,
    warn,
)
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.plan import PlanExport, plan_sheets, plan_table
from supervisor_app.wording.plans import plan_expectation
from supervisor_app.wording.plans_rules import check_numbers, check_status, check_title


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    add = parser.add_argument
    add("--visits", required=True, type=int, metavar="N", help=_("the number of visits"))
    add("--seed", metavar="S", help=_("replay a draw; without it the seed is fresh and recorded"))
    add("--period", metavar="P", help=_("2026 or 2026Q3; the default is the year forecast"))
    add("--inspectors", type=Path, metavar="FILE", help=_("name, region, capacity and recused"))
    add("--top", action="store_true", help=_("take the top of the ranking in place of the draw"))
    add(
        "--eu-intervals", action="store_true", help=_("visit class C yearly, B and A every 2 and 3")
    )


def run(args: Namespace) -> None:
    check_output(args)
    session = open_session(args)
    fieldwork = _asked(args, session.project.fieldwork)
    session.change(replace(session.project, fieldwork=fieldwork))
    panel = read_with_warnings(session)
    rank_with_warnings(session)
    drawn = session.get(new_plan(args.seed))
    write_output(
        args.out,
        lambda: plan_table(drawn),
        lambda: plan_sheets(PlanExport(drawn, fieldwork), last_year_evidence(drawn, panel)),
    )

    warn(drawn.notes)
    for line in (
        *(
            f"{check_status(check)}: {check_title(check)}. {check_numbers(check)}"
            for check in drawn.checks
            if check.met is False
        ),
        plan_expectation(drawn),
        _("Plan {code} was drawn with seed {seed}").format(code=drawn.code, seed=drawn.record.seed),
    ):
        print(line, file=sys.stderr)


def _asked(args: Namespace, fieldwork: Fieldwork) -> Fieldwork:
    """The project's settings, if there is a project, under the options."""
    saved = fieldwork.settings
    fieldwork = fieldwork.with_settings(
        visits=args.visits,
        period=None if args.period is None else Period.parse(args.period),
        top_of_list=args.top or saved.top_of_list,
        intervals=EU_INTERVALS if args.eu_intervals else saved.intervals,
    )
    if not args.inspectors:
        return fieldwork
    roster = read_roster(load_sources([args.inspectors])[0])
    warn(roster.warnings)
    return replace(fieldwork, inspectors=roster.inspectors)
