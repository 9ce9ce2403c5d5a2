"""The Panel's columns, each put together from every table that has it."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from engine.arrays import Floats, Ints
from engine.indicators import Indicator
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.periods import YEAR
from engine.tables.cells.text_columns import TextColumn, sorted_union
from engine.tables.cells.vocabulary import Content, folded, squeezed, terms
from engine.tables.joining.merging import Given, merge_flags, merge_numbers, on_one_scale
from engine.tables.problems import ProblemCollector
from engine.tables.report import TableRole
from engine.tables.sheets.column_contents import KindCounts, infer_content, is_flag
from engine.tables.sheets.fields import bad_value, read_field
from engine.tables.sheets.table import ColumnCells, Table, TablePart


@dataclass(frozen=True, eq=False)
class Placed:
    """A Part, with the row of the result that each of its rows goes to."""

    table: Table
    part: TablePart
    at: Ints


@dataclass(frozen=True)
class Assembler:
    """`contents` and `grades` fill up as columns are made."""

    indicators: Mapping[str, Indicator]
    problems: ProblemCollector
    checkpoint: Checkpoint
    contents: dict[str, Content] = field(default_factory=dict)
    grades: dict[str, tuple[str, ...]] = field(default_factory=dict)

    def content(self, name: str, placed: Sequence[Placed]) -> Content:
        found: KindCounts = Counter()
        for each in placed:
            found += each.part.fields[name].kind_counts
        content = infer_content(name, found, self.indicators)
        self.contents[name] = (
            Content.YES_NO
            if is_flag(content, found) and any(name in p.table.flags for p in placed)
            else content
        )
        return content

    def is_number(self, name: str, field: ColumnCells) -> bool:
        return infer_content(name, field.kind_counts, self.indicators) == Content.NUMBER and bool(
            field.kind_counts
        )

    def numbers(self, name: str, content: Content, placed: Sequence[Placed], size: int) -> Floats:
        fields = [each.part.fields[name] for each in placed]
        bad = (
            bad_value(name, fields, self.indicators) if self.contents[name] == Content.YES_NO else 1
        )
        givens = [
            Given(
                p.table,
                p.part,
                p.at,
                read_field(
                    name,
                    content,
                    bad,
                    p.table,
                    p.part,
                    self.indicators,
                    self.problems,
                    self.checkpoint,
                ),
            )
            for p in placed
        ]
        if content == Content.GRADE:
            scale, steps = on_one_scale([given.values for given in givens])
            self.grades[name] = scale
            steps = np.r_[steps, np.nan]
            givens = [
                replace(g, values=steps[np.nan_to_num(g.values, nan=-1).astype(int)])
                for g in givens
            ]
            return merge_numbers(name, givens, size, self.problems, scale)
        if self.contents[name] == Content.YES_NO and all(map(_is_binary, givens)):
            return merge_flags(name, givens, size, bad, self.problems)
        self.contents[name] = content
        return merge_numbers(name, givens, size, self.problems)

    def texts(
        self, name: str, placed: Sequence[Placed], size: int, first: Sequence[Table]
    ) -> TextColumn:
        """Of several, the one from a table in `first`, then the latest, then the last in order."""
        columns = [
            p.table.names.at(p.part.records)
            if name == "name"
            else TextColumn.of(p.part.fields[name].cells, self.checkpoint)
            for p in placed
        ]
        texts, codes = sorted_union(columns, self.checkpoint)
        best = np.zeros(size, np.int64)
        for each, own in zip(placed, codes, strict=True):
            self.checkpoint()
            rank = 2 if each.table in first else each.table.role != TableRole.EVENTS
            standing = rank * YEAR + (each.part.periods % YEAR).astype(np.int64)
            np.maximum.at(best, each.at, np.where(own > 0, standing << 32 | own, 0))
        return TextColumn((best & 0xFFFFFFFF).astype(np.int32), texts.tolist())


def by_column(placed: Sequence[Placed]) -> dict[str, list[Placed]]:
    found = defaultdict(list)
    for each in placed:
        for name in each.part.fields:
            found[name].append(each)
    return found


def name_alike(tables: Sequence[Table], indicators: Mapping[str, Indicator]) -> None:
    """Give one name to a column that files spell in another case or with other spaces."""
    spellings: dict[str, set[str]] = defaultdict(set)
    for table in tables:
        for name in table.columns:
            spellings[_loose(name)].add(name)
    for table in tables:
        own = Counter(map(_loose, table.columns))
        renamed = {
            name: min(names, key=lambda each: (each not in indicators, each))
            for name in table.columns
            if own[_loose(name)] == 1 and len(names := spellings[_loose(name)]) > 1
        }
        if renamed:
            table.rename(renamed)


def spelt_alike(labels: TextColumn, years: Ints) -> TextColumn:
    """One spelling for a region or industry: the commonest in the first year that names it."""
    spellings = defaultdict(list)
    for code, text in enumerate(labels.texts):
        spellings[squeezed(text).rstrip(".。")].append(code)
    rivals = [codes for key, codes in spellings.items() if key and len(codes) > 1]
    if not rivals:
        return labels
    first = np.full(len(labels.texts), YEAR, years.dtype)
    np.minimum.at(first, labels.codes, years)
    counts = np.bincount(labels.codes[years == first[labels.codes]], minlength=len(first))
    chosen = np.arange(len(first), dtype=np.int32)
    for codes in rivals:
        chosen[codes] = min(codes, key=lambda code: (first[code], -counts[code]))
    return TextColumn(chosen[labels.codes], labels.texts)


def add_sums(columns: dict[str, Floats]) -> None:
    """A whole that is not given is the sum of its parts, and unknown if one of them is."""
    parts = defaultdict(list)
    for name, term in terms().items():
        if term.part_of and name in columns:
            parts[term.part_of].append(columns[name])
    for whole, given in parts.items():
        if len(given) > 1:
            total = np.sum(given, axis=0)
            columns[whole] = (
                np.where(np.isnan(columns[whole]), total, columns[whole])
                if whole in columns
                else total
            )


def _loose(name: str) -> str:
    return folded(name) + "%" * ("%" in name)


def _is_binary(given: Given) -> bool:
    return not ((given.values != 0) & (np.abs(given.values - 1) > 0)).any()
