"""Every format is read by its content, and bad or outsized input is refused with its cause."""

import os
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.problems import Refusal
from engine.progress import Cancelled
from engine.tables import limits
from engine.tables.files import unpacking, workbooks
from engine.tables.problems import TableProblem
from engine.tables.sources import Source, load_sources
from tests.tabular import (
    LAYOUTS,
    kinds,
    lines,
    panel_of,
    refusal,
    text_file,
    with_cell,
    workbook,
    zipped,
)

TEXT = """企业代码,企业名称,年度,环境违法事件
A1,示例化工股份有限公司,2019,是
A2,示例钢铁有限责任公司,2019,否
"""
ROWS = [line.split(",") for line in TEXT.splitlines()]
BOOK = workbook(ROWS)


def marked_up(row_tag, cell):
    return "".join(f"<{row_tag}>{''.join(map(cell.format, row))}</{row_tag}>" for row in ROWS)


def open_document(more=""):
    space = "urn:oasis:names:tc:opendocument:xmlns"
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    spaces = " ".join(f'xmlns:{name}="{space}:{name}:1.0"' for name in ("office", "table", "text"))
    content = (
        f"<office:document-content {spaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{marked_up("table:table-row", cell)}{more}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    parts = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": content,
    }
    return zipped([text_file(text, name) for name, text in parts.items()], "a.ods")


FORMATS = [
    BOOK,
    Source("renamed.csv", BOOK.data),
    open_document(),
    text_file(TEXT, encoding="gb18030"),
    text_file(TEXT, encoding="utf-8-sig"),
    text_file(TEXT.replace(",", "\t"), "unicode.txt", "utf-16"),
    text_file(TEXT.replace(",", "\t"), "tabs.xls"),
    text_file("sep=|\n" + TEXT.replace(",", "|")),
    text_file(TEXT.replace(",", "  "), "spaces.txt"),
    text_file(TEXT.replace("\n", "\r")),
    text_file(f"<html><table>{marked_up('tr', '<td><p>{}</p></td>')}</table></html>", "page.xls"),
    text_file(
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet">'
        f"<Worksheet><Table>{marked_up('Row', '<Cell><Data>{}</Data></Cell>')}</Table>"
        "</Worksheet></Workbook>",
        "old.xls",
    ),
    zipped([text_file("Read me first.", "readme.txt"), Source("a.pdf", b"%PDF"), zipped([BOOK])]),
    with_cell(BOOK, b'<row r="1048576"><c r="XFD1048576" s="0"/></row>'),
]


@pytest.mark.parametrize("source", FORMATS, ids=lambda source: source.name)
def test_every_format_gives_the_same_panel(source):
    assert lines(panel_of(source), "id,name,year,EVA") == [
        "A1,示例化工股份有限公司,2019,1",
        "A2,示例钢铁有限责任公司,2019,0",
    ]


def test_traditional_chinese_in_big5():
    text = "管制編號,事業名稱,年度,環境違法事件\nA1,臺灣範例股份有限公司,108,是\nA2,範例電力,108,否"
    assert lines(panel_of(text_file(text, encoding="big5")), "id,year,EVA") == [
        "A1,2019,1",
        "A2,2019,0",
    ]


def test_chinese_that_begins_late_in_a_long_file():
    text = (
        "id,name,year,EVA\n"
        + "".join(f"F{n},plant,2019,0\n" for n in range(15000))
        + "Z,示例化工股份有限公司,2019,是"
    )
    assert (
        lines(panel_of(text_file(text, encoding="gbk")), "name,EVA")[-1] == "示例化工股份有限公司,1"
    )


def test_a_folder_stands_for_its_tables(tmp_path):
    for year in ("2018", "2019"):
        (tmp_path / year).mkdir()
        (tmp_path / year / "data.csv").write_text("id,EVA\nA,0")
    (tmp_path / "~$data.xlsx").write_bytes(b"lock")
    (tmp_path / "notes.txt").write_text("Collected by the district office.")
    assert panel_of(*load_sources([tmp_path])).years == (2018, 2019)
    assert panel_of(*load_sources(tmp_path.glob("*/data.csv"))).years == (2018, 2019)
    with pytest.raises(Refusal, match="not_found"):
        load_sources([tmp_path / "absent.csv"])


