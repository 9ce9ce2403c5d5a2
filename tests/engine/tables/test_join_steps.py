"""Each step of the join is taken, in its order, and leaves an account of what it dropped."""

import weakref
from dataclasses import FrozenInstanceError
from datetime import date

import pandas as pd
import pytest

from engine.indicators import built_in
from engine.progress import unwatched
from engine.tables.joining import panel_columns
from engine.tables.joining.matching import match_enterprises
from engine.tables.options import LastYear, ReadOptions
from engine.tables.problems import ProblemCollector, Severity, severity
from engine.tables.report import TableRole
from engine.tables.sheets.file_reader import read_tables
from tests.tabular import kinds, lines, panel_of, text_file

YEARLY = "id,year,region,EVA\nA,2018,North,0\nA,2019,North,1\nB,2019,South,0"
COMPLETE = ReadOptions(absent_means_none=("penalties.csv",))


def penalties(rows):
    return text_file(f"id,处罚日期\n{rows}", "penalties.csv")


def test_matching_gives_new_tables_and_leaves_the_sheets_as_they_were():
    sources = [text_file("id,name,year,EVA\nB,Bolt,2019,0\n,Acme,2019,1")]
    indicators, problems = {each.name: each for each in built_in()}, ProblemCollector()
    (sheet,) = read_tables(sources, ReadOptions(), indicators, lambda _: False, problems, unwatched)
    (matched,), ids, _near = match_enterprises([sheet], {}, problems, lambda: None)
    assert list(ids[matched.enterprises]) == ["B", "Acme"]
    assert sheet.ids[1] == "" and not hasattr(sheet, "enterprises")
    with pytest.raises(FrozenInstanceError):
        matched.role = TableRole.EVENTS


def test_a_columns_cells_are_freed_before_the_next_column_is_read(monkeypatch):
    number_column, seen, still_held = panel_columns.number_column, [], []

    def watched(name, placed, *arguments):
        still_held.append(sum(cells() is not None for cells in seen))
        seen.extend(weakref.ref(each.column.cells) for each in placed)
        return number_column(name, placed, *arguments)

    monkeypatch.setattr(panel_columns, "number_column", watched)
    panel_of(YEARLY, "id,year,revenue,waste\nA,2019,5,6")
    assert still_held == [0, 0, 0, 0]


def test_a_column_spelt_two_ways_is_one_column():
    panel = panel_of("id,year,Solid waste\nA,2018,5", "id,year,solid_waste\nA,2019,7")
    assert panel.numbers == ("Solid waste",) and lines(panel, "Solid waste") == ["5", "7"]


def test_a_second_id_is_tried_before_a_name():
    panel = panel_of(
        "Symbol,InstitutionID,name,year,EVA\n000105,100105,Old name,2018,0\n,100105,New name,2019,1"
    )
    assert lines(panel, "id,year") == ["000105,2018", "000105,2019"]


def test_other_statements_are_counted_and_never_taken_for_repeats():
    panel = panel_of("""
        id,date,statement,revenue
        A,2018-12-31,parent,5
        A,2018-12-31,consolidated,5
        A,2019-12-31,consolidated,6
    """)
    assert lines(panel, "year,revenue") == ["2018,5", "2019,6"]
    assert kinds(panel) == ["other_statements"] and panel.problems[0].details["rows"] == 1


def test_a_row_has_the_name_known_by_its_year_and_never_a_later_one():
    panel = panel_of(
        "id,name,year,EVA\nA,,2016,0\nA,Old,2017,0\nA,,2018,1\nA,New,2019,0\nB,,2019,0"
    )
    assert lines(panel, "id,name") == ["A,", "A,Old", "A,Old", "A,New", "B,"]


def test_a_later_years_spelling_does_not_change_an_earlier_region():
    text = "id,year,region,EVA\nA,2018,North,0\nA,2019,NORTH,1\nB,2019,NORTH,0"
    assert lines(panel_of(text), "region") == ["North"] * 3


def test_the_yearly_table_names_an_enterprise_better_than_an_event_does():
    events = "id,name,处罚日期\nA,Zed's misspelling,2019-05-06"
    assert lines(panel_of("id,name,year,KPU\nA,Acme,2019,0", events), "name") == ["Acme"]


def test_a_figure_from_the_list_of_sites_fills_every_year_but_a_dated_one_does_not():
    yearly = "id,year,EVA,stacks\nA,2018,0,\nA,2019,1,\nB,2018,0,7\nB,2019,0,"
    panel = panel_of(yearly, "id,region,stacks\nA,North,3")
    assert lines(panel, "id,stacks") == ["A,3", "A,3", "B,7", "B,"]


