"""The benchmarks' input files, made once and kept in `build/benchmarks`, and a timed process."""

import os
import subprocess
import sys
import time
from pathlib import Path

from tests.records import TAIWAN

FOLDER = Path(__file__).parents[2] / "build" / "benchmarks"
PRODUCT = [sys.executable, "-m", "supervisor_app"]


def timed(*command):
    """Wall seconds and peak GiB of a whole process."""
    start = time.perf_counter()
    process = subprocess.Popen(
        list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )
    _pid, status, usage = os.wait4(process.pid, 0)
    process.returncode = status
    assert status == 0, command
    return time.perf_counter() - start, usage.ru_maxrss / 2**20


def taiwan(every=1, suffix=".xlsx"):
    """A file of the Taiwan records, keeping one enterprise in `every`."""
    return _made(f"taiwan-{every}{suffix}", f"write_taiwan(path, {every})")


def invented(enterprises, years, whole=True):
    """A folder of sample files. Unless `whole`, the indicators and six statement lines only."""
    return _made(
        f"invented-{enterprises}-{years}-{whole}",
        f"write_invented(path, {enterprises}, {years}, {whole})",
    )


def _made(name, call):
    """The file, made on first use in another process, whose memory the benchmark does not count."""
    path = FOLDER / name
    if not path.exists():
        FOLDER.mkdir(parents=True, exist_ok=True)
        draft = path.with_name(f"draft-{name}")
        script = f"from {__name__} import *; path = Path({str(draft)!r}); {call}"
        subprocess.run([sys.executable, "-c", script], check=True)
        draft.rename(path)
    return path


def write_taiwan(path, every):
    import pandas as pd

    table = pd.read_csv(TAIWAN, dtype={"id": str})
    table = table[table["id"].isin(table["id"].drop_duplicates()[::every])]
    match path.suffix:
        case ".xlsx":
            table.to_excel(path, index=False, engine="openpyxl")
        case ".xls":
            table.to_html(path, index=False, na_rep="", encoding="utf-8")
        case ".zip":
            table.to_csv(path, index=False, compression={"method": "zip", "archive_name": "a.csv"})
        case _:
            table.to_csv(path, index=False, sep="\t" if path.suffix == ".tsv" else ",")


def write_invented(path, enterprises, years, whole):
    import io

    from engine.jobs.sample import sample_sources

    path.mkdir(exist_ok=True)
    certification, financials, ratings = sample_sources("en", enterprises, years)
    for source in (certification, financials, ratings) if whole else (certification,):
        (path / source.name).write_bytes(source.data)
    if not whole:
        with (path / financials.name).open("wb") as file:
            for line in io.BytesIO(financials.data):
                file.write(b",".join(line.split(b",", 8)[:8]) + b"\n")