def locked(source):
    data = bytearray(source.data)
    data[data.rindex(b"PK\x01\x02") + 8] |= 1
    return Source(source.name, bytes(data))


UNUSABLE = {
    TableProblem.EMPTY: Source("a.csv", b""),
    TableProblem.DAMAGED: Source("a.xlsx", BOOK.data[:2000]),
    TableProblem.ENCRYPTED: locked(zipped([BOOK])),
    TableProblem.UNKNOWN_FORMAT: Source("a.xls", b"%PDF-1.4"),
    TableProblem.NO_TABLE: text_file("Nothing to report this year."),
    TableProblem.NO_ROWS: text_file("id,year,EVA\n"),
    TableProblem.NO_ID: text_file("year,region,EVA\n2019,North,1\n2019,North,0"),
    TableProblem.TRANSPOSED: text_file(
        "日期,000002.SZ,600000.SH\n2018-12-31,1.5,2\n2019-12-31,1.7,3"
    ),
    TableProblem.NO_YEAR: text_file("id,EVA\nA,1\nB,0"),
    TableProblem.OPEN_QUOTE: text_file(
        'id,name,year,EVA\nA,"Acme,2019,0\nB,Bolt,2019,1\nC,Cog,2019,1'
    ),
    TableProblem.TOO_MANY_COLUMNS: text_file("id,year" + ",x" * 1_000_000),
    TableProblem.FAR_CELL: with_cell(
        BOOK, b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row>'
    ),
}


@pytest.mark.parametrize(("kind", "source"), UNUSABLE.items(), ids=list(UNUSABLE))
def test_an_unusable_file_is_named_with_its_cause_and_the_others_still_load(kind, source):
    problem = refusal(source, BOOK)
    assert (problem.kind, problem.place.file) == (kind, source.name)
    panel = panel_of(source, BOOK, lenient=True)
    assert len(panel.table) == 2 and panel.problems == (problem,)
    assert panel_of(source, lenient=True).table.empty


def test_a_workbook_with_a_password_is_named_as_such():
    data = OLD.data[:512] + "EncryptedPackage".encode("utf-16-le")
    assert refusal(Source("a.xlsx", data)).kind == TableProblem.ENCRYPTED


def test_an_open_document_with_a_far_cell_is_refused():
    more = (
        '<table:table-row table:number-rows-repeated="1048000"><table:table-cell/>'
        "</table:table-row>"
        '<table:table-row><table:table-cell table:number-columns-repeated="16383"/>'
        '<table:table-cell office:value-type="float" office:value="1"/></table:table-row>'
    )
    assert refusal(open_document(more)).place.cell == "XFD1048004"


def test_merged_cells_of_an_open_document():
    text = '<table:table-cell {}office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    covered, tall = "<table:covered-table-cell/>", 'table:number-rows-spanned="2" '
    rows = (
        text.format(tall, "A3") + "".join(text.format("", cell) for cell in ("c", 2018, "是")),
        covered + "<table:table-cell/>" + text.format("", 2019) + text.format("", "否"),
    )
    more = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows)
    assert lines(panel_of(open_document(more)), "id,year,EVA")[2:] == ["A3,2018,1", "A3,2019,0"]


