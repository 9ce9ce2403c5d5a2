"""Lists of inspectors, as people save them."""

import io

import openpyxl
import pytest

from engine.planning.forms.inspectors import read_roster
from engine.planning.problems import PlanningProblem
from engine.planning.settings import Inspector
from engine.problems import Refusal
from engine.tables.sources import Source


def listed(text, encoding="utf-8"):
    return read_roster(Source("staff.csv", text.encode(encoding))).inspectors


def test_only_the_name_is_needed():
    assert listed("name\nB One\nA Two\n") == (Inspector("A Two"), Inspector("B One"))


def test_a_chinese_list_under_a_title_reads_the_same():
    english = "name,region,capacity,recused\n甲,东区;西区,40,000001;000002\n乙,,,\n"
    chinese = (
        "执法人员名单,,,,\n序号,姓名,辖区,年检查量（家次）,回避企业\n"
        "1,甲 ,西区、东区,40,000002；000001\n,,,,\n2,乙,,,无\n,合计,,40,\n"
    )
    assert listed(chinese, "gb18030") == listed(english)
    assert Inspector("甲", ("东区", "西区"), 40, ("000001", "000002")) in listed(english)


def test_no_capacity_is_no_limit_and_zero_is_zero():
    assert [each.capacity for each in listed("name,capacity\nA,\nB,0\n")] == [None, 0]


def test_a_row_for_each_recusal_is_one_person():
    assert listed("name,recused\nA,X1\nA,X2\n") == (Inspector("A", recused=("X1", "X2")),)


@pytest.mark.parametrize(
    ("text", "kind", "cell"),
    [
        ("who,where\nA,East\n", PlanningProblem.NO_INSPECTORS, ""),
        ("name,capacity\nA,10\nB,many\n", PlanningProblem.BAD_CAPACITY, "B3"),
        ("name,capacity\nA,-1\n", PlanningProblem.BAD_CAPACITY, "B2"),
        ("name,capacity\nA,1\n,10\n", PlanningProblem.NO_NAME, "A3"),
        ("name,region\nA,East\nA,West\n", PlanningProblem.SAME_NAME, "A3"),
        ("name,recused\nA,9.11101E+17\n", PlanningProblem.DAMAGED_RECUSAL, "B2"),
    ],
)
def test_a_fault_is_refused_with_its_cell(text, kind, cell):
    with pytest.raises(Refusal) as caught:
        listed(text)
    (problem,) = caught.value.problems
    assert (problem.kind, problem.place.file, problem.place.cell) == (kind, "staff.csv", cell)


def test_a_long_code_stored_as_a_number_is_refused():
    book, file = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["name", "recused"])
    book.active.append(["A", 911101085514127431])
    book.save(file)
    with pytest.raises(Refusal) as caught:
        read_roster(Source("staff.xlsx", file.getvalue()))
    assert caught.value.problems[0].kind == PlanningProblem.DAMAGED_RECUSAL
