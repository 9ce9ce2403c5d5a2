"""The command-line options that say how to read the files."""

from argparse import ArgumentParser, Namespace
from dataclasses import replace

from engine.tables.options import ReadOptions


def add_reading_options(parser: ArgumentParser) -> None:
    parser.add_argument("--map", action="append", default=[], metavar="COLUMN=NAME")


def reading_options(args: Namespace, base: ReadOptions) -> ReadOptions:
    return replace(base, mapped={**base.mapped, **dict(m.rsplit("=", 1) for m in args.map)})
