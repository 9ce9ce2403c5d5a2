"""Which rows, across all tables, are one enterprise: by id, by a second id, or by name."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from engine.arrays import Texts
from engine.problems import NOWHERE
from engine.tables.cells.grid import Checkpoint
from engine.tables.cells.identifiers import STOCK_DIGITS
from engine.tables.cells.text_columns import TextColumn, sorted_union
from engine.tables.cells.vocabulary import loose_key, terms
from engine.tables.joining.matched_table import MatchedTable
from engine.tables.joining.near_names import near_matches
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import NearMatch
from engine.tables.sheets.table import SheetTable

_NEAR_SOUGHT = 2000


def match_enterprises(
    tables: Sequence[SheetTable],
    same_as: Mapping[str, str],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> tuple[list[MatchedTable], Texts, tuple[NearMatch, ...]]:
    """The matched tables, the sorted ids (the first is ""), and names for the user to confirm.

    Surer evidence is used first, and each step sees the ids as the one before has left them.
    """
    tables = _with_ids_spelt_alike(tables, checkpoint)
    tables = _linked_by_other_ids(tables, checkpoint)
    tables = _linked_by_name(tables, problems, checkpoint)
    tables, near = _with_ids_from_names(tables, same_as, problems, checkpoint)
    ids, numbers = sorted_union([table.ids for table in tables], checkpoint)
    matched = [
        MatchedTable(**vars(table), enterprises=enterprises)
        for table, enterprises in zip(tables, numbers, strict=True)
    ]
    return matched, ids, near


def _with_ids_spelt_alike(
    tables: Sequence[SheetTable], checkpoint: Checkpoint
) -> Sequence[SheetTable]:
    """Give back the zeros that Excel took from an id, and ignore its case."""
    zero_led: dict[str, set[str]] = defaultdict(set)
    cased: dict[str, str] = {}
    keeps_zeros = []
    for table in tables:
        checkpoint()
        led = [text for text in table.ids.texts if text[:1] == "0" and text.isdecimal()]
        keeps_zeros.append(bool(led))
        for text in led:
            zero_led[text.lstrip("0")].add(text)
        for text in table.ids.texts:
            if (upper := text.upper()) != text:
                cased[upper] = min(text, cased.get(upper, text))
    if not zero_led and not cased:
        return tables
    for table in tables:
        cased |= {text: text for text in table.ids.texts if text in cased}

    def spelling(text: str, has_zeros: bool) -> str:
        full = zero_led.get(text, ())
        if len(full) == 1 and (not has_zeros or len(min(full)) == STOCK_DIGITS):
            return min(full)
        return cased.get(text.upper(), text)

    return [
        replace(table, ids=table.ids.mapped(partial(spelling, has_zeros=has_zeros), checkpoint))
        for table, has_zeros in zip(tables, keeps_zeros, strict=True)
    ]


def _linked_by_other_ids(
    tables: Sequence[SheetTable], checkpoint: Checkpoint
) -> Sequence[SheetTable]:
    """A table with two kinds of id ties together the tables that have only one of them."""
    for kind in sorted({kind for table in tables for kind in table.other_ids}):
        for target in sorted({table.id_kind for table in tables if kind in table.other_ids}):
            tables = _with_kind_translated(tables, kind, target, checkpoint)
    return tables


def _with_kind_translated(
    tables: Sequence[SheetTable], kind: str, target: str, checkpoint: Checkpoint
) -> Sequence[SheetTable]:
    """Turn ids of one `kind` into ids of the `target` kind, as the tables with both pair them."""
    order = list(terms())
    bridges = [table for table in tables if table.id_kind == target and kind in table.other_ids]
    of_kind = [
        table
        for table in tables
        if kind == table.id_kind != target
        and (target not in table.other_ids or order.index(target) < order.index(kind))
    ]
    with_gaps = [table for table in bridges if not table.ids.codes.all()]
    if not of_kind and not with_gaps:
        return tables
    links = _unambiguous(pair for t in bridges for pair in t.other_ids[kind].pairs(t.ids))
    ids = {table: _translated(table.ids, links, checkpoint) for table in of_kind}
    for table in with_gaps:
        stand_ins = _translated(table.other_ids[kind], links, checkpoint)
        ids[table] = table.ids.filled_from(stand_ins, checkpoint)
    return _with_ids(tables, ids)


def _linked_by_name(
    tables: Sequence[SheetTable], problems: ProblemCollector, checkpoint: Checkpoint
) -> Sequence[SheetTable]:
    """Replace ids of a kind that matches nothing, such as permit numbers, through exact names."""
    named = [table for table in tables if table.ids.codes.any() and table.names.codes.any()]
    main = min((table.id_kind for table in named), key=list(terms()).index, default="")
    others = [table for table in named if table.id_kind != main]
    if not others:
        return tables
    taken = {text for table in tables if table.id_kind == main for text in table.ids.texts[1:]}
    apart = [table for table in others if taken.isdisjoint(table.ids.texts)]
    if not apart:
        return tables
    pairs = (pair for t in named if t.id_kind == main for pair in t.names.pairs(t.ids))
    ids = _unambiguous((_name_key(n, checkpoint, at), id_) for at, (n, id_) in enumerate(pairs))
    found = {
        t: t.names.mapped(lambda name: ids.get(loose_key(name), ""), checkpoint) for t in apart
    }
    links = _unambiguous(pair for t, each in found.items() for pair in t.ids.pairs(each))
    for table, each in found.items():
        if rows := int(np.count_nonzero(each.codes)):
            problems.add(TableProblem.LINKED_BY_NAME, table.place, rows=rows)
    kinds = {table.id_kind for table in apart}
    return _with_ids(
        tables, {t: _translated(t.ids, links, checkpoint) for t in tables if t.id_kind in kinds}
    )


def _with_ids_from_names(
    tables: Sequence[SheetTable],
    same_as: Mapping[str, str],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> tuple[Sequence[SheetTable], tuple[NearMatch, ...]]:
    """A row without an id takes that of its name. Failing that, the name serves as the id."""
    with_gaps = [table for table in tables if not table.ids.codes.all()]
    if not with_gaps:
        return tables, ()
    pairs = dict.fromkeys(pair for table in tables for pair in table.names.pairs(table.ids))
    known = [(_name_key(name, checkpoint, at), name, id_) for at, (name, id_) in enumerate(pairs)]
    ids = _unambiguous((key, id_) for key, _name, id_ in known)
    chosen = {loose_key(name): id_ for name, id_ in same_as.items()}
    ids |= {key: id_ for key, id_ in chosen.items() if id_}
    lacking = sorted({name for t in with_gaps for name in t.names.at(t.ids.codes == 0).used()})
    keys = {name: _name_key(name, checkpoint, at) for at, name in enumerate(lacking)}
    spelling = {key: name for name, key in reversed(keys.items())}

    def id_of(name: str) -> str:
        return (ids.get(keys[name]) or spelling[keys[name]]) if name in keys else ""

    filled = {}
    for table in with_gaps:
        if known:
            _report_names(table, keys, ids, problems)
        filled[table] = table.ids.filled_from(table.names.mapped(id_of, checkpoint), checkpoint)
    sought = [name for key, name in spelling.items() if not ids.get(key) and key not in chosen]
    near = near_matches(sorted(sought)[:_NEAR_SOUGHT], known, checkpoint)
    for each in near:
        problems.add(
            TableProblem.NEAR_NAME, NOWHERE, name=each.name, id=each.id, other=each.known_name
        )
    return _with_ids(tables, filled), near


def _with_ids(
    tables: Sequence[SheetTable], ids: Mapping[SheetTable, TextColumn]
) -> list[SheetTable]:
    return [replace(table, ids=ids[table]) if table in ids else table for table in tables]


def _translated(ids: TextColumn, links: Mapping[str, str], checkpoint: Checkpoint) -> TextColumn:
    """Each id is replaced by the one that it is linked to, and stays if there is none."""
    return ids.mapped(lambda text: links.get(text) or text, checkpoint)


def _unambiguous(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each key's value, or "" if it has several."""
    found: dict[str, str] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else ""
    return found


def _name_key(name: str, checkpoint: Checkpoint, done: int) -> str:
    """The form in which names are compared. `done` counts the names so far, for checkpoints."""
    if not done % 5000:
        checkpoint()
    return loose_key(name) or name


def _report_names(
    table: SheetTable, keys: Mapping[str, str], ids: Mapping[str, str], problems: ProblemCollector
) -> None:
    """Say how many rows without an id were matched by name, and which names fit several ids."""
    names = table.names
    outcomes = [ids.get(keys.get(name, "")) for name in names.texts]
    lacking = table.ids.codes == 0
    matched = np.array([bool(id_) for id_ in outcomes])[names.codes] & lacking
    for kind, rows in (
        (TableProblem.MATCHED_NAMES, matched),
        (TableProblem.UNMATCHED_NAMES, lacking & ~matched),
    ):
        if rows.any():
            problems.add(kind, table.place, rows=int(rows.sum()), names=len(names.at(rows).used()))
    ambiguous = np.flatnonzero(np.array([id_ == "" for id_ in outcomes])[names.codes] & lacking)
    problems.add_each(
        TableProblem.AMBIGUOUS_NAME,
        table.place,
        ambiguous,
        lambda at: (table.address(at, table.key_column), {"name": names[at]}),
    )
