"""The entry point: a command if one is named, else the window."""

import gc
import io
import os
import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from itertools import takewhile
from pathlib import Path

from engine.problems import Refusal
from supervisor_app.cli.parser import Parser
from supervisor_app.language import N_, _, set_language
from supervisor_app.wording.problems import describe_all

# Each is a module of this package with `add_arguments(parser)` and `run(args)`.
COMMANDS = {
    "demo": N_("write the invented sample files"),
    "read": N_("print the tidy table that the files make, as CSV"),
    "rank": N_("forecast, class and rank every enterprise"),
    "evidence": N_("test every method on past years"),
    "study": N_("run a greenwashing, ESG, innovation or disclosure study"),
    "plan": N_("draw an inspection plan"),
    "verify": N_("replay a plan's draw and compare it with the workbook"),
}
REFUSED = 2
_INTERRUPTED = 130


def main(argv: Sequence[str]) -> int:
    shared = ArgumentParser(add_help=False, allow_abbrev=False, exit_on_error=False)
    shared.add_argument("--language", nargs="?")
    chosen, rest = shared.parse_known_args(argv)
    set_language(chosen.language)
    if not rest or rest[0] not in COMMANDS:
        return _open_window(argv)
    from concurrent.futures import ThreadPoolExecutor

    name = rest[0]
    with ThreadPoolExecutor(1) as pool:
        importing = pool.submit(import_module, f"supervisor_app.cli.{name}")
        _parsed = _read_ahead(rest[1:])
    command = importing.result()
    parser = Parser(f"precise-supervision {name}", _(COMMANDS[name]))
    command.add_arguments(parser)
    args = parser.parse_intermixed_args(_without(argv, name))
    try:
        command.run(args)
    except Refusal as refusal:
        print(describe_all(refusal.problems), file=sys.stderr)
        return REFUSED
    return 0


def _read_ahead(arguments: Sequence[str]) -> object:
    """Parse the leading workbooks while pandas loads. The work is reused while the result lives."""
    leading = takewhile(lambda each: not each.startswith("-"), arguments)
    workbooks = [Path(each) for each in leading if each.lower().endswith(".xlsx")]
    if not workbooks:
        return None
    from engine.tables.files.unpacking import unpack_ahead
    from engine.tables.sources import load_sources

    # The command meets any refusal again, and reports it.
    with suppress(Refusal):
        unpack_ahead(sources := load_sources(workbooks))
        return sources
    return None


def _without(argv: Sequence[str], name: str) -> list[str]:
    arguments = list(argv)
    arguments.remove(name)
    return arguments


def _open_window(argv: Sequence[str]) -> int:
    listing = "\n".join(f"  {name:<10}{_(purpose)}" for name, purpose in COMMANDS.items())
    parser = Parser(
        "precise-supervision",
        _("With no command, the window opens. Add --help after a command for its options."),
        f"{_('commands')}:\n{listing}",
    )
    parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help=_("files to open"))
    args = parser.parse_args(argv)
    for path in args.files:
        if not path.exists():
            parser.error(_("“{name}” is neither a command nor a file.").format(name=path))
    from supervisor_app.window.application import run_window

    return run_window(args.files, args.language)


def run() -> None:
    """The installed command."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8")
    # A job makes millions of objects and no cycles to speak of. The window collects for itself.
    gc.disable()
    try:
        status = main(sys.argv[1:])
        if sys.stdout:
            sys.stdout.flush()
    except KeyboardInterrupt:
        status = _INTERRUPTED
    except BrokenPipeError:
        # The reader, such as `head`, has all that it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 0
    gc.freeze()
    sys.exit(status)
