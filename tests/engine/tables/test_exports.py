"""The lists and forms of environmental bureaus, and the exports of data vendors."""

import pytest
from stdnum.cn import uscc

from engine.tables.options import ReadOptions
from engine.tables.problems import TableProblem
from tests.tabular import kinds, lines, panel_of, refusal, text_file, workbook

A, B, BUREAU = (
    code + uscc.calc_check_digit(code) for code in (f"91320500MA100000{n}" for n in "129")
)
YEARLY = (
    f"统一社会信用代码,企业名称,年度,ISO14001\n{A},甲化工有限公司,2019,是\n{B},乙电镀厂,2019,否"
)


def test_a_penalty_belongs_to_the_party_and_the_day_of_the_decision():
    penalties = (
        "处罚机关统一社会信用代码,行政相对人代码_1,立案时间,处罚决定日期\n"
        f"{BUREAU},{B},2018-12-20,2019/2/1"
    )
    assert lines(panel_of(YEARLY, penalties), "id,year,EVA") == [f"{A},2019,", f"{B},2019,1"]


@pytest.mark.parametrize(
    ("header", "cells"), [("是否公开", "是是"), ("是否整改", "是否"), ("案由", ["超标"] * 2)]
)
def test_a_yes_or_no_about_the_case_does_not_hide_the_penalty(header, cells):
    text = f"当事人名称,{header}\n甲化工有限公司,{cells[0]}\n乙电镀厂,{cells[1]}"
    assert lines(panel_of(YEARLY, text_file(text, "2019年行政处罚.csv")), "EVA") == ["1", "1"]


def test_a_table_that_says_who_was_fined_is_no_list_of_penalties():
    panel = panel_of(text_file("企业名称,水,气\n甲,0,0\n乙,1,0", "2019年行政处罚.csv"))
    assert "EVA" not in panel.table


VISITS = "抽查对象名称,抽查时间,环境违法\n甲,7月3日,无\n乙,11-05,有\n丙,12.15,无"


def test_days_without_a_year_take_the_tables():
    expected = ["丙,2019,0", "乙,2019,1", "甲,2019,0"]
    assert lines(panel_of("2019年双随机抽查结果\n" + VISITS), "id,year,EVA") == expected
    assert refusal(VISITS).kind == TableProblem.NO_YEAR
    said = ReadOptions(years={"tablea.csv": 2019})
    assert lines(panel_of(VISITS, options=said), "id,year,EVA") == expected


def test_years_of_two_digits_but_not_a_stray_one():
    assert panel_of("id,年度,EVA\nA,18,1\nA,19,0").years == (2018, 2019)
    assert kinds(panel_of("id,年度,EVA\nA,2018,1\nA,2019,0\nB,12,0")) == ["row_without_year"]


def test_one_failed_sample_fails_the_year():
    samples = "企业名称,{},是否达标\n甲,2019-03-05,是\n甲,2019-11-05,否\n乙,2019-11-06,是"
    assert lines(panel_of(samples.format("监测日期")), "id,PES") == ["乙,1", "甲,0"]
    assert lines(panel_of(samples.format("检查日期")), "id,是否达标") == ["乙,1", "甲,0"]


def test_a_list_of_key_polluters_is_the_register_until_it_is_called_complete():
    listed = text_file("序号,单位名称\n1,乙电镀厂", "2019年重点排污单位名录.csv")
    assert list(panel_of(YEARLY, listed).register["id"]) == [B]
    complete = ReadOptions(absent_means_none=(listed.name,))
    assert lines(panel_of(YEARLY, listed, options=complete), "KPU") == ["0", "1"]


def test_a_years_results_in_words_do_not_shrink_the_register():
    results = "2019年度企业环境信用评价结果\n企业名称,评价结果\n乙电镀厂,红牌"
    assert len(panel_of(YEARLY, results).register) == 2


def test_a_district_in_which_everyone_offended_stays_in_the_register():
    header = ["企业名称", "环境违法事件"]
    book = workbook({"东区": [header, ["甲", "是"]], "西区": [header, ["乙", "否"]]}, "2019.xlsx")
    assert len(panel_of(book).register) == 2


def test_permit_numbers_meet_credit_codes_through_the_name():
    permits = f"许可证编号,单位名称,行业类别\n{A}001P,甲化工有限公司,化工\n{BUREAU}001V,丙厂,纺织"
    panel = panel_of(YEARLY, permits)
    assert lines(panel, "id,industry") == [f"{A},化工", f"{B},"]
    assert list(panel.register["id"]) == [A, f"{BUREAU}001V"] and kinds(panel) == ["linked_by_name"]


