"""The `demo` command."""

import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress
from pathlib import Path

from engine.jobs.sample import sample_sources
from engine.saving import save_bytes
from supervisor_app.language import _, current_language


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("folder", type=Path, metavar="FOLDER", help=_("where to write them"))


def run(args: Namespace) -> None:
    # If the folder cannot be made, saving the first file says why.
    with suppress(OSError):
        args.folder.mkdir(parents=True, exist_ok=True)
    for source in sample_sources(current_language()):
        save_bytes(args.folder / source.name, source.data)
        print(_("Saved {name}").format(name=args.folder / source.name), file=sys.stderr)
