"""Files of different layouts join into one Panel."""

from datetime import date

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.jobs.read import read
from engine.tables.options import LastYear, ReadOptions
from engine.tables.problems import TableProblem
from engine.tables.sources import load_sources
from tests.records import DATA, needs_records
from tests.tabular import kinds, lines, panel_of, refusal, text_file, workbook

YEARLY = """
    id,name,year,region,KPU
    A,甲化工有限公司,2018,广东省,0
    A,甲化工有限公司,2019,广东省,1
    B,乙钢铁有限公司,2018,北京市,0
    B,乙钢铁有限公司,2019,北京市,0
"""
PENALTIES = text_file(
    """
    企业代码,处罚日期,罚款金额
    A,2018-03-04,10
    A,2018-11-20,5
    A,2018-11-20,5
    Z,2019-12-02,7
    """,
    "penalties.csv",
)
COMPLETE = ReadOptions(absent_means_none=("penalties.csv",))


def test_a_stock_code_is_one_firm_in_every_spelling():
    panel = panel_of("id,year,EVA\n2,2016,0\n000002,2017,0\n000002.SZ,2018,1\nsz000002,2019,0")
    assert set(panel.table["id"]) == {"000002"}


def test_other_ids_stay_as_written():
    assert lines(panel_of("id,year,EVA\n007,2019,0\n7,2019,1\n1E5,2019,0"), "id") == [
        "007",
        "1E5",
        "7",
    ]


def test_zeros_that_one_file_lost_are_taken_from_another():
    panel = panel_of("id,year,EVA\n0012,2019,0", workbook([["id", "year", "SEA"], [12, 2019, 0]]))
    assert lines(panel, "id,EVA,SEA") == ["0012,0,0"]


@pytest.mark.parametrize("code", [9.19999990001050e17, "919999990001051000", "9,19999E+17"])
def test_codes_that_excel_has_rounded_are_refused(code):
    rows = [["统一社会信用代码", "年度", "EVA"], ["91999999000105001A", 2019, 0], [code, 2019, 1]]
    problem = refusal(workbook(rows))
    assert (problem.kind, problem.place.cell) == (TableProblem.IDS_DESTROYED, "A3")


def test_a_mistyped_credit_code_is_kept_and_reported():
    panel = panel_of(
        "统一社会信用代码,年度,EVA\n91999999000105001A,2019,0\n91999999000105001B,2019,1"
    )
    assert len(panel.table) == 2 and [p.place.cell for p in panel.problems] == ["A3"]


def test_a_table_with_two_ids_links_the_files_that_have_one():
    panel = panel_of(
        "Symbol,InstitutionID,year,EVA\n000105,100105,2019,0",
        "Institution ID,year,SEA\n100105,2019,0",
    )
    assert lines(panel, "id,EVA,SEA") == ["000105,0,0"]


def test_a_databases_record_number_is_not_the_enterprise():
    rows = "".join(f"{n + 1},F{n % 3},{2016 + n // 3},{n % 2}\n" for n in range(9))
    assert set(panel_of("ID,Facility ID,year,EVA\n" + rows).table["id"]) == {"F0", "F1", "F2"}


def test_names_match_exactly_and_near_ones_wait_for_the_user():
    named = "企业名称,年度,SEA\n甲化工 有限公司,2019,0\n乙钢铁股份有限公司,2019,1"
    panel = panel_of(YEARLY, named)
    assert lines(panel, "id,SEA")[1::2] == ["A,0", "B,"] and len(panel.table) == 5
    assert [(m.name, m.id) for m in panel.reading.near_matches] == [("乙钢铁股份有限公司", "B")]
    confirmed = panel_of(YEARLY, named, options=ReadOptions(same_as={"乙钢铁股份有限公司": "B"}))
    assert lines(confirmed, "id,SEA") == ["A,", "A,0", "B,", "B,1"]


def test_a_name_that_two_enterprises_share_matches_neither():
    panel = panel_of("id,name,year,EVA\nA,Acme,2019,0\nB,Acme,2019,0\n,Acme,2019,1")
    assert lines(panel, "id,EVA") == ["A,0", "Acme,1", "B,0"] and "ambiguous_name" in kinds(panel)


