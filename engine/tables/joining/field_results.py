"""The results of a plan's visits become a table, so that they are joined like a list of events."""

import numpy as np
import pandas as pd

from engine.problems import NOWHERE
from engine.tables.cells.grid import Cells
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn
from engine.tables.report import TableReport, TableRole
from engine.tables.sheets.table import ColumnCells, SheetTable, TablePart


def field_results_table(results: pd.DataFrame) -> SheetTable:
    """`results` has the columns `id` and `year`, and otherwise only yes/no columns."""
    rows = np.arange(len(results), dtype=np.int32)
    columns = {
        name: ColumnCells(name, 0, Cells.of_numbers(results[name].to_numpy(float)))
        for name in results.columns.drop(["id", "year"])
    }
    codes, ids = results["id"].factorize()
    periods = results["year"].to_numpy(np.int32) * YEAR
    return SheetTable(
        report=TableReport(NOWHERE, ""),
        sheet_rows=rows,
        parts=(TablePart(rows, periods, np.zeros(len(rows), np.int8), columns),),
        ids=TextColumn(codes + 1, ["", *ids]),
        names=TextColumn.blank(len(rows)),
        id_kind="",
        other_ids={},
        key_column=0,
        decimal_mark=".",
        sure_of_mark=True,
        role=TableRole.EVENTS,
        flags=tuple(columns),
        listed_values={},
        is_from_file=False,
    )
