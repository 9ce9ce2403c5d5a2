"""The `evidence` command."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from engine.jobs.evidence import evidence, planned_visits, summarise
from engine.jobs.experiments import experiments
from supervisor_app.cli.inputs import Inputs, add_input_options
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.evidence import evidence_sheets, evidence_table
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording import evidence as words


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    parser.add_argument(
        "--visits", type=int, metavar="N", help=_("visits a year; the default is about a tenth")
    )


def run(args: Namespace) -> None:
    check_output(args)
    inputs = Inputs(args)
    rules, fieldwork = inputs.project.rules, inputs.project.fieldwork
    if args.visits is not None:
        fieldwork = replace(fieldwork, settings=replace(fieldwork.settings, visits=args.visits))
    panel = inputs.panel
    appraisal = summarise(evidence(panel, rules), rules, planned_visits(panel, fieldwork))

    def sheets() -> list[Sheet]:
        from supervisor_app.reports.experiments import experiment_sheets

        trials = experiments(panel, rules.indicators, rules.forecast.factorisation)
        return [
            *evidence_sheets(appraisal, inputs.files),
            *experiment_sheets(trials, None, rules.labels),
        ]

    write_output(args.out, lambda: evidence_table(appraisal.evidence), sheets)
    for line in (words.lead(appraisal), words.verdict(appraisal), *words.limits(appraisal)):
        print(line, file=sys.stderr)
