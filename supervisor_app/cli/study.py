"""The `study` command."""

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace

from engine.jobs.study import indication, stand_in, study, tune_study
from engine.problems import Problem
from engine.studies.descriptions import descriptions, of_column
from engine.studies.problems import StudyProblem
from engine.tuning.optimisers import Optimiser
from engine.tuning.search import Effort
from engine.tuning.tune import QUICK, Budget
from supervisor_app.cli.inputs import Inputs, add_input_options, warn
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.study import StudyReport, study_sheets, study_table
from supervisor_app.wording.studies import meaning, verdict
from supervisor_app.wording.studies_analysis import tuning_outcome


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", choices=list(descriptions()), metavar="NAME", help=", ".join(descriptions()))
    add_input_options(parser)
    add_output_option(parser)
    add("--target", metavar="COLUMN", help=_("study another column, with this study's set-up"))
    add("--full", action="store_true", help=_("add the paper's set-up and every chart"))
    add("--tune", type=_seconds, metavar="SECONDS", help=_("tune the model for at most this long"))
    add("--paper-budget", action="store_true", help=_("tune with 20 agents for 100 steps"))
    add(
        "--optimiser",
        action="append",
        choices=[str(each) for each in Optimiser],
        help=_("tune with this; the default is ihpo; repeats, to compare"),
    )


def _seconds(text: str) -> float:
    try:
        if float(text) > 0:
            return float(text)
    except ValueError:
        pass
    raise ArgumentTypeError(_("give a number of seconds above 0, not “{text}”").format(text=text))


def run(args: Namespace) -> None:
    check_output(args)
    report = _report(args, Inputs(args))
    result = report.study
    warn(result.notes)
    print(verdict(result) or meaning(result), file=sys.stderr)
    write_output(args.out, lambda: study_table(result), lambda: study_sheets(report))


def _report(args: Namespace, inputs: Inputs) -> StudyReport:
    panel, rules = inputs.panel, inputs.project.rules
    description = of_column(args.target, args.name) if args.target else descriptions()[args.name]
    lacking = description.lacking(panel)
    if lacking and (other := stand_in(panel, rules, description.code)):
        result = indication(panel, rules, inputs.assessment.forecast, other)
        result = replace(
            result, notes=(Problem.of(StudyProblem.STAND_IN, column="\n".join(lacking)),)
        )
        return StudyReport(result, inputs.files, result.order, full=args.full)
    inquiry, tuning = study(panel, description), None
    if args.tune or args.paper_budget or args.optimiser:
        optimisers = tuple(dict.fromkeys(map(Optimiser, args.optimiser or [Optimiser.IHPO])))
        effort = Effort() if args.paper_budget else QUICK
        tuning = tune_study(inquiry, Budget(optimisers, effort, args.tune or math.inf))
        print(tuning_outcome(tuning), file=sys.stderr)
        if tuning.winner:
            inquiry = study(panel, description, tuned=tuning.winner.shape)
    result = inquiry.study
    return StudyReport(
        result, inputs.files, result.order, inquiry=inquiry, tuning=tuning, full=args.full
    )