def test_a_name_with_its_former_one_is_offered():
    panel = panel_of(YEARLY, "企业名称,年度,EVA\n甲化工有限公司（原甲化工厂）,2019,1")
    assert [each.id for each in panel.reading.near_matches] == [A]


@pytest.mark.parametrize("merged", [["A1:A2", "B1:C1", "D1:E1"], []])
def test_boxes_for_yes_and_no(merged):
    form = [
        ["企业名称", "污染物排放达标情况", None, "是否发生环境违法", None],
        [None, "达标", "超标", "是", "否"],
        ["A", "√", None, None, "√"],
        ["B", None, "√", "√", None],
        ["C", None, None, "√", "√"],
    ]
    panel = panel_of(workbook(form, "2019.xlsx", merged))
    assert lines(panel, "id,PES,EVA") == ["A,1,0", "B,0,1", "C,,"]
    assert [problem.place.cell for problem in panel.problems] == ["D5"]


def test_dittos_hints_and_totals_that_count_enterprises():
    form = """区县,企业名称,年度,环境违法事件
        （填写全称）,（填写全称）,2019,（填是/否）
        东区,例：某某公司,2019,是
        东区,A,2018,2次
        同上,同上,2019,否
        〃,B,同上,否
        东区小计,2家,2019,1"""
    panel = panel_of(form)
    assert lines(panel, "id,year,region,EVA") == ["A,2018,东区,1", "A,2019,东区,0", "B,2019,东区,0"]
    assert kinds(panel) == ["not_data"] * 3


def test_ids_and_names_are_told_by_their_values_under_an_unknown_header():
    assert lines(panel_of(",rptDate,ESG\n000002.SZ,20191231,70"), "id,year") == ["000002,2019"]
    assert lines(panel_of("业户,年度,EVA\n甲化工有限公司,2019,0"), "id") == ["甲化工有限公司"]
    assert refusal("供应商,年度,EVA\n甲化工有限公司,2019,0").kind == TableProblem.NO_ID


def test_a_csmar_query_across_tables():
    text = (
        "FS_Combas.Stkcd,FS_Combas.Accper,FS_Combas.A001000000,log.assets,行业代码A,行业名称C\n"
        "2,2019-12-31,100,4.6,0003,房地产业"
    )
    assert lines(panel_of(text), "id,industry,total_assets,log.assets") == [
        "000002,房地产业,100,4.6"
    ]


def test_a_second_id_is_no_figure_to_forecast_from():
    assert panel_of("Symbol,InstitutionID,年度,EVA\n2,101775,2019,0").numbers == ("EVA",)


def test_of_quarterly_ratings_the_last_stands():
    days = {"01-31": 72, "04-30": 80, "07-31": 90, "10-31": 86}
    rows = "".join(f"000002.SZ,2019-{day},{score}\n" for day, score in days.items())
    panel = panel_of(text_file("证券代码,评级日期,综合得分\n" + rows, "华证ESG评级.csv"))
    assert lines(panel, "esg_score") == ["86"] and not panel.flags
    assert "esg_score" not in panel_of("证券代码,评级日期,综合得分\n" + rows).table


def test_the_latest_figure_is_not_spread_over_earlier_years():
    text = (
        "证券代码,净利润[报告期]2018年报,净利润[报告期]2019年报,营业收入[报告期]最新一期\n2,1,2,9"
    )
    panel = panel_of(text)
    assert "revenue" not in panel.table and kinds(panel) == ["column_without_year"]


def test_a_title_names_what_the_years_hold():
    firms = "证券代码,年度,省份,EVA\n2,2019,广东省,0"
    assets = "上市公司总资产数据\n单位：亿元\n代码,2018,2019\n000002,1,2"
    output = "数据库：分省年度数据\n指标：地区生产总值(亿元)\n地区,2019年,2018年\n广东省,3,4"
    panel = panel_of(firms, assets, output)
    assert lines(panel, "year,total_assets,地区生产总值(亿元)")[-1] == "2019,200000000,3"


def test_a_table_by_group_matches_on_its_code_or_its_name():
    firms = "id,年度,行业代码,行政区划代码,EVA\nA,2019,C26,320505,0\nB,2019,C17,320506,1"
    industries = "行业代码,行业名称,年度,HHI\nC26,化工,2019,0.1\nC17,纺织,2019,0.2"
    regions = "行政区划代码,区县,年度,GDP\n320505,东区,2019,5\n320506,西区,2019,6"
    assert lines(panel_of(firms, industries, regions), "HHI,GDP") == ["0.1,5", "0.2,6"]