def test_statements_keep_the_consolidated_year_end():
    panel = panel_of("""
        id,date,statement,revenue
        A,2018-12-31,consolidated,1
        A,2018-12-31,separate,2
        A,2019-09-30,consolidated,3
        B,2018-12-31,separate,4
        C,2019-03-31,consolidated,5
        D,2018-12-31,parent,6
    """)
    assert lines(panel, "id,year,revenue") == ["A,2018,1", "B,2018,4", "C,2019,5"]


def test_tables_by_region_industry_and_year_attach_without_adding_rows():
    panel = panel_of(
        YEARLY,
        "省份,年份,GDP\n广东,2018,9\n广东,2019,10\n北京,2019,3\n上海,2019,4",
        "year,rate\n2018,0.5\n2020,0.7",
        "地区,规制2018,规制2019\n北京,2,4\n广东,6,8",
    )
    assert lines(panel, "id,year,GDP,rate,规制") == [
        "A,2018,9,0.5,6",
        "A,2019,10,,8",
        "B,2018,,0.5,2",
        "B,2019,3,,4",
    ]


def test_a_list_of_sites_is_the_register_and_supplies_what_they_are():
    panel = panel_of(YEARLY, text_file("企业代码,行业\nA,化工\nN,造纸", "2024年企业名录.csv"))
    assert panel.register.to_numpy().tolist() == [
        ["A", "甲化工有限公司", "化工", "广东省"],
        ["N", "", "造纸", ""],
    ]
    assert lines(panel, "id,industry") == ["A,化工", "A,化工", "B,", "B,"]


def test_a_list_that_matches_nobody_does_not_become_the_register():
    panel = panel_of(YEARLY, "name,region\nInspector 1,North\nInspector 2,South")
    assert list(panel.register["id"]) == ["A", "B"] and "not_the_register" in kinds(panel)


def test_financials_and_events_never_change_the_register():
    panel = panel_of(YEARLY, PENALTIES, "id,year,revenue\nA,2020,5\nQ,2019,6")
    assert list(panel.register["id"]) == ["A", "B"]


def test_absence_from_a_list_is_unknown_until_the_user_says_otherwise():
    panel = panel_of(YEARLY, PENALTIES)
    assert lines(panel, "id,EVA,罚款金额") == ["A,1,15", "A,,", "B,,", "B,,", "Z,1,7"]
    assert "only_positive" in kinds(panel)
    complete = panel_of(YEARLY, PENALTIES, options=COMPLETE)
    assert lines(complete, "id,EVA,罚款金额") == ["A,1,15", "A,0,0", "B,0,0", "B,0,0", "Z,1,7"]


def test_a_complete_list_gives_every_site_a_record_for_its_years_only():
    panel = panel_of("id,name\nA,a\nN,n", PENALTIES, options=COMPLETE)
    assert lines(panel, "id,year,EVA") == [
        "A,2018,1",
        "A,2019,0",
        "N,2018,0",
        "N,2019,0",
        "Z,2019,1",
    ]


def test_a_table_of_ticks_and_blanks_lists_everyone():
    ticks = "id,year,EVA\nA,2018,√\nB,2018,\nA,2019,\nC,2019,√"
    assert list(panel_of(ticks).register["id"]) == ["A", "C"]
    complete = panel_of(ticks, options=ReadOptions(absent_means_none=("tablea.csv",)))
    assert lines(complete, "id,EVA") == ["A,1", "A,0", "B,0", "C,1"]


def test_a_region_has_one_spelling():
    panel = panel_of("id,year,region,EVA\nA,2019,NORTH,0\nB,2019,North,1\nC,2019,North,0")
    assert set(panel.table["region"]) == {"North"}


def log(last_month):
    visits = [(2018, month) for month in range(1, 13)] + [
        (2019, 1 + n % last_month) for n in range(12)
    ]
    return "id,检查日期,EVA\n" + "".join(
        f"F{n % 5},{y}-{m}-{10 + n % 9},{n % 2}\n" for n, (y, m) in enumerate(visits)
    )


