"""The `read` command."""

import sys
from argparse import ArgumentParser, Namespace

from supervisor_app.cli.inputs import add_input_options, open_session, read_with_warnings
from supervisor_app.reports.csv_table import csv_text


def add_arguments(parser: ArgumentParser) -> None:
    add_input_options(parser)


def run(args: Namespace) -> None:
    sys.stdout.write(csv_text(read_with_warnings(open_session(args)).table))
