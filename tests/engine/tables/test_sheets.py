"""The table, its columns and its years are found however the sheet is laid out."""

from datetime import date

import pytest

from engine.indicators import from_weight
from engine.tables.options import LEFT_OUT, OWN_NAME, Correction, ReadOptions
from engine.tables.problems import LISTED_PER_KIND, TableProblem
from tests.tabular import kinds, lines, panel_of, refusal, text_file, workbook

GROUPED = [
    ["2019年度企业环境行为表"],
    ["填报单位：示例局", None, None, "填报日期：2020年3月5日"],
    ["序号", "企业代码", "环境行为", None, "财务（万元）"],
    [None, None, "排放达标", "环境违法", "净利润"],
    [1, "A1", "达标", "无", 1.5],
    [2, "A2", "超标", "有", "--"],
    [None, "合计", 1, 1, 1.5],
    ["注：数据未经审计"],
]


def as_csv(rows):
    return "\n".join(",".join("" if cell is None else str(cell) for cell in row) for row in rows)


@pytest.mark.parametrize(
    "file", [workbook(GROUPED, merged=["A1:E1", "A3:A4", "B3:B4", "C3:D3"]), as_csv(GROUPED)]
)
def test_a_grouped_header_between_titles_and_footers(file):
    panel = panel_of(file)
    assert lines(panel, "id,year,PES,EVA,net_profit") == ["A1,2019,1,0,15000", "A2,2019,0,1,"]
    assert [problem.place.cell for problem in panel.problems] == ["B7", "A8"]


@pytest.mark.parametrize(
    "text",
    [
        "id,EVA2018,EVA_2019,净利润2018(万元),2019年净利润(万元)\nA1,0,1,1,2",
        "id,2018,,2019,\n,EVA,净利润(万元),EVA,净利润(万元)\nA1,0,1,1,2",
        ",2018年,,2019年,\nid,EVA,净利润,EVA,净利润\n,,万元,,万元\nA1,0,1,1,2",
        "id,EVA,,净利润(万元),\n,2018,2019,2018,2019\nA1,0,1,1,2",
        "单位：万元\nid,指标,2018,2019\nA1,EVA,0,1\nA1,净利润,1,2",
        "id,year,指标,数值,单位\nA1,2018,EVA,0,\nA1,2019,EVA,1,\nA1,2018,净利润,1,万元\n"
        "A1,2019,净利润,20,千元",
        "2018年\nid,EVA,净利润\nA1,0,1万元\n\n2019年\nid,EVA,净利润\nA1,1,2万元",
        "2018年\nid,EVA,净利润\nA1,0,10000\n\n2019年\n净利润(万元),id,EVA\n2,A1,1",
        "Company,Acme\nExported,2024-03-01\nid,year,EVA,net profit\n"
        "A1,2018,0,10000\nA1,2019,1,20000",
        'id,EVA18,EVA2018,EVA2019,"净利润\n[报告期]2018年报\n[单位]万元\n[币种]人民币",'
        "净利润_2019_万元\nA1,x,0,1,1,2",
        "id,year,EVA,净利润\n,,(flag),万元\nA1,2018,0,1\nA1,2019,1,2",
        "2018年,,,,2019年\nid,EVA,净利润(万元),,id,EVA,净利润(万元)\nA1,0,1,,A1,1,2",
        "id,year,季度,EVA,净利润\nA1,2018,4,0,10000\nA1,2019,4,0,20000\nA1,2019,2,1,90000",
        "id,year,EVA,净利润\nA1,2018,0,10000\nA1,2019,1,20000\n\nDistrict,Count\nNorth,2019",
        "id,year,EVA,净利润\nA1,2018,0,1\nA1,2019,1,2\n注：单位为万元。",
        "id,date,EVA,net profit (EUR 000)\nA1,18/12/31,0,10\nA1,19/12/31,1,20",
        "id,year,EVA,净利润\nA1,2018,0,10000\nid,year,EVA,净利润\nA1,2019,1,20000",
        '企业代码,年度,环境违法事件,净利润\n,,,\n A1 ,107年,否,"10,000"\nA1,108年,是,２万',
        "id,EVA2018,EVA2019,净利润[报告期]2018年报,净利润[报告期]2019中报,"
        "净利润[报告期]2019年报\nA1,0,1,10000,7,20000",
    ],
)
def test_many_layouts_of_the_same_two_years(text):
    assert lines(panel_of(text), "id,year,EVA,net_profit") == ["A1,2018,0,10000", "A1,2019,1,20000"]