def test_a_later_penalty_gives_nobody_an_earlier_row():
    panel = panel_of(penalties("A,2018-11-04\nZ,2019-12-02"), options=COMPLETE)
    assert lines(panel, "id,year,EVA") == ["A,2018,1", "A,2019,0", "Z,2019,1"]


def test_a_complete_list_clears_only_those_supervised_in_that_year():
    yearly = "id,year,KPU\nA,2018,0\nA,2019,0\nN,2019,1"
    panel = panel_of(yearly, penalties("A,2018-11-04\nA,2019-12-02"), options=COMPLETE)
    assert lines(panel, "id,year,EVA") == ["A,2018,1", "A,2019,1", "N,2019,0"]


def test_a_complete_list_clears_nobody_for_a_year_that_is_still_running():
    now = date.today().year
    events = penalties(f"A,{now - 1}-12-04\nA,{now}-01-01")
    panel = panel_of("id,name\nA,a\nN,n", events, options=COMPLETE)
    assert lines(panel, "id,year,EVA") == [f"A,{now - 1},1", f"A,{now},1", f"N,{now - 1},0"]


def test_an_unfinished_year_gives_no_clean_record_once_field_results_follow_it():
    panel = panel_of(
        YEARLY,
        options=ReadOptions(last_year=LastYear.UNFINISHED),
        extra_rows=pd.DataFrame({"id": ["B"], "year": [2020], "EVA": [0.0]}),
    )
    assert panel.unfinished_year == 2020
    assert lines(panel, "id,year,EVA") == ["A,2018,0", "A,2019,1", "B,2019,", "B,2020,0"]


def test_a_total_is_unknown_if_one_of_its_parts_is():
    text = "id,year,green_inventions_alone,green_inventions_jointly\nA,2019,2,3\nB,2019,2,"
    assert lines(panel_of(text), "id,green_patents") == ["A,5", "B,"]


def test_a_years_events_sum_their_amounts_and_average_their_readings():
    text = "id,检查日期,罚款金额,pH\nA,2019-03-04,10,6\nA,2019-11-20,5,8"
    assert lines(panel_of(text), "罚款金额,pH") == ["15,7"]


def test_of_two_grades_for_one_year_the_lower_stands():
    panel = panel_of("id,year,ESG\nA,2019,AAA\nA,2019,CCC")
    (conflict,) = (each.details for each in panel.problems if "kept" in each.details)
    assert lines(panel, "esg_score") == ["3"]
    assert (conflict["value"], conflict["kept"]) == ("AAA", "CCC")


def test_a_regions_figure_never_passes_for_an_enterprises_own():
    own = "id,year,region,EVA,waste\nA,2019,North,0,5\nB,2019,North,1,"
    panel = panel_of(own, "region,year,waste\nNorth,2019,900")
    assert lines(panel, "waste,waste (region)") == ["5,900", ",900"]


def test_a_last_year_with_few_rows_is_pointed_out():
    rows = "".join(f"F{n},2018,{n % 2}\n" for n in range(10))
    (problem,) = panel_of(f"id,year,EVA\n{rows}F1,2019,0").problems
    assert problem.details == {"year": 2019, "count": 1, "before": 10}


def test_every_table_is_reported_in_the_order_of_the_files():
    panel = panel_of("region,year,GDP\nNorth,2019,9", "Nothing to report.", YEARLY, lenient=True)
    assert [(t.key, t.role, t.years, t.enterprises) for t in panel.reading.tables] == [
        ("tablea.csv", TableRole.SHARED, (2019,), 1),
        ("tableb.csv", TableRole.UNUSED, (), 0),
        ("tablec.csv", TableRole.YEARLY, (2018, 2019), 2),
    ]


def test_a_lost_file_is_a_refusal_a_lost_row_a_warning_and_a_total_a_note():
    text = "id,year,EVA\nA,2019,0\n,2019,1\nB,2019,1\n合计,,2"
    panel = panel_of(text, "Nothing to report.", lenient=True)
    assert list(zip(kinds(panel), map(severity, panel.problems), strict=True)) == [
        ("no_table", Severity.REFUSED),
        ("row_without_id", Severity.WARNING),
        ("not_data", Severity.NOTE),
    ]


def test_a_plans_results_sheet_is_not_read_as_data():
    sheet = "plan,id,month,outcome,year,SEA\n1,A,2019-03,clean,2019,1"
    panel = panel_of(YEARLY, sheet, lenient=True)
    assert kinds(panel) == ["results_sheet"] and "SEA" not in panel.table
