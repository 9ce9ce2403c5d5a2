"""The `study` command."""

import math
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from importlib import import_module

from engine.jobs.study import stand_in, tune_study
from engine.problems import Refusal
from engine.session.forecast import PANEL
from engine.session.parts import FILE_NAMES
from engine.session.session import Session
from engine.session.studies import StudyChoice, study_inquiry, study_result
from engine.session.tuning import with_tuning
from engine.studies.descriptions import descriptions
from engine.studies.forecasting import Inquiry
from engine.studies.problems import StudyProblem
from engine.studies.scenarios import subgroups, what_if
from engine.studies.scores import SetUp
from engine.studies.tuning import QUICK, Budget, Tuning
from engine.tuning.optimisers import Optimiser
from engine.tuning.search import Effort
from supervisor_app.cli.inputs import (
    add_input_options,
    open_session,
    rank_with_warnings,
    read_with_warnings,
    warn,
)
from supervisor_app.cli.output import add_output_option, check_output, write_output
from supervisor_app.language import _
from supervisor_app.reports.sheets import Sheet
from supervisor_app.reports.study import StudyReport, study_sheets, study_table
from supervisor_app.reports.study_tables import effects_sheet, subgroups_sheet
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.studies import meaning, verdict
from supervisor_app.wording.studies_analysis import effect_sentence, tuning_outcome

_REPORTS = 10


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("name", choices=list(descriptions()), metavar="NAME", help=", ".join(descriptions()))
    add_input_options(parser)
    add_output_option(parser)
    add("--target", metavar="COLUMN", help=_("study another column, with this study's set-up"))
    add("--full", action="store_true", help=_("add the paper's set-up and every chart"))
    add("--by", metavar="COLUMN", help=_("add subgroups by a column, or by manufacturing"))
    add(
        "--what-if",
        action="append",
        default=[],
        type=_change,
        metavar="COLUMN=PERCENT",
        help=_("add the effect of changing a feature, such as regulation=20; repeats"),
    )
    add("--tune", type=_seconds, metavar="SECONDS", help=_("tune the model for at most this long"))
    add("--paper-budget", action="store_true", help=_("tune with 20 agents for 100 steps"))
    add("--paper-model", action="store_true", help=_("tune the paper's model, not the forecast's"))
    add(
        "--optimiser",
        action="append",
        choices=[str(each) for each in Optimiser],
        help=_("tune with this; the default is ihpo; repeats, to compare"),
    )


def _seconds(text: str) -> float:
    with suppress(ValueError):
        if float(text) > 0:
            return float(text)
    raise ArgumentTypeError(_("give a number of seconds above 0, not “{text}”").format(text=text))


def _change(text: str) -> tuple[str, float]:
    name, _equals, value = text.rpartition("=")
    with suppress(ValueError):
        if name.strip() and -100 <= (size := float(value.removesuffix("%"))) <= 1000:
            return name.strip(), size / 100
    message = _("write a change as COLUMN=PERCENT, from -100 to 1000, not “{text}”")
    raise ArgumentTypeError(message.format(text=text))


def run(args: Namespace) -> None:
    check_output(args)
    session = open_session(args)
    read_with_warnings(session)
    with ThreadPoolExecutor(1) as pool:
        if args.out.suffix.lower() == ".xlsx":
            # Once the files are read, the charts' library can load while the trees grow.
            pool.submit(import_module, "supervisor_app.charts.study_drivers")
        report = _report(args, session)
    result = report.study
    warn(result.notes)
    print(verdict(result) or meaning(result), file=sys.stderr)
    write_output(args.out, lambda: study_table(result), lambda: study_sheets(report))


def _report(args: Namespace, session: Session) -> StudyReport:
    choice, files = StudyChoice(args.name, args.target or ""), session.get(FILE_NAMES)
    is_tuned = args.tune or args.paper_budget or args.paper_model or args.optimiser
    needs_model = is_tuned or args.target or args.by or args.what_if
    other = stand_in(session.get(PANEL), session.project.rules, choice.code)
    if other and not needs_model:
        rank_with_warnings(session)
        result = session.get(study_result(StudyChoice(other)))
        return StudyReport(result, files, result.order, full=args.full)
    set_up = SetUp.PUBLISHED if args.paper_model else SetUp.DEFAULT
    tunings = _tuned(args, session.get(study_inquiry(choice)), set_up) if is_tuned else {}
    if tuning := tunings.get(set_up):
        rules = with_tuning(session.project.rules, choice, set_up, tuning)
        session.change(replace(session.project, rules=rules))
    found = session.get(study_inquiry(choice))
    return StudyReport(
        found.study,
        files,
        found.study.order,
        inquiry=found,
        tunings=tunings,
        more=_scenarios(args, found),
        full=args.full,
    )


def _tuned(args: Namespace, inquiry: Inquiry, set_up: SetUp) -> dict[SetUp, Tuning]:
    """Ctrl+C ends the search, and the command goes on with the best so far."""
    optimisers = tuple(dict.fromkeys(map(Optimiser, args.optimiser or [Optimiser.IHPO])))
    budget = Budget(optimisers, Effort() if args.paper_budget else QUICK, args.tune or math.inf)
    found: dict[SetUp, Tuning] = {}
    reported = -1

    def progress(share: float) -> None:
        nonlocal reported
        if (step := int(share * _REPORTS)) > reported:
            reported, text = step, _("Tuning: {share}. Ctrl+C stops and keeps the best so far.")
            print(text.format(share=percent(step / _REPORTS)), file=sys.stderr)

    def keep(tuning: Tuning) -> None:
        found[set_up] = tuning

    with suppress(KeyboardInterrupt):
        keep(tune_study(inquiry, budget, progress, keep, set_up))
    print(tuning_outcome(found.get(set_up)), file=sys.stderr)
    return found


def _scenarios(args: Namespace, inquiry: Inquiry) -> list[Sheet]:
    if not (args.by or args.what_if):
        return []
    if (trial := inquiry.trial) is None:
        raise Refusal.of(StudyProblem.NOTHING_TO_LEARN)
    sheets = []
    if args.by:
        sheets.append(subgroups_sheet(inquiry, args.by, subgroups(inquiry.firms, trial, args.by)))
    effects = [what_if(inquiry, trial, [name], change) for name, change in args.what_if]
    for effect in effects:
        print(effect_sentence(inquiry.study, effect), file=sys.stderr)
    return sheets + ([effects_sheet(inquiry, effects)] if effects else [])
