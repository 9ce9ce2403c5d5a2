"""Starting the window. It is on screen before any heavy library loads."""

import gc
import sys
from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication

from supervisor_app.window.errors import install_error_hook
from supervisor_app.window.shell import MainWindow
from supervisor_app.window.tasks import runner

# How long a working thread may keep the interpreter while the window waits for it.
_SWITCH_SECONDS = 0.0001
_COLLECT_MILLISECONDS = 5000


def run_window(files: Sequence[Path], language: str | None) -> int:
    app = QApplication(sys.argv[:1])
    app.setApplicationName("precise-supervision")
    app.setDesktopFileName("precise-supervision")
    install_error_hook()
    share_interpreter(app)
    window = MainWindow(language)
    window.show()
    if files:
        window.open_paths(list(files))
    return app.exec()


def share_interpreter(app: QApplication) -> None:
    """Keep working threads from stalling the window, or from collecting its Qt objects."""
    sys.setswitchinterval(_SWITCH_SECONDS)
    gc.disable()
    timer = QTimer(app, interval=_COLLECT_MILLISECONDS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    if runner().idle:
        gc.collect()
