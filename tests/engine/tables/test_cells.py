"""Single cells and headers are read in all their usual spellings."""

import math

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.tables.cells.periods import period, year_named
from engine.tables.cells.values import (
    UNREADABLE,
    answer,
    decimal_mark,
    grade,
    number,
    plain_text,
    yes_no,
)
from engine.tables.cells.vocabulary import recognise, terms
from engine.tables.sheets.headings import heading
from resources.catalogues import catalogue

FRAGMENTS = [
    "2019",
    "年",
    "民國",
    "108",
    "-",
    ".",
    ",",
    "/",
    "(",
    ")",
    "[单位]",
    "万元",
    "%",
    " ",
    "\n",
    "e",
    "1",
    "0",
    "٣",
    "²",
    "净利润",
    "Q3",
    "Dec",
    "是",
    "99999999999",
    "'",
    "fy",
    "#",
    "½",
    "\0",
]
CELLS = st.one_of(st.text(), st.lists(st.sampled_from(FRAGMENTS), max_size=7).map("".join))


def each(read, texts):
    return {text: read(text) for text in texts.split("|")}


def test_the_usual_words_for_yes_and_no():
    yes = "是|有|达标|達標|通过|已通过|√|✓|Y|yes|TRUE|１|1.0|合格|未超标|Ｙｅｓ"
    no = "否|无|無|不达标|未達標|未通过|×|N|No.|FALSE|0|不合格|超标|non-compliant|未披露"
    assert each(lambda text: yes_no(text, 0), yes) == each(lambda _: 1, yes)
    assert each(lambda text: yes_no(text, 0), no) == each(lambda _: 0, no)


def test_an_answer_may_be_coded_ticked_or_remarked_on():
    yes = "1-是|是（2次）|☑是 □否|超标排放|发现问题已责令整改|不达标（COD）|有，已整改"
    no = "0-否|无违法行为|□是 ☑否|稳定达标|达标排放|未发现问题"
    unclear = "基本达标|是，否|□是 □否|☑是 ☑否|1（待核）"
    for texts, value in ((yes, 1), (no, 0), (unclear, UNREADABLE)):
        assert each(lambda text: answer(text, 1), texts) == dict.fromkeys(texts.split("|"), value)


def test_a_day_without_a_year_is_no_period_and_a_span_counts_by_its_end():
    assert set(each(period, "7月3日|11-05|3/14|3-Jul|12月|2018.12.1-2019.1.5").values()) == {0}
    spans = "2019.01.01-2019.12.31|2019年1-12月|2019年1月至12月|201901-201912|2019.12.31上午9点"
    assert set(each(period, spans).values()) == {20191231}


def test_marks_for_missing_are_unknown_and_other_words_are_unreadable():
    assert all(map(math.isnan, each(lambda t: yes_no(t, 1), "|--|/|N/A|#N/A|null|不详|—").values()))
    assert set(each(lambda text: yes_no(text, 1), "待核实|2|maybe|0.5").values()) == {UNREADABLE}


@pytest.mark.parametrize(
    ("text", "value"),
    {
        "1,234.5": 1234.5,
        "1 234,5": 1234.5,
        "1'234": 1234,
        "１２３．５": 123.5,
        "(1,200)": -1200,
        "−5": -5,
        "5-": -5,
        "12%": 0.12,
        "3.5万元": 35000,
        "1.2亿": 1.2e8,
        "¥1,000": 1000,
        "-$3.50": -3.5,
        "12 t": 12,
        "1.5e3": 1500,
        "12,34,567": 1234567,
        "'-5": -5,
        "5 m": 5,
        "about 5": UNREADABLE,
        "1-2": UNREADABLE,
        "1 2": UNREADABLE,
        "inf": UNREADABLE,
        "1_000": UNREADABLE,
        "<0.5": UNREADABLE,
        "1.2.3": UNREADABLE,
        "2019-01-01": UNREADABLE,
    }.items(),
)
def test_numbers(text, value):
    assert number(text) == value


def test_the_decimal_mark_is_told_from_other_numbers():
    assert decimal_mark(["1.234", "5,5"]) == ","
    assert decimal_mark(["1,234", "0.500"]) == "."
    assert decimal_mark(["1.234.567"]) == ","
    assert decimal_mark(["1,234"]) == ""
    assert decimal_mark(["31.12.2019", "Acme, Inc."]) is None


