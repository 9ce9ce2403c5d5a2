"""The --out option: a workbook, or the main table alone as CSV."""

from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

import pandas as pd

from engine.problems import Place, Refusal
from engine.saving import SavingProblem
from supervisor_app.language import _
from supervisor_app.reports.csv_table import write_csv
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.workbook import write_workbook


def add_output_option(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--out",
        required=True,
        type=Path,
        metavar="F",
        help=_("an .xlsx workbook, or a .csv file for the main table alone"),
    )


def check_output(args: Namespace) -> None:
    """Refuse before the work, not after it."""
    out: Path = args.out
    where = Place(str(out))
    if out.suffix.lower() not in (".xlsx", ".csv"):
        raise Refusal.of(SavingProblem.UNKNOWN_FORMAT, where)
    if not out.parent.is_dir():
        raise Refusal.of(SavingProblem.NO_FOLDER, where)
    inputs = [
        path
        for option, value in vars(args).items()
        for path in (value if isinstance(value, list) else [value])
        if option != "out" and isinstance(path, Path) and path.exists()
    ]
    if out.exists() and any(out.resolve().is_relative_to(each.resolve()) for each in inputs):
        raise Refusal.of(SavingProblem.IS_INPUT, where)


def write_output(
    path: Path, table: Callable[[], pd.DataFrame], sheets: Callable[[], Sequence[Sheet]]
) -> None:
    if path.suffix.lower() == ".csv":
        write_csv(table(), path)
    else:
        write_workbook(sheets(), path)