def test_headers_that_are_only_years_take_the_name_of_the_sheet():
    panel = panel_of(
        workbook({"华证ESG评级": [["证券代码", 2018, 2019], [2, "BB", "AAA"], [4, "CCC", None]]})
    )
    assert lines(panel, "id,year,esg_score") == ["000002,2018,5", "000002,2019,9", "000004,2018,3"]


def test_a_grade_is_read_on_the_scale_of_its_whole_column():
    assert lines(panel_of("id,year,ESG\nA,2019,B\nB,2019,B+\nC,2019,A+"), "esg_score") == [
        "3",
        "4",
        "6",
    ]
    assert lines(panel_of("id,year,ESG\nA,2019,B\nB,2019,CCC"), "esg_score") == ["4", "3"]


def test_merged_ids_and_years_apply_to_each_row():
    rows = [["id", "year", "EVA"], ["A", 2018, 0], [None, 2019, 1], ["B", 2018, 1], [None, 2019, 0]]
    expected = ["A,2018,0", "A,2019,1", "B,2018,1", "B,2019,0"]
    assert lines(panel_of(workbook(rows, merged=["A2:A3", "A4:A5"])), "id,year,EVA") == expected
    assert lines(panel_of(as_csv(rows)), "id,year,EVA") == expected


def test_a_year_comes_from_the_title_then_the_sheet_then_the_file():
    rows = [["id", "EVA"], ["A", 0]]
    assert panel_of(workbook({"2018": [["Report 2017"], *rows]}, "2019.xlsx")).years == (2017,)
    assert panel_of(workbook({"2018": rows}, "2019.xlsx")).years == (2018,)
    assert panel_of(workbook(rows, "2016/data.xlsx")).years == (2016,)
    assert panel_of(workbook(rows), options=ReadOptions(years={"book.xlsx": 2015})).years == (2015,)
    assert refusal(workbook(rows, "2017-2019.xlsx")).kind == TableProblem.NO_YEAR


def test_a_title_copied_from_sheet_to_sheet_does_not_merge_the_years():
    rows = [["2018年企业环境行为表"], ["id", "EVA"], ["A", 0]]
    assert panel_of(workbook({"2018": rows, "2019": rows})).years == (2018, 2019)


def test_a_list_printed_in_two_columns():
    text = "2019年\n序号,企业名称,EVA,序号,企业名称,EVA\n1,a,0,3,c,1\n2,b,1,,,"
    assert lines(panel_of(text), "id,year,EVA") == ["a,2019,0", "b,2019,1", "c,2019,1"]


def test_a_text_file_that_stops_within_a_row_is_pointed_out():
    assert kinds(panel_of("id,year,EVA,SEA\nA,2019,1,0\nB,2019,0")) == ["ends_early"]


def test_a_failed_visit_stands_before_its_column_is_an_indicator():
    panel = panel_of(
        "id,date,Result\nA,2019-03-04,Fail\nA,2019-11-25,Pass", "id,year,Result\nB,2019,Fail"
    )
    assert lines(panel, "id,Result") == ["A,0", "B,0"]


def test_a_row_that_cannot_be_placed_is_reported_with_its_cell():
    panel = panel_of("id,year,EVA\nA,2019,0\nB,soon,1\n,2019,1\nC,2091,0\nD,2019,1,5\nE,2019,0")
    assert lines(panel, "id") == ["A", "E"]
    assert {p.place.cell for p in panel.problems} == {"B3", "A4", "B5", "D6"}


def test_an_enterprise_may_be_called_total():
    panel = panel_of("id,name,year,EVA\nF1,Total,2019,0\nF2,注塑厂,2019,1\n,Total,,1")
    assert lines(panel, "id,name") == ["F1,Total", "F2,注塑厂"]


def test_a_list_of_one_column_loses_no_site():
    yearly = "id,name,year,EVA\nABC,*ST甲,2019,0\nB,Firm (1),2019,1"
    assert list(panel_of(yearly, "id\nABC\nXYZ").register["id"]) == ["ABC", "XYZ"]
    names = "name\n*ST甲\nFirm (1)\nFirm (2)"
    assert list(panel_of(yearly, names).register["id"]) == ["ABC", "B", "Firm (2)"]


def test_twin_columns_are_corrected_one_at_a_time():
    text = "id,year,result,result\nA,2019,0,1\nB,2019,1,0"
    (report,) = panel_of(text).reading.tables
    corrections = {report.layout: Correction(columns={report.columns[3].key: "SEA"})}
    panel = panel_of(text, options=ReadOptions(corrections=corrections))
    assert lines(panel, "result,SEA") == ["0,1", "1,0"]


