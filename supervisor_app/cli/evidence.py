"""The `evidence` command."""

import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace

from engine.session.evidence import EVIDENCE_SUMMARY, EXPERIMENTS
from engine.session.parts import FILE_NAMES
from supervisor_app.cli.inputs import add_input_options, open_session, read_with_warnings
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
    session = open_session(args)
    if args.visits is not None:
        fieldwork = session.project.fieldwork.with_settings(visits=args.visits)
        session.change(replace(session.project, fieldwork=fieldwork))
    read_with_warnings(session)
    summary = session.get(EVIDENCE_SUMMARY)

    def sheets() -> list[Sheet]:
        from supervisor_app.reports.experiments import experiment_sheets

        return [
            *evidence_sheets(summary, session.get(FILE_NAMES)),
            *experiment_sheets(session.get(EXPERIMENTS), None, summary.rules.labels),
        ]

    write_output(args.out, lambda: evidence_table(summary.evidence), sheets)
    for line in (words.lead(summary), words.verdict(summary), *words.limits(summary)):
        print(line, file=sys.stderr)