@pytest.mark.parametrize(
    ("cell", "expected"),
    {
        2019.0: 20190000,
        "2019年度": 20190000,
        "２０１９": 20190000,
        "FY19": 20190000,
        "2,019": 20190000,
        "民國108年": 20190000,
        "108年度": 20190000,
        "108/03/09": 20190309,
        "1080309": 20190309,
        "二〇一九年": 20190000,
        "2019-12-31 00:00:00": 20191231,
        "2019-03-09T23:00:00+08:00": 20190309,
        "31.12.2019": 20191231,
        "12/31/19": 20191231,
        "Dec 31, 2019": 20191231,
        "9-Mar-19": 20190309,
        "2019年3月9日": 20190309,
        43830.0: 20191231,
        "43830": 20191231,
        20191231.0: 20191231,
        "2019Q3": 20190930,
        "2019年报": 20191231,
        "201906": 20190630,
        "2018/19": 20180000,
        "": 0,
        "soon": 0,
        "12": 0,
        3.5: 0,
        "2019-13-45": 0,
    }.items(),
)
def test_periods(cell, expected):
    assert period(cell) == expected


@pytest.mark.parametrize(
    ("text", "year"),
    {
        "环保认证2017.xls": 2017,
        "2019年度企业环境行为表 填报日期：2020年3月5日": 2019,
        "民國108年列管事業": 2019,
        "data_20191231.csv": 2019,
        "截至2019年6月30日": 2019,
        "利润表101844307.zip": 0,
        "export 2024-03-01.csv": 0,
        "2017-2019年汇总": 0,
        "2015-19.xlsx": 0,
        "ISO14001:2015": 0,
        "Exported: 2024": 0,
        "Sheet1": 0,
        "108": 2019,
        "2019年度报表（环办〔2016〕12号）": 2019,
        "2019年度 2020年3月": 2019,
    }.items(),
)
def test_the_year_in_a_title_or_name(text, year):
    assert year_named([text]) == year


@pytest.mark.parametrize(
    ("header", "known"),
    {
        "# Stkcd": "stock_code",
        "ＩＳＯ １４００１": "ISO14001",
        "ISO14001:2015": "ISO14001",
        "是否通過ISO9001認證": "ISO9001",
        "環境違法事件（是/否）": "EVA",
        "TOTAL_ASSETS": "total_assets",
        "资产总计(万元)": "total_assets",
        "资产总计/万元": "total_assets",
        "Revenue in EUR million": "revenue",
        "所有者权益(或股东权益)合计": "total_equity",
        "Stkcd 证券代码": "stock_code",
        "ESG2014": "esg_score",
        "统一社会信用代码（组织机构代码）": "credit_code",
        "被处罚单位名称": "name",
        "处罚决定日期": "date",
        "violation": "",
        "penalised": "",
        "deficiency": "",
        "净利润(同比)": "",
        "净利润(%)": "",
        "净利润率": "",
        "成立日期": "",
        "污染物排放达标(0=是)": "",
        "esg_grade": "",
        "绿色专利申请数": "",
    }.items(),
)
def test_headers(header, known):
    assert heading([header]).known == known


def test_every_label_is_read_back_as_its_own_column():
    chinese = catalogue("zh")
    read_back = {
        name: {
            recognise(label)[0]
            for label in (name, term.label, chinese.pgettext("column", term.label))
        }
        for name, term in terms().items()
        if term.kind
    }
    assert {name: found for name, found in read_back.items() if found != {name}} == {}


def test_the_apostrophe_that_guards_a_formula_comes_off():
    assert each(plain_text, "'=1+1|'000002|=\"007\"|'t Hooft") == {
        "'=1+1": "=1+1", "'000002": "000002", '="007"': "007", "'t Hooft": "'t Hooft",
    }  # fmt: skip


@settings(max_examples=600)
@given(st.one_of(CELLS, st.floats()))
def test_any_cell_gets_a_reading(cell):
    assert period(cell) == 0 or 19500000 <= period(cell) <= 20991231
    assert all(
        isinstance(value, float | int) for value in (number(cell), number(cell, ","), grade(cell))
    )
    assert answer(cell, 1) in (0, 1, UNREADABLE) or math.isnan(answer(cell, 1))


@settings(max_examples=400)
@given(st.lists(CELLS, min_size=1, max_size=3))
def test_any_header_gets_a_reading(cells):
    assert heading(cells).known in ("", *terms())
    assert year_named(cells) == 0 or 1950 <= year_named(cells) <= 2099


@given(st.decimals(-(10**12), 10**12, places=2))
def test_a_number_reads_the_same_in_either_spelling(value):
    english = f"{value:,}"
    assert (
        number(english) == number(english.translate(str.maketrans(",.", ".,")), ",") == float(value)
    )
