"""Known records, written out in layouts drawn at random, are read back exactly."""

import csv
import io
from datetime import date
from random import Random

import pytest

from tests.tabular import lines, panel_of, text_file, workbook, zipped

HEADERS = {
    "id": ["证券代码", "股票代碼", "Stkcd", "Stock code", " 证券 代码"],
    "name": ["企业名称", "证券简称", "ShortName", "Company Name"],
    "year": ["年度", "会计年度", "统计截止日期", "Year"],
    "EVA": ["环境违法事件", "是否发生环境违法行为", "EnvViolation", "环境\n违法"],
    "assets": ["资产总计({})", "总资产（{}）", "资产总额/{}", "资产总计\n[单位] {}"],
}
IDS = [int, "{:06}".format, "{:06}.SZ".format, "SZ{:06}".format, "\t{:06}".format]
YEARS = [int, "{}年度".format, "{}/12/31".format, lambda year: date(year, 12, 31)]
ANSWERS = [(0, 1), "否是", "无有", "×√", "NY", (False, True), ("0-否", "1-是")]
AMOUNTS = [float, "{:,.2f}".format, " {} ".format]
UNITS = {"元": 1, "万元": 10**4, "亿元": 10**8}
ENCODINGS = ["utf-8", "utf-8-sig", "utf-16", "gb18030"]


def drawn_rows(random, records):
    """A header and rows for records of (code, year, violation, assets in hundreds of millions)."""
    spell_id, spell_year, answers, spell_amount, unit, missing = map(
        random.choice, (IDS, YEARS, ANSWERS, AMOUNTS, list(UNITS), ["", "--", "/", "N/A"])
    )
    rows = [[random.choice(each).format(unit) for each in HEADERS.values()]]
    for code, year, violation, assets in records:
        amount = missing if assets is None else spell_amount(assets * 10**8 / UNITS[unit])
        answer = missing if violation is None else answers[violation]
        rows.append(
            [spell_id(code), f"示例第{code}号化工有限公司", spell_year(year), answer, amount]
        )
    order = random.sample(range(5), 5)
    return [[row[place] for place in order] for row in rows]


def decorated(random, rows):
    def maybe(*extra):
        return list(extra) if random.random() < 0.5 else []

    if maybe(True):
        rows = [[number or "序号", *row] for number, row in enumerate(rows)]
    middle = random.randrange(2, len(rows) + 1)
    rows = [
        *maybe(["附件1"]),
        *maybe(["企业环境行为统计表"], ["填报单位：示例局", "", "填报日期：2021年3月5日"]),
        *maybe([]),
        *rows[:middle],
        *maybe([]),
        *maybe(rows[0]),
        *rows[middle:],
        *maybe(["合计", "", 3]),
        *maybe([], ["注：数据未经审计。"], ["数据来源：示例局"]),
    ]
    margin = maybe("")
    return [margin + row for row in rows]


def written(random, rows):
    if random.random() < 0.3:
        return workbook(rows)
    ending, separator = random.choice(["\n", "\r\n"]), random.choice(",;\t")
    csv.writer(text := io.StringIO(), delimiter=separator, lineterminator=ending).writerows(rows)
    source = text_file(text.getvalue(), encoding=random.choice(ENCODINGS))
    return zipped([source]) if random.random() < 0.2 else source


@pytest.mark.parametrize("seed", range(4))
def test_a_drawn_layout_reads_back_as_its_records(seed):
    random = Random(seed)
    for _ in range(50):
        records = [
            (code, year, random.choice([0, 0, 1, None]), random.choice([0.25, 12.5, 1234, None]))
            for code in sorted(random.sample(range(1, 3000), random.randint(2, 6)))
            for year in (2018, 2019)
        ]
        rows = decorated(random, drawn_rows(random, random.sample(records, len(records))))
        expected = [
            f"{code:06},{year},{'' if flag is None else flag},{int(size * 10**8) if size else ''}"
            for code, year, flag, size in records
        ]
        assert lines(panel_of(written(random, rows)), "id,year,EVA,total_assets") == expected, rows