def test_a_last_year_is_unfinished_if_it_is_this_year_or_stops_short():
    assert panel_of(log(12)).unfinished_year is None
    assert panel_of(log(4)).unfinished_year == 2019
    assert panel_of(f"id,year,EVA\nA,{date.today().year},0").unfinished_year == date.today().year
    assert panel_of("id,date,EVA\nA,2018-06-30,0\nA,2019-06-30,0").unfinished_year is None


def test_the_user_can_overrule_the_last_year():
    assert (
        panel_of(log(4), options=ReadOptions(last_year=LastYear.FINISHED)).unfinished_year is None
    )
    assert (
        panel_of(YEARLY, options=ReadOptions(last_year=LastYear.UNFINISHED)).unfinished_year == 2019
    )


def test_field_results_add_history_and_no_clean_year():
    def results(year):
        return pd.DataFrame({"id": ["A", "B"], "year": year, "EVA": [1.0, 0.0]})

    later = panel_of(YEARLY, extra_rows=results(2020))
    assert later.unfinished_year == 2020 and later.until(2019).unfinished_year is None
    assert later.register.equals(panel_of(YEARLY).register)
    assert panel_of(YEARLY, extra_rows=results(2019)).unfinished_year is None


def test_a_column_without_values_is_no_flag_unless_it_is_built_in():
    assert panel_of("id,year,EVA,SEA,other\nA,2019,0,,").flags == ("SEA", "EVA")


ROWS = st.lists(
    st.tuples(
        st.sampled_from("ABC"), st.integers(2017, 2019), st.sampled_from(["", "North", "South"]),
        st.sampled_from(["", "0", "1"]), st.sampled_from(["", "5", "7.5"]),
    ),
    max_size=8,
)  # fmt: skip


def files(first, second, last_year=2019):
    def text(header, rows):
        kept = (
            row
            for row in [("A", 2017, "", "0", "5"), ("D", 2017, "", "1", ""), *rows]
            if row[1] <= last_year
        )
        return header + "".join(",".join(map(str, row)) + "\n" for row in kept)

    return text("id,year,region,EVA,waste\n", first), text("id,year,industry,PES,waste\n", second)


@given(ROWS, ROWS)
def test_the_order_of_rows_and_files_changes_nothing(first, second):
    table = panel_of(*files(first, second)).table
    assert table.equals(panel_of(*files(first[::-1], second[::-1])[::-1]).table)
    assert not table.duplicated(["id", "year"]).any()


@given(ROWS, ROWS, st.integers(2017, 2018), st.sampled_from([(), ("id,industry\nA,x\nB,",)]))
def test_until_equals_reading_the_files_cut_after_that_year(first, second, year, sites):
    whole = panel_of(*files(first, second), *sites).until(year)
    cut = panel_of(*files(first, second, year), *sites)
    assert whole.table.equals(cut.table) and whole.register.equals(cut.register)


@needs_records
def test_the_korean_files_join_with_every_row_accounted_for():
    panel = read(load_sources(DATA.glob("korea-*.csv")))
    grades = pd.read_csv(DATA / "korea-grades.csv", dtype=str)
    counted = {p.kind: p.details.get("rows") for p in panel.problems}
    by_name = counted[TableProblem.MATCHED_NAMES] + counted[TableProblem.UNMATCHED_NAMES]
    assert by_name == grades["id"].isna().sum() == 1389
    graded = panel.table[["esg_grade", "e_grade", "s_grade", "g_grade"]].notna().any(axis=1)
    assert graded.sum() == len(grades) - 11
    repeated = {
        (p.details["id"], p.details["year"])
        for p in panel.problems
        if p.kind == TableProblem.CONFLICT
    }
    assert counted[TableProblem.COMBINED] + kinds(panel).count("repeat") == 11
    assert len(repeated) == 7
    assert panel.table["total_assets"].notna().sum() > 1000
