"""The `rank` command."""

from argparse import ArgumentParser, Namespace

from engine.session.parts import FILE_NAMES
from supervisor_app.cli.inputs import (
    add_input_options,
    open_session,
    rank_with_warnings,
    read_with_warnings,
)
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.ranking import RankingRows, ranking_sheets, ranking_table


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    parser.add_argument("--shap", action="store_true", help=_("add the SHAP values"))


def run(args: Namespace) -> None:
    check_output(args)
    session = open_session(args)
    read_with_warnings(session)
    assessment = rank_with_warnings(session)
    listing = RankingRows(assessment.order, with_shap=args.shap)
    write_output(
        args.out,
        lambda: ranking_table(assessment, args.shap),
        lambda: ranking_sheets(assessment, session.get(FILE_NAMES), listing),
    )
