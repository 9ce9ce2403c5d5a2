"""argparse, speaking the user's language."""

import argparse

from supervisor_app.language import LANGUAGES, N_, _

# argparse passes these through its own `_`, which has no catalogue.
_ARGPARSE_TEXTS = (
    N_("usage: "),
    N_("positional arguments"),
    N_("options"),
    N_("show this help message and exit"),
    N_("%(prog)s: error: %(message)s\n"),
    N_("the following arguments are required: %s"),
    N_("unrecognized arguments: %s"),
    N_("argument %(argument_name)s: %(message)s"),
    N_("expected one argument"),
    N_("invalid %(type)s value: %(value)r"),
    N_("invalid choice: %(value)r (choose from %(choices)s)"),
)


class Parser(argparse.ArgumentParser):
    def __init__(self, prog: str, description: str, epilog: str | None = None) -> None:
        vars(argparse)["_"] = _
        super().__init__(
            prog,
            description=description,
            epilog=epilog,
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        self.add_argument("--language", choices=LANGUAGES, help=_("the default follows the system"))

    def parse_in_any_order(self, arguments: list[str]) -> argparse.Namespace:
        # argparse would drop the first seven letters of the usage, the length of the English word.
        self.usage = self.format_usage().removeprefix(_("usage: ")).replace("%", "%%")
        return self.parse_intermixed_args(arguments)
