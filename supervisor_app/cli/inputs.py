"""The files and options that the commands share, and the Session that they make."""

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from engine.forecasting.methods import Method
from engine.indicators import built_in
from engine.problems import Problem
from engine.project.file import read_project_file
from engine.project.naming import split_paths
from engine.project.project import Project
from engine.session.forecast import PANEL
from engine.session.ranking import ASSESSMENT
from engine.session.session import Session
from engine.supervision.assessment import Assessment
from engine.supervision.dossier import warnings_of
from engine.supervision.rules import Rules, with_preset
from engine.tables.cells.vocabulary import recognise
from engine.tables.options import ReadOptions
from engine.tables.panel import Panel
from engine.tables.problems import Severity, TableProblem, severity
from engine.tables.sources import load_sources
from supervisor_app.cli.reading import add_reading_options, reading_options
from supervisor_app.language import _, ngettext
from supervisor_app.wording.problems import describe

_MOST_OF_A_KIND = 10


def add_input_options(parser: ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", type=Path, metavar="FILE", help=_("tables, folders or a project file")
    )
    add_reading_options(parser)
    parser.add_argument(
        "--weight",
        action="append",
        default=[],
        type=_weight,
        metavar="NAME=VALUE",
        help=_("set an indicator's weight, or make a column an indicator; repeats"),
    )
    parser.add_argument(
        "--risk-weight",
        action="append",
        default=[],
        type=_weight,
        metavar="NAME=VALUE",
        help=_("what a high greenwashing or esg risk adds to the score; repeats"),
    )
    parser.add_argument(
        "--preset", metavar="NAME", help=_("default, published, or a rules file from the window")
    )
    parser.add_argument(
        "--method", choices=[str(each) for each in Method], help=_("the default is combined")
    )


def _weight(text: str) -> tuple[str, float]:
    name, _equals, value = text.rpartition("=")
    try:
        if name.strip() and math.isfinite(float(value)):
            return name.strip(), float(value)
    except ValueError:
        pass
    raise ArgumentTypeError(_("write a weight as NAME=NUMBER, not “{text}”").format(text=text))


def open_session(args: Namespace) -> Session:
    """The project file, if one is given, with the other files and the options added to it."""
    path, tables = split_paths(args.files)
    saved, results = read_project_file(path) if path else (Project(), None)
    options = reading_options(args, saved.options)
    # A project is read as the window read it. A slip on the command line is never passed over.
    session = Session(saved, results, lenient=not tables and options == saved.options)
    sources = saved.sources + (load_sources(tables) if tables else ())
    rules = _rules(args, saved.rules, options)
    session.change(replace(saved, sources=sources, options=options, rules=rules))
    return session


def read_with_warnings(session: Session) -> Panel:
    panel = session.get(PANEL)
    warn(panel.problems)
    return panel


def rank_with_warnings(session: Session) -> Assessment:
    assessment = session.get(ASSESSMENT)
    warn(warnings_of(assessment))
    return assessment


def _rules(args: Namespace, rules: Rules, options: ReadOptions) -> Rules:
    if args.preset:
        rules = with_preset(rules, args.preset)
    own = {each.name for each in rules.indicators} | set(options.mapped.values())
    for name, weight in args.weight:
        rules = rules.with_weight(name if name in own else _indicator_named(name), weight)
    for study, weight in args.risk_weight:
        rules = rules.with_risk_weight(study, weight)
    if args.method:
        rules = replace(rules, forecast=replace(rules.forecast, method=Method(args.method)))
    return rules


def _indicator_named(name: str) -> str:
    """A built-in indicator may be given by any header that is read as it."""
    known, _preference = recognise(name) or (name, 0)
    return known if any(each.name == known for each in built_in()) else name


def warn(problems: Iterable[Problem]) -> None:
    """A few of each kind, so that one kind cannot hide another."""
    seen, more = Counter[str](), 0
    for problem in problems:
        seen[problem.kind] += 1
        if problem.kind == TableProblem.MORE:
            more += int(problem.details["count"])
        elif seen[problem.kind] > _MOST_OF_A_KIND:
            more += 1
        else:
            is_note = problem.kind in TableProblem and severity(problem) is Severity.NOTE
            template = _("Note: {message}") if is_note else _("Warning: {message}")
            print(template.format(message=describe(problem)), file=sys.stderr)
    if more:
        text = ngettext(
            "There is {count:,} more warning. The window's Data page shows where.",
            "There are {count:,} more warnings. The window's Data page shows where.",
            more,
        )
        print(text.format(count=more), file=sys.stderr)
