"""Problems as sentences."""

from collections.abc import Iterable
from importlib import import_module

from engine.problems import Place, Problem
from supervisor_app.language import _, worded


def message(problem: Problem) -> str:
    """What happened, and the remedy or what was done about it."""
    area = problem.kind.partition(".")[0]
    template = import_module(f"supervisor_app.wording.messages.{area}").MESSAGES[problem.kind]
    return worded(template, **problem.details)


def place(where: Place) -> str:
    parts = [
        where.file,
        where.sheet and _("sheet {name}").format(name=where.sheet),
        where.cell and _("cell {address}").format(address=where.cell),
    ]
    return _(", ").join(filter(None, parts))


def describe(problem: Problem) -> str:
    """The place and the message."""
    where = place(problem.place)
    if not where:
        return message(problem)
    return _("{place}: {message}").format(place=where, message=message(problem))


def describe_all(problems: Iterable[Problem]) -> str:
    return "\n".join(map(describe, problems))
