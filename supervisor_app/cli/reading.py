"""The command-line options that say how to read the files."""

from argparse import ArgumentParser, ArgumentTypeError, Namespace
from dataclasses import replace
from pathlib import Path

from engine.tables.options import LEFT_OUT, LastYear, ReadOptions
from supervisor_app.language import _


def add_reading_options(parser: ArgumentParser) -> None:
    group = parser.add_argument_group(_("reading the files"))
    repeating = (
        (
            "--map",
            "COLUMN=NAME",
            _pair,
            _("read a column as a known name, such as esg_grade=esg_score; repeats"),
        ),
        ("--skip-column", "COLUMN", str, _("leave a column out; repeats")),
        (
            "--skip",
            "FILE",
            _table,
            _("leave out a file of a folder or zip, or FILE[SHEET]; repeats"),
        ),
        (
            "--year",
            "FILE=YEAR",
            _year,
            _("the year of a file, or of FILE[SHEET], that does not name it; repeats"),
        ),
        (
            "--absent-means-none",
            "FILE",
            _table,
            _("this list of events is complete, so whoever is absent had none; repeats"),
        ),
        (
            "--same",
            "NAME=ID",
            _pair,
            _("the id of an enterprise that a file gives only by name; repeats"),
        ),
    )
    for option, form, parse, purpose in repeating:
        group.add_argument(
            option, action="append", default=[], type=parse, metavar=form, help=purpose
        )
    group.add_argument(
        "--last-year",
        choices=(LastYear.FINISHED.value, LastYear.UNFINISHED.value),
        help=_("whether the last year is over; by default its dates decide"),
    )
    group.add_argument(
        "--decimal",
        choices=("point", "comma"),
        help=_("the decimal mark in numbers such as 1.234; by default the other numbers decide"),
    )


def reading_options(args: Namespace, base: ReadOptions) -> ReadOptions:
    return replace(
        base,
        mapped={**base.mapped, **dict(args.map), **dict.fromkeys(args.skip_column, LEFT_OUT)},
        left_out=(*base.left_out, *args.skip),
        years={**base.years, **dict(args.year)},
        absent_means_none=(*base.absent_means_none, *args.absent_means_none),
        same_as={**base.same_as, **dict(args.same)},
        last_year=LastYear(args.last_year or base.last_year),
        decimal_mark={"point": ".", "comma": ","}.get(args.decimal, base.decimal_mark),
    )


def _pair(text: str) -> tuple[str, str]:
    left, _sign, right = (part.strip() for part in text.rpartition("="))
    if not left or not right:
        message = _("“{text}” needs an equals sign, with something on each side")
        raise ArgumentTypeError(message.format(text=text))
    return left, right


def _table(text: str) -> str:
    """A file may be named by the same path with which it was given."""
    return Path(text).name if Path(text.partition("[")[0]).exists() else text


def _year(text: str) -> tuple[str, int]:
    from engine.tables.cells.periods import YEAR, period

    file, year = _pair(text)
    if not period(year):
        raise ArgumentTypeError(_("“{text}” is not a year").format(text=year))
    return _table(file), period(year) // YEAR
