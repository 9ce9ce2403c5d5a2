"""Where the application keeps its own files on this computer."""

import os
from pathlib import Path

from platformdirs import user_data_path


def home() -> Path:
    """Settings, remembered corrections, recovery files and the log. It may not exist yet."""
    chosen = os.environ.get("PRECISE_SUPERVISION_HOME")
    return Path(chosen) if chosen else user_data_path("precise-supervision", appauthor=False)
