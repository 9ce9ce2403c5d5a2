"""Every command, as a whole process, and the main job beside the analyst's notebook."""

import shutil
import subprocess
import sys

from tests.benchmarks.inputs import FOLDER, PRODUCT, invented, taiwan, timed
from tests.records import ALABAMA, GEORGIA, SHARED, TAIWAN, WEIGHTS, weight_options

NOTEBOOK = SHARED / "peers" / "notebook.py"
OUT = FOLDER / "out.xlsx"


def best(runs, *command):
    return min(timed(*command)[0] for _ in range(runs))


def beside_the_notebook():
    pairs = [f"{name}={weight}" for name, weight in WEIGHTS[TAIWAN].items()]
    for size, every, runs in (("small", 10, 3), ("large", 1, 1)):
        file = taiwan(every)
        theirs = best(runs, sys.executable, NOTEBOOK, file, OUT, *pairs)
        ours = best(3, *PRODUCT, "rank", file, *weight_options(TAIWAN), "--out", OUT)
        print(f"{size} job: notebook {theirs:.2f} s, rank {ours:.2f} s, {theirs / ours:.1f}x")


def formats():
    files = [taiwan(10, suffix) for suffix in (".csv", ".tsv", ".zip", ".xlsx", ".xls")]
    if shutil.which("soffice"):
        for kind in ("xls", "ods"):
            files.append(FOLDER / kind / f"{files[3].stem}.{kind}")
            if not files[-1].exists():
                convert = ["soffice", "--headless", "--convert-to", kind, files[3], "--outdir"]
                subprocess.run([*convert, files[-1].parent], check=True, capture_output=True)
    times = [best(2, *PRODUCT, "read", file) for file in files]
    for file, seconds in zip(files, times, strict=True):
        name = str(file.relative_to(FOLDER))
        print(f"read {name:24}{seconds:6.2f} s  {seconds / times[0]:.1f}x the CSV")


def every_command(title, *inputs, studies=()):
    jobs = {
        "rank": ["rank", *inputs, "--out", OUT],
        "read": ["read", *inputs],
        "rank to CSV": ["rank", *inputs, "--out", OUT.with_suffix(".csv")],
        "rank with SHAP": ["rank", *inputs, "--shap", "--out", OUT],
        "evidence": ["evidence", *inputs, "--out", OUT],
        "evidence to CSV": ["evidence", *inputs, "--out", OUT.with_suffix(".csv")],
        "plan": ["plan", *inputs, "--visits", 300, "--out", OUT],
        **{f"study {name}": ["study", name, *inputs, "--out", OUT] for name in studies},
    }
    print(title)
    times = {}
    for name, job in jobs.items():
        times[name], memory = timed(*PRODUCT, *job)
        ratio = times[name] / times["rank"]
        print(f"  {name:22}{times[name]:6.2f} s  {ratio:4.1f}x rank  {memory:.2f} GiB")


if __name__ == "__main__":
    for size in (3700, 30_000):
        every_command(
            f"{size:,} invented enterprises",
            invented(size, 5),
            studies=("greenwashing", "esg", "innovation", "disclosure"),
        )
    if TAIWAN.exists():
        for records in (TAIWAN, ALABAMA, GEORGIA):
            every_command(records.name, records, *weight_options(records))
        formats()
        if NOTEBOOK.exists():
            beside_the_notebook()
