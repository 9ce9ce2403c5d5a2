"""The main job, done in an installed copy through its own launchers."""

import json
import shutil
import subprocess
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from openpyxl import load_workbook

from installer.pruning import remove
from installer.tools import ROOT, VERSION, Failure, say

type Command = Sequence[str | Path]

_PATIENCE = 900
_LOADER = 'import os; "PROOF_TOUR" in os.environ and __import__("proof_tour").attach()\n'


@dataclass(frozen=True)
class Copy:
    """An installation.

    window: starts it as its menu entry does.
    opener: opens a project file as a double click does.
    native: writes a path as the installed product sees it.
    """

    site: Path
    command: Command
    window: Command
    opener: Command
    env: Mapping[str, str]
    native: Callable[[Path], str] = str


def check(holds: object, claim: str) -> None:
    if not holds:
        raise Failure(f"FAILED: {claim}")
    say(f"ok: {claim}")


def use_window(copy: Copy, work: Path, project: Path) -> str:
    """Rank the sample, draw and export a plan, and save the project. Returns the plan's code."""
    told = {"PROOF_TOUR": "main_job", "PROOF_PROJECT": copy.native(project)}
    with _driven(copy, [*copy.window], work, told) as seen:
        say(f"ok: the window opens ({seen['platform']}): {seen['title']}")
    inside = seen["product"].startswith(copy.native(copy.site))
    check(inside and seen["version"] == VERSION, f"it is the installed copy, version {VERSION}")
    check(len(workbook_rows(work / "ranking.xlsx")) > seen["enterprises"], "it exports the ranking")
    cells = {cell for row in workbook_rows(work / "plan.xlsx") for cell in row}
    visits = seen["visits"]
    check(visits and cells.issuperset(visits), f"the exported plan has its {len(visits)} visits")
    check((work / "briefs.pdf").read_bytes().startswith(b"%PDF"), "it exports the briefs as PDF")
    charts = seen["charts"]
    check(charts["ranking"] and charts["esg"], "every page opens; charts and a study are drawn")
    pictures = seen["manual"]
    check(pictures and all(pictures), f"F1 opens the manual, with its {len(pictures)} pictures")
    say(f"ok: all {seen['imports']} modules that the product names can be imported")
    return str(seen["plan"])


@contextmanager
def reopened(copy: Copy, work: Path, project: Path, plan: str) -> Iterator[None]:
    """The window is open on the project while the block runs."""
    command = [*copy.opener, copy.native(project)]
    with _driven(copy, command, work, {"PROOF_TOUR": "reopen"}) as seen:
        check(seen["plan"] == plan, "the project file opens in the window, with its plan")
        yield


def hostile_python(folder: Path, native: Callable[[Path], str] = str) -> dict[str, str]:
    """Variables that point at a user's own broken libraries, which the product must not load."""
    for site in (
        folder,
        folder / "lib/python3.12/site-packages",
        folder / "Python312/site-packages",
    ):
        site.mkdir(parents=True, exist_ok=True)
        for name in ("numpy", "usercustomize"):
            (site / f"{name}.py").write_text("import os; os._exit(99)\n")
    return dict.fromkeys(("PYTHONPATH", "PYTHONHOME", "PYTHONUSERBASE"), native(folder))


@contextmanager
def display() -> Iterator[str]:
    """An X server of the proof's own."""
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as server:
        try:
            assert server.stdout
            yield f":{int(server.stdout.readline())}"
        finally:
            server.terminate()


@contextmanager
def _driven(
    copy: Copy, command: Command, work: Path, told: Mapping[str, str]
) -> Iterator[dict[str, Any]]:
    shutil.copyfile(Path(__file__).with_name("tour.py"), copy.site / "proof_tour.py")
    shutil.copyfile(ROOT / "tests" / "window.py", copy.site / "proof_hands.py")
    (copy.site / "proof_tour.pth").write_text(_LOADER)
    env = {**copy.env, **told, "PROOF_FOLDER": copy.native(work)}
    report, log = work / "report.json", work / "window.log"
    # Through a pipe, because Python under Wine cannot start with a file as its output.
    with log.open("wb") as file:
        pipe = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file).stdin
    window = subprocess.Popen(command, env=env, cwd=work, stdout=pipe, stderr=pipe)
    try:
        deadline = time.monotonic() + _PATIENCE
        while not report.exists():
            if window.poll() is not None or time.monotonic() > deadline:
                raise Failure(f"The window did not report.\n{log.read_text(errors='replace')}")
            time.sleep(0.2)
        seen = json.loads(report.read_bytes())
        if seen["failures"]:
            raise Failure("\n".join(["The window failed.", *seen["failures"]]))
        yield seen
        report.unlink()
        check(window.wait(_PATIENCE) == 0, "the window closes cleanly")
    finally:
        window.kill()
        assert pipe
        pipe.close()
        remove(copy.site, ["proof_*", "__pycache__/proof_*"])


def workbook_rows(workbook: Path) -> list[tuple[object, ...]]:
    sheets = load_workbook(workbook).worksheets
    return [row for sheet in sheets for row in sheet.iter_rows(values_only=True)]