CAPPED = """
import resource
from tests.tabular import outsized, refusal

resource.setrlimit(resource.RLIMIT_AS, (2**30, 2**30))
resource.setrlimit(resource.RLIMIT_CPU, (15, 15))
for source, kind in outsized().items():
    assert refusal(source).kind == kind, source.name
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the caps are those of Linux")
def test_outsized_files_are_refused_within_a_gibibyte_and_seconds():
    root, one_thread = LAYOUTS.parents[1], {"OPENBLAS_NUM_THREADS": "1", "MALLOC_ARENA_MAX": "1"}
    subprocess.run(
        [sys.executable, "-c", CAPPED], cwd=root, env=os.environ | one_thread, check=True
    )


def test_cancel_does_not_wait_for_the_workbook_parser(monkeypatch):
    parsing, released = threading.Event(), threading.Event()

    def parse(_file):
        parsing.set()
        released.wait(20)
        parsing.clear()

    def progress(_done):
        if parsing.is_set():
            raise Cancelled

    monkeypatch.setattr(workbooks, "CalamineWorkbook", SimpleNamespace(from_filelike=parse))
    with pytest.raises(Cancelled):
        panel_of(workbook(ROWS, "slow.xlsx"), progress=progress)
    assert parsing.is_set()
    released.set()


def test_a_long_column_of_numbers_keeps_every_spelling_that_matters():
    late = {"007": "--", "12.10": "1.5万", "12.1": "-0.25", "9" * 17: "x", "123456": "1,000.5"}
    rows = [(str(10**6 + n), f"{n}.5") for n in range(40_000)] + list(late.items())
    panel = panel_of("id,year,waste\n" + "".join(f'{id_},2019,"{cell}"\n' for id_, cell in rows))
    expected = {id_: float(cell) for id_, cell in rows[:-5]}
    expected |= {"12.10": 15000, "12.1": -0.25, "123456": 1000.5}
    waste = panel.table.set_index("id")["waste"]
    assert waste.dropna().to_dict() == expected
    assert list(waste.index[waste.isna()]) == ["007", "9" * 17]
    assert [problem.place.cell for problem in panel.problems] == ["C40005"]


def test_the_limits_on_size_and_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "ROWS", 2)
    assert refusal(TEXT).kind == TableProblem.TOO_MANY_ROWS
    monkeypatch.setattr(limits, "FILE_BYTES", 10)
    (tmp_path / "a.csv").write_text(TEXT, encoding="utf-8")
    with pytest.raises(Refusal, match="too_large"):
        load_sources([tmp_path / "a.csv"])


def test_a_sheet_that_explains_the_columns_is_passed_over():
    notes = [["证券代码", "六位代码"], ["年度", "会计年度"], ["环境违法事件", "是或否"]]
    panel = panel_of(workbook({"说明": notes, "数据": ROWS}))
    assert len(panel.register) == 2 and kinds(panel) == ["skipped"]


def test_a_correction_does_not_parse_the_workbook_again(monkeypatch):
    source = workbook(ROWS, "once.xlsx")
    unpacking.unpack_ahead([source])
    monkeypatch.delattr(unpacking, "workbook_grids")
    assert len(panel_of(source).table) == 2


def test_reading_can_be_cancelled_at_any_point():
    calls = []
    panel_of(workbook(ROWS, "counted.xlsx"), progress=calls.append)
    assert 0 <= min(calls) < max(calls) <= 1
    for stop in range(0, len(calls), 4):
        left = iter(range(stop))

        def progress(done, left=left):
            if next(left, None) is None:
                raise Cancelled

        with pytest.raises(Cancelled):
            panel_of(workbook(ROWS, f"{stop}.xlsx"), progress=progress)


WORDS = [
    "id",
    "name",
    "year",
    "date",
    "EVA",
    "region",
    "净利润",
    "ESG2019",
    "2018",
    "2019-03-04",
    "Typrep",
    "指标",
    "数值",
    "单位",
    "万元",
    "合计",
    "注：x",
    "A",
    "B",
    "1",
    "0",
    "是",
    "1.5",
    "",
    "",
    '"',
    "处罚日期",
    "证券代码",
    "编号",
    "否",
    "√",
    "同上",
    "7月3日",
    "是否达标",
    "000002.SZ",
    "甲化工厂",
    "许可证编号",
]


@settings(max_examples=400)
@given(
    st.sampled_from(["", "id,year,", "name,date,", "2019\nid,", "region,year,"]),
    st.lists(st.lists(st.sampled_from(WORDS), min_size=1, max_size=6), max_size=6),
    st.sampled_from([(), (BOOK,)]),
)
def test_any_table_gives_a_panel_or_a_message(start, rows, others):
    text = start + "\n".join(map(",".join, rows))
    panel = panel_of(text, *others, lenient=True)
    assert len(panel.table) or panel.problems
    assert not panel.table.duplicated(["id", "year"]).any() and (panel.table["id"] != "").all()


OLD = Source("old.xls", (LAYOUTS / "file-per-year-xls" / "环保认证2017.xls").read_bytes())


@settings(max_examples=150)
@given(st.sampled_from([*FORMATS, OLD]), st.floats(0, 1), st.binary(max_size=4), st.booleans())
def test_damaged_bytes_give_a_panel_or_a_message(source, where, noise, cut):
    at = int(where * len(source.data))
    data = source.data[:at] + noise + (b"" if cut else source.data[at + len(noise) :])
    panel = panel_of(Source(source.name, data), lenient=True)
    assert len(panel.table) or panel.problems
