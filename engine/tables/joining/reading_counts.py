"""The counts in the account of a reading: what each table gave, and what the Panel holds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from engine.arrays import Ints
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import distinct
from engine.tables.cells.vocabulary import Content
from engine.tables.panel import KEYS, Panel
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import Reading, TableReport, TableRole
from engine.tables.sheets.table import Table


def account(
    panel: Panel,
    outcomes: Sequence[Table | TableReport],
    contents: Mapping[str, Content],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> Reading:
    tables = [
        each for each in outcomes if isinstance(each, Table) and each.role != TableRole.SHARED
    ]
    members = {table: distinct(table.who) for table in tables}
    by_file: dict[str, list[Ints]] = defaultdict(list)
    for table, who in members.items():
        by_file[table.place.file].append(who)
    files = np.bincount(
        np.concatenate([distinct(np.concatenate(each)) for each in by_file.values()])
    )
    for table, who in members.items():
        matched = int((files[who] > 1).sum())
        table.report = replace(table.report, enterprises=len(who), matched=matched)
        is_alone = not matched and any(
            t.columns.keys() != table.columns.keys() and t.place.file != table.place.file
            for t in tables
        )
        if is_alone and table.role != TableRole.SITES:
            problems.add(TableProblem.NOTHING_MATCHES, table.place)

    year = np.searchsorted(panel.years, panel.table["year"].to_numpy())
    known, ones = {}, {}
    for name in (name for name in panel.numbers if name not in KEYS):
        checkpoint()
        values = panel.table[name].to_numpy()
        known[name] = tuple(
            np.bincount(year[~np.isnan(values)], minlength=len(panel.years)).tolist()
        )
        ones[name] = int((values == 1).sum())
    return replace(
        panel.reading,
        tables=tuple(
            _report(each, contents) if isinstance(each, Table) else each for each in outcomes
        ),
        rows=tuple(np.bincount(year).tolist()),
        known=known,
        ones=ones,
        enterprises=int((files > 0).sum()),
        matched=int((files > 1).sum()),
    )


def _report(table: Table, contents: Mapping[str, Content]) -> TableReport:
    years = distinct(table.periods // YEAR)
    columns = (
        replace(each, content=contents.get(each.name, each.content))
        for each in table.report.columns
    )
    return replace(
        table.report,
        role=table.role,
        years=tuple(years[years > 0].tolist()),
        columns=tuple(columns),
    )
