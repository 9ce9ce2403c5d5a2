"""Lasting ids, by which a plan, a result or a decision is known in every copy of a project."""

import secrets
from dataclasses import field
from typing import Any


def lasting_id() -> Any:
    """A dataclass field that gets a new id when the object is made, and keeps it through `replace`.

    It plays no part in equality: two objects that say the same are equal.
    """
    return field(default_factory=lambda: secrets.token_hex(16), compare=False, repr=False)
