"""An unexpected error becomes a calm notice and an entry in a local log."""

import platform
import sys
import traceback
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from types import TracebackType

from engine.problems import Refusal
from supervisor_app.folders import home
from supervisor_app.language import _
from supervisor_app.window.notices import notify
from supervisor_app.wording.problems import describe_all

_LOG_BYTES = 200_000


def install_error_hook() -> None:
    sys.excepthook = report


def refuse(refusal: Refusal) -> None:
    notify(describe_all(refusal.problems), failure=True)


def report(kind: type[BaseException], error: BaseException, _trace: TracebackType | None) -> None:
    if isinstance(error, Refusal):
        refuse(error)
        return
    log = home() / "errors.log"
    with suppress(OSError):
        log.parent.mkdir(parents=True, exist_ok=True)
        mode = "w" if log.exists() and log.stat().st_size > _LOG_BYTES else "a"
        with log.open(mode, encoding="utf-8") as file:
            file.write(_entry(error))
    text = _("That step could not be finished. Your work is safe, and the details are in the log.")
    notify(text, failure=True, file=log)


def _entry(error: BaseException) -> str:
    """Places in the code, but not the error's message, which could quote the user's data."""
    lines = [f"{datetime.now():%Y-%m-%d %H:%M:%S} {platform.platform()} {type(error).__name__}"]
    for frame in traceback.extract_tb(error.__traceback__):
        file = "/".join(Path(frame.filename).parts[-3:])
        lines.append(f"  {file}:{frame.lineno} in {frame.name}")
    return "\n".join(lines) + "\n"
