"""Every command, run in an installed copy, so that no feature can be lost to the pruning."""

import csv
from pathlib import Path
from zipfile import ZipFile

from engine.jobs.sample import sample_sources
from engine.studies.descriptions import descriptions
from installer.proof.job import Copy, check, workbook_rows
from installer.tools import run
from supervisor_app.cli.main import COMMANDS, REFUSED

_SAMPLE = "样例 数据"
_SMALL = "少量 数据"
_VISITS = 50


class _Terminal:
    def __init__(self, copy: Copy, work: Path) -> None:
        self._copy, self._work = copy, work
        self.used: set[str] = set()

    def run(self, name: str, *arguments: str, status: int = 0) -> str:
        self.used.add(name)
        command = (*self._copy.command, name, *arguments)
        return run(*command, env=self._copy.env, cwd=self._work, status=status)

    def write(self, file: str, *arguments: str) -> Path:
        self.run(*arguments, "--out", file)
        return self._work / file

    def table(self, *arguments: str) -> list[dict[str, str]]:
        with self.write("结果.csv", *arguments).open(encoding="utf-8-sig", newline="") as file:
            return list(csv.DictReader(file))


def small_sample(work: Path) -> str:
    """A folder of `work`, with so few enterprises that the long commands end soon."""
    (work / _SMALL).mkdir(exist_ok=True)
    for source in sample_sources("zh", enterprises=500):
        (work / _SMALL / source.name).write_bytes(source.data)
    return _SMALL


def use_commands(copy: Copy, work: Path, project: Path) -> None:
    terminal = _Terminal(copy, work)
    check("打开" in terminal.run("--help", "--language", "zh"), "its help is printed as UTF-8")
    terminal.run("demo", _SAMPLE, "--language", "zh")
    read = list(csv.DictReader(terminal.run("read", _SAMPLE).splitlines()))
    check(read and not read[0]["name"].isascii(), f"read prints {len(read):,} Chinese rows")

    ranked = terminal.table("rank", _SAMPLE)
    check(ranked[0]["reasons"] and ranked[0]["class"] == "C", f"rank lists {len(ranked):,}")
    again = terminal.table("rank", copy.native(project))
    check(len(again) == len(ranked), "rank reads the project file that the window saved")
    small = small_sample(work)
    tested = terminal.table("evidence", small)
    methods = {row["method"] for row in tested if row["auc"]}
    check(len(methods) > 1, f"evidence tests {len(methods)} methods")

    planned = terminal.write("计划.xlsx", "plan", _SAMPLE, "--visits", str(_VISITS), "--seed", "1")
    cells = {cell for row in workbook_rows(planned) for cell in row}
    check(sum(row["id"] in cells for row in ranked) >= _VISITS, f"plan draws {_VISITS} visits")
    check(terminal.run("verify", planned.name, _SAMPLE), "verify replays the plan")

    _use_studies(terminal, small)
    refusal = terminal.run("rank", "absent.csv", "--out", "absent.xlsx", status=REFUSED)
    check(not refusal and not (work / "absent.xlsx").exists(), "a missing file is refused")
    check(terminal.used.issuperset(COMMANDS), f"all {len(COMMANDS)} commands were run")


def _use_studies(terminal: _Terminal, folder: str) -> None:
    for name in descriptions():
        forecasts = [row["forecast"] for row in terminal.table("study", name, folder)]
        check(len(set(forecasts)) > 1, f"study {name} forecasts {len(forecasts):,}")
    # Only this loads Optuna, and the models of the paper's set-up.
    tuning = ("--tune", "5", "--optimiser", "bayesian")
    full = terminal.write("研究.xlsx", "study", "greenwashing", folder, "--full", *tuning)
    with ZipFile(full) as parts:
        pictures = [name for name in parts.namelist() if name.endswith(".png")]
    check(pictures, f"a full, tuned study has {len(pictures)} charts")
