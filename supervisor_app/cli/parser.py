"""argparse, speaking the user's language."""

import re
import sys
from argparse import Action, ArgumentParser, RawDescriptionHelpFormatter
from typing import Any, NoReturn

from resources.catalogues import languages
from supervisor_app.language import N_, _

# argparse words its errors in English. These are recognised in what it says, and translated.
_ERRORS = (
    N_("argument {name}: {error}"),
    N_("the following arguments are required: {names}"),
    N_("unrecognized arguments: {names}"),
    N_("ambiguous option: {name} could match {names}"),
    N_("expected one argument"),
    N_("ignored explicit argument {value}"),
    N_("invalid choice: {value} (choose from {choices})"),
    N_("invalid {type} value: {value}"),
)


class Parser(ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            formatter_class=RawDescriptionHelpFormatter,
            add_help=False,
        )
        # These take the place of argparse's own two groups, whose titles are English.
        self._unnamed = self.add_argument_group(_("positional arguments"))
        self._named = self.add_argument_group(_("options"))
        self.add_argument("-h", "--help", action="help", help=_("show this help message and exit"))
        self.add_argument(
            "--language", choices=languages(), help=_("the default follows the system")
        )

    def add_argument(self, *names: str, **settings: Any) -> Action:
        group = self._named if names[0].startswith("-") else self._unnamed
        return group.add_argument(*names, **settings)

    def format_help(self) -> str:
        return _with_translated_heading(super().format_help())

    def error(self, message: str) -> NoReturn:
        sys.stderr.write(_with_translated_heading(self.format_usage()))
        line = _("{command}: error: {error}").format(command=self.prog, error=_translated(message))
        self.exit(2, line + "\n")


def _with_translated_heading(usage: str) -> str:
    return usage.replace("usage: ", _("usage: "), 1)


def _translated(error: str) -> str:
    """An error that is not among argparse's is one of ours, and is translated already."""
    for template in _ERRORS:
        pattern = re.sub(r"\\\{(\w+)\\\}", r"(?P<\1>.*?)", re.escape(template))
        if match := re.fullmatch(pattern, error, re.DOTALL):
            parts = match.groupdict()
            if "error" in parts:
                parts["error"] = _translated(parts["error"])
            return _(template).format(**parts)
    return error
