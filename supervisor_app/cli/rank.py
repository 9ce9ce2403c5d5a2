"""The `rank` command."""

from argparse import ArgumentParser, Namespace

from supervisor_app.cli.inputs import Inputs, add_input_options
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.ranking import Listing, ranking_sheets, ranking_table


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)
    add_output_option(parser)
    parser.add_argument("--shap", action="store_true", help=_("add the SHAP values"))


def run(args: Namespace) -> None:
    check_output(args)
    inputs = Inputs(args)
    assessment = inputs.assessment
    listing = Listing(assessment.order, with_shap=args.shap)
    write_output(
        args.out,
        lambda: ranking_table(assessment, args.shap),
        lambda: ranking_sheets(assessment, inputs.files, listing),
    )
