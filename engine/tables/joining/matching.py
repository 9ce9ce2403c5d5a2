"""Which rows, across all tables, are one enterprise: by id, by a second id, or by name."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from difflib import SequenceMatcher
from functools import partial
from heapq import nsmallest

import numpy as np

from engine.arrays import Texts
from engine.problems import NOWHERE
from engine.tables.cells.grid import Checkpoint, address
from engine.tables.cells.identifiers import STOCK_DIGITS
from engine.tables.cells.text_columns import sorted_union
from engine.tables.cells.vocabulary import folded, terms
from engine.tables.problems import ProblemCollector, TableProblem
from engine.tables.report import NearMatch
from engine.tables.sheets.table import Table

_LEGAL_FORM = re.compile(
    r"^(s?st|주식회사|the)|(集团|控股)?(股份)?(有限)?(责任)?公司$|(集团|股份|厂)$|주식회사$"
    r"|(company|co|corporation|corp)?(ltd|limited|inc|llc|gmbh|plc)?$"
)
_FORMER_NAME = re.compile("(?:(?<=公司)|(?<=厂))(原|曾用名).+")
_NEAR_SOUGHT = 2000
_NEAR_OFFERED = 3


def match(
    tables: Sequence[Table],
    same_as: Mapping[str, str],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> tuple[Texts, tuple[NearMatch, ...]]:
    """Set each table's `who`. Returns the sorted ids, the first being "", and near matches."""
    _spell_alike(tables, checkpoint)
    _link(tables, checkpoint)
    _link_by_name(tables, problems, checkpoint)
    near = _match_names(tables, same_as, problems, checkpoint)
    ids, codes = sorted_union([table.ids for table in tables], checkpoint)
    for table, who in zip(tables, codes, strict=True):
        table.who = who
    return ids, near


def _spell_alike(tables: Sequence[Table], checkpoint: Checkpoint) -> None:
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
        return
    for table in tables:
        cased |= {text: text for text in table.ids.texts if text in cased}

    def spelling(text: str, has_zeros: bool) -> str:
        full = zero_led.get(text, ())
        if len(full) == 1 and (not has_zeros or len(min(full)) == STOCK_DIGITS):
            return min(full)
        return cased.get(text.upper(), text)

    for table, has_zeros in zip(tables, keeps_zeros, strict=True):
        table.ids = table.ids.mapped(partial(spelling, has_zeros=has_zeros), checkpoint)


def _link(tables: Sequence[Table], checkpoint: Checkpoint) -> None:
    """A table with two kinds of id ties together the tables that have only one of them."""
    order = list(terms())
    for kind in sorted({kind for table in tables for kind in table.other_ids}):
        for target in sorted({table.id_kind for table in tables if kind in table.other_ids}):
            wanting = [
                table
                for table in tables
                if kind == table.id_kind != target
                and (target not in table.other_ids or order.index(target) < order.index(kind))
            ]
            bridges = [t for t in tables if t.id_kind == target and kind in t.other_ids]
            gapped = [table for table in bridges if not table.ids.codes.all()]
            if not wanting and not gapped:
                continue
            links = _only(pair for t in bridges for pair in t.other_ids[kind].pairs(t.ids))

            def linked(text: str, links: dict[str, str] = links) -> str:
                return links.get(text) or text

            for table in wanting:
                table.ids = table.ids.mapped(linked, checkpoint)
            for table in gapped:
                table.ids = table.ids.filled_from(
                    table.other_ids[kind].mapped(linked, checkpoint), checkpoint
                )


def _link_by_name(
    tables: Sequence[Table], problems: ProblemCollector, checkpoint: Checkpoint
) -> None:
    """Ids of another kind that match nothing, such as permit numbers, give way to exact names."""
    named = [table for table in tables if table.ids.codes.any() and table.names.codes.any()]
    main = min((table.id_kind for table in named), key=list(terms()).index, default="")
    others = [table for table in named if table.id_kind != main]
    if not others:
        return
    taken = {text for table in tables if table.id_kind == main for text in table.ids.texts[1:]}
    apart = [table for table in others if taken.isdisjoint(table.ids.texts)]
    if not apart:
        return
    pairs = (pair for t in named if t.id_kind == main for pair in t.names.pairs(t.ids))
    ids = _only((_key(name, checkpoint, at), id_) for at, (name, id_) in enumerate(pairs))
    found = [
        table.names.mapped(lambda name: ids.get(folded(name), ""), checkpoint) for table in apart
    ]
    links = _only(pair for t, each in zip(apart, found, strict=True) for pair in t.ids.pairs(each))
    for table, each in zip(apart, found, strict=True):
        if rows := int(np.count_nonzero(each.codes)):
            problems.add(TableProblem.LINKED_BY_NAME, table.place, rows=rows)
    for table in tables:
        if table.id_kind in {each.id_kind for each in apart}:
            table.ids = table.ids.mapped(lambda text: links.get(text) or text, checkpoint)


