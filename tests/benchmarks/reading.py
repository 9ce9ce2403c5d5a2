"""How reading compares with pandas, and how it grows with its input.

    python -m tests.benchmarks.reading [workbook] [growth] [refusals] [province]

Times are CPU seconds, the least of three runs where the input is small enough.
"""

import io
import resource
import sys
import time
import zipfile

import numpy as np
import pandas as pd
from rustpy_xlsxwriter import write_worksheets

from engine.jobs.read import read
from engine.problems import Refusal
from engine.tables.sources import Source
from tests.records import TAIWAN
from tests.tabular import text_file, with_cell, workbook, zipped


def seconds(work, runs=3):
    def once():
        start = time.process_time()
        work()
        return time.process_time() - start

    return min(once() for _ in range(runs))


def reading(sources, runs=3):
    """Fresh names, so that nothing is reused from the run before."""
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
    with (
        zipfile.ZipFile(
            file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1
        ) as archive,
        archive.open("a.csv", "w", force_zip64=True) as member,
    ):
        for _ in range(300):
            member.write(bytes(10_000_000))
    bomb = Source("3 GB.zip", file.getvalue())
    far = with_cell(workbook([["id"]]), b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>')
    wide = text_file("id,year" + ",x" * 1_000_000, "a million columns.csv")
    for source in (bomb, zipped([bomb], "nested.zip"), far, wide):
        start = time.process_time()
        try:
            read([source])
        except Refusal as refusal:
            print(
                f"{source.name}: {refusal.problems[0].kind} in {time.process_time() - start:.2f} s"
            )
        else:
            raise AssertionError(f"{source.name} was read")


def province():
    """Run it alone: the peak is that of the whole process."""
    for sites in (50_000, 500_000):
        random, file = np.random.default_rng(0), io.BytesIO()
        file.write(
            b"id,name,year,industry,region,KPU,PES,SEA,EVA,EPC,ISO14001,ISO9001,waste,fines\n"
        )
        flags = [",".join(f"{pattern:07b}") for pattern in range(128)]
        for year in range(2010, 2020):
            drawn = zip(
                random.integers(0, 128, sites).tolist(), random.random(sites).tolist(), strict=True
            )
            rows = (
                f"S{n:08},示例第{n}号企业有限公司,{year},行业{n % 90},区县{n % 120},"
                f"{flags[f]},{1e4 * x:.3f},{f // 120 * n}\n"
                for n, (f, x) in enumerate(drawn)
            )
            file.write("".join(rows).encode())
        source, calls = Source("province.csv", file.getvalue()), [time.process_time()]
        del file
        rows = len(
            read([source], progress=lambda _, calls=calls: calls.append(time.process_time())).table
        )
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(
            f"{rows:,} rows, {len(source.data) / 1e6:.0f} MB: {calls[-1] - calls[0]:.1f} s, peak "
            f"{peak:.2f} GiB, at most {np.diff(calls).max():.2f} s between chances to cancel"
        )


if __name__ == "__main__":
    PARTS = {
        "workbook": large_workbook,
        "growth": growth,
        "refusals": refusals,
        "province": province,
    }
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
