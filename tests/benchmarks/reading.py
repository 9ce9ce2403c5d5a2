"""How reading compares with pandas, and how it grows with its input.

    python -m tests.benchmarks.reading [workbook] [growth] [refusals] [province]

Times are CPU seconds, the least of three runs where the input is small enough.
"""

import gc
import io
import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
from rustpy_xlsxwriter import write_worksheets

from engine.jobs.read import read
from engine.tables.sources import Source, load_sources
from tests.benchmarks.inputs import invented, taiwan
from tests.records import TAIWAN
from tests.tabular import outsized, refusal, text_file, workbook


def seconds(work, runs=3):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def reading(sources, runs=3):
    """CPU seconds to read the sources, renamed so that no run finds them in the cache."""
    return seconds(lambda: read([Source(f"_{s.name}", s.data) for s in sources]), runs)


def as_workbook(table, **layout):
    rows = table.astype(object).where(table.notna(), None).to_dict("records")
    options = {option: {"Data": value} for option, value in layout.items()}
    write_worksheets([("Data", rows)], file := io.BytesIO(), **options)
    return Source("large.xlsx", file.getvalue())


def untidy(table):
    """Chinese headers and words, marks for missing, a merged title and a total."""
    words = {name: table[name].map({0: "否", 1: "是"}) for name in table.columns[5:13]}
    table = table.assign(**words, year=table["year"].astype(str) + "年度")
    table = table.astype(object).fillna("--")
    table.loc[len(table), "id"] = "合计"
    headers = {"id": "管制編號", "name": "事業名稱", "year": "年度", "region": "縣市"}
    return as_workbook(
        table.rename(columns=headers), header_row=2, merge_ranges=[(0, 0, 0, 5, "列管事業")]
    )


def large_workbook():
    if not TAIWAN.exists():
        return print("The public records are absent.")
    table = pd.read_csv(TAIWAN)
    tidy, messy = as_workbook(table), untidy(table)
    assert read([tidy]).table.equals(read([Source("a", messy.data)]).table)
    bare = seconds(lambda: pd.read_excel(io.BytesIO(tidy.data), engine="calamine"))
    ours, ours_untidy = reading([tidy]), reading([messy])
    print(f"pandas.read_excel {bare:.2f} s; read {ours:.2f} s ({ours / bare:.2f}x)")
    return print(f"untidy {ours_untidy:.2f} s ({ours_untidy / ours:.2f}x the tidy one)")


def table_rows(number, columns, rows=200):
    values = np.random.default_rng(number).integers(0, 2, (rows, columns)).tolist()
    header = ["id", "year", *(f"flag {number % 3} {place}" for place in range(columns))]
    return [header, *([f"F{number}-{at // 2}", 2018 + at % 2, *v] for at, v in enumerate(values))]


def as_text(number, columns):
    lines = (",".join(map(str, row)) for row in table_rows(number, columns))
    return text_file("\n".join(lines), f"part {number}.csv")


def growth():
    inputs = {
        "files": lambda n: [as_text(number, 10) for number in range(n)],
        "sheets": lambda n: [
            workbook({f"S{number}": table_rows(number, 10) for number in range(n)})
        ],
        "columns": lambda n: [as_text(0, 10 * n)],
    }
    for name, make in inputs.items():
        small, large = reading(make(20)), reading(make(200), 1)
        print(f"ten times the {name}: {small:.2f} s to {large:.2f} s ({large / small:.1f}x)")


def refusals():
    for source, kind in outsized().items():
        start = time.process_time()
        assert refusal(source).kind == kind
        print(f"{source.name}: {kind} in {time.process_time() - start:.2f} s")


def watched(path):
    """Read on a worker thread, set up as the window's are, and time how long this one must wait.

    Waits are counted in the worker's CPU time, so that other processes add little to them.
    """
    sources, chances, waits = load_sources([Path(path)]), [time.process_time()], [0]
    gc.disable()
    sys.setswitchinterval(0.0005)
    with ThreadPoolExecutor(1) as pool:
        clock = time.pthread_getcpuclockid(pool.submit(threading.get_ident).result())
        job = pool.submit(read, sources, progress=lambda _: chances.append(time.process_time()))
        while not job.done():
            before = time.clock_gettime(clock)
            time.sleep(0.002)
            waits.append(time.clock_gettime(clock) - before)
    # Unlike ru_maxrss, this does not start at the parent's.
    peak = int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20
    print(
        f"{Path(path).name}, {len(job.result().table):,} rows: {chances[-1] - chances[0]:.1f} s, "
        f"peak {peak:.2f} GiB, longest stall {1000 * max(waits):.0f} ms, "
        f"at most {np.diff(chances).max():.2f} s between chances to cancel"
    )


def province():
    """Read each input in a process of its own, so that its peak memory can be measured."""
    inputs = [invented(sites, 10, False) for sites in (50_000, 500_000)]
    for path in [taiwan(), *inputs] if TAIWAN.exists() else inputs:
        script = f"from tests.benchmarks.reading import watched; watched({str(path)!r})"
        subprocess.run([sys.executable, "-c", script], check=True)


if __name__ == "__main__":
    PARTS = {
        "workbook": large_workbook,
        "growth": growth,
        "refusals": refusals,
        "province": province,
    }
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