def _only(pairs: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Each key's value, or "" if it has several."""
    found: dict[str, str] = {}
    for key, value in pairs:
        found[key] = value if found.get(key, value) == value else ""
    return found


def _match_names(
    tables: Sequence[Table],
    same_as: Mapping[str, str],
    problems: ProblemCollector,
    checkpoint: Checkpoint,
) -> tuple[NearMatch, ...]:
    """A row without an id takes that of its name. Failing that, the name serves as the id."""
    wanting = [table for table in tables if not table.ids.codes.all()]
    if not wanting:
        return ()
    pairs = dict.fromkeys(pair for table in tables for pair in table.names.pairs(table.ids))
    known = [(_key(name, checkpoint, place), name, id_) for place, (name, id_) in enumerate(pairs)]
    ids = _only((key, id_) for key, _name, id_ in known)
    chosen = {folded(name): id_ for name, id_ in same_as.items()}
    ids |= {key: id_ for key, id_ in chosen.items() if id_}
    lacking = sorted({name for t in wanting for name in t.names.at(t.ids.codes == 0).used()})
    keys = {name: _key(name, checkpoint, place) for place, name in enumerate(lacking)}
    spelling = {key: name for name, key in reversed(keys.items())}
    for table in wanting:
        if known:
            _report(table, keys, ids, problems)
        stand_ins = table.names.mapped(
            lambda name: (ids.get(keys[name]) or spelling[keys[name]]) if name in keys else "",
            checkpoint,
        )
        table.ids = table.ids.filled_from(stand_ins, checkpoint)
    sought = [name for key, name in spelling.items() if not ids.get(key) and key not in chosen]
    near = _near(sorted(sought)[:_NEAR_SOUGHT], known, checkpoint)
    for each in near:
        problems.add(
            TableProblem.NEAR_NAME, NOWHERE, name=each.name, id=each.id, other=each.known_name
        )
    return near


def _key(name: str, checkpoint: Checkpoint, place: int) -> str:
    if not place % 5000:
        checkpoint()
    return folded(name) or name


def _report(
    table: Table, keys: dict[str, str], ids: dict[str, str], problems: ProblemCollector
) -> None:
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
        lambda at: (address(int(table.rows[at]), table.key_column), {"name": names[at]}),
    )


def _near(
    sought: list[str], known: list[tuple[str, str, str]], checkpoint: Checkpoint
) -> tuple[NearMatch, ...]:
    """Names that are the same but for their legal form and, if they are long, one character."""
    if not sought:
        return ()
    index: dict[str, list[str]] = defaultdict(list)
    for name in sought:
        for variant in _variants(folded(name)):
            index[variant].append(name)
    found: dict[str, dict[str, str]] = defaultdict(dict)
    for place, (key, known_name, id_) in enumerate(known):
        if not place % 1000:
            checkpoint()
        for variant in _variants(key) & index.keys():
            for name in index[variant]:
                found[name][id_] = min(known_name, found[name].get(id_, known_name))
    return tuple(
        NearMatch(name, id_, other)
        for name, candidates in sorted(found.items())
        for id_, other in sorted(
            nsmallest(10 * _NEAR_OFFERED, candidates.items()),
            key=lambda each: -SequenceMatcher(None, name, each[1]).ratio(),
        )[:_NEAR_OFFERED]
    )


def _variants(key: str) -> set[str]:
    core = _LEGAL_FORM.sub("", _FORMER_NAME.sub("", key[:80])) or key
    shorter = (core[:at] + core[at + 1 :] for at in range(len(core)) if not core[at].isdigit())
    return {core, *shorter} if len(core) > 4 else {core}