def test_verdicts_follow_the_sense_of_their_column():
    text = "id,year,是否超标,检查结果,排放达标\nA,2019,达标,合格,未超标\nB,2019,超标,不合格,超标"
    assert lines(panel_of(text), "是否超标,检查结果,PES") == ["0,1,1", "1,0,0"]
    weighted = panel_of(text, indicators=[from_weight("检查结果", -1)])
    assert lines(weighted, "检查结果") == ["0", "1"]


def test_an_unknown_column_keeps_its_name_and_its_unit():
    panel = panel_of(
        "id,year,罚款(万元),violation,邮编,Share (%)\n"
        "A,2019,3,no,100000,5%\nB,2019,5000元,yes,200000,7"
    )
    assert lines(panel, "罚款(万元),violation,邮编,Share (%)") == ["3,0,100000,5", "0.5,1,200000,7"]
    assert set(panel.numbers) == {"罚款(万元)", "violation", "Share (%)"}


def test_economic_value_added_is_not_a_violation():
    panel = panel_of("id,year,EVA\n" + "\n".join(f"F{n},2019,{n}234.5" for n in range(6)))
    assert "EVA" not in panel.table and "EVA (2)" in panel.numbers


def test_counts_under_an_incident_are_yes_but_a_stray_two_is_unknown():
    def read(values):
        return lines(
            panel_of("id,year,EVA\n" + "\n".join(f"F{n},2019,{v}" for n, v in enumerate(values))),
            "EVA,year",
        )

    assert read("0232") == ["0,2019", "1,2019", "1,2019", "1,2019"]
    assert read("0121") == ["0,2019", "1,2019", ",2019", "1,2019"]


def test_the_better_of_two_headers_takes_the_known_name():
    panel = panel_of("id,year,营业总收入,营业收入,EVA,EVA\nA,2019,7,5,0,1")
    assert lines(panel, "revenue,营业总收入,EVA,EVA (2)") == ["5,7,0,1"]
    assert kinds(panel) == ["same_header"]


def test_a_spreadsheet_error_is_unknown_and_reported():
    panel = panel_of(
        workbook(
            [
                ["id", "date", "净利润"],
                ["A", date(2019, 12, 31), "#DIV/0!"],
                ["B", date(2019, 12, 31), 2],
            ]
        )
    )
    assert lines(panel, "id,net_profit") == ["A,", "B,2"]
    assert [(p.place.cell, p.details["value"]) for p in panel.problems] == [("C2", "#DIV/0!")]


def test_problems_of_one_kind_are_counted_beyond_the_first_few():
    rows = "".join(f"F{n},2019,{'maybe' if n % 2 else 0}\n" for n in range(400))
    *listed, more = panel_of("id,year,EVA\n" + rows).problems
    assert len(listed) == LISTED_PER_KIND and more.details["count"] == 200 - LISTED_PER_KIND


def test_a_number_that_could_have_either_mark_is_pointed_out():
    text = "id;year;revenue\nA;2019;1.234"
    assert kinds(panel_of(text)) == ["ambiguous_number"]
    assert lines(panel_of(text, options=ReadOptions(decimal_mark=",")), "revenue") == ["1234"]


def test_columns_can_be_mapped_and_a_slip_is_refused():
    text = "Plant ref x,When,Bad thing,Notes\nA,2019,yes,hm"
    mapped = {"plant ref x": "id", "When": "year", "Bad thing": "EVA", "Notes": LEFT_OUT}
    panel = panel_of(text, options=ReadOptions(mapped))
    assert lines(panel, "id,year,EVA") == ["A,2019,1"] and "Notes" not in panel.table
    assert (
        refusal(text, options=ReadOptions(mapped | {"Nope": "SEA"})).kind
        == TableProblem.NO_SUCH_COLUMN
    )
    assert (
        refusal(text, options=ReadOptions(mapped | {"Notes": "EVAA"})).kind
        == TableProblem.NO_SUCH_NAME
    )


def test_a_correction_holds_for_next_years_file():
    def file(year, value):
        return text_file(f"厂号,坏事{year},净利润{year}\nA,{value},5", f"{year}.csv")

    (report,) = panel_of(file(2018, 0), lenient=True).reading.tables
    assert report.problem.kind == TableProblem.NO_ID and report.preview[1] == ("A", "0", "5")
    correction = Correction(columns={"厂号": "id", "坏事": "EVA", "净利润": OWN_NAME})
    panel = panel_of(file(2019, 1), options=ReadOptions(corrections={report.layout: correction}))
    assert lines(panel, "id,year,EVA") == ["A,2019,1"] and "net_profit" not in panel.table
