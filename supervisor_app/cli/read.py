"""The `read` command."""

import sys
from argparse import ArgumentParser, Namespace

from supervisor_app.cli.inputs import Inputs, add_input_options
from supervisor_app.reports.csv_table import csv_text


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)


def run(args: Namespace) -> None:
    sys.stdout.write(csv_text(Inputs(args).panel.table))
