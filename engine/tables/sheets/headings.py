"""What the header cells above one column say: its name, period, unit and statement."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from engine.tables.cells.periods import split_period
from engine.tables.cells.values import Unit, plain_text, unit
from engine.tables.cells.vocabulary import (
    ColumnContent,
    compact_key,
    content_of,
    loose_key,
    recognise,
    words,
)

# Wind and iFinD put their parameters after the name: 资产总计 [报告期] 2019年报 [单位] 万元.
_TAG = re.compile(
    r"\[(单位|單位|[^\[\]\d]{0,4}(?:期|年度|年份|类型|類型|币种|幣種|级别|标准|方式))\]([^\[\n]*)"
)
_BRACKETS = re.compile(r"[(\[【〔]([^()\[\]【】〔〕]*)[)\]】〕]")
_BEFORE_UNIT = re.compile(r"[/_,:\s]+|(?=[十百千]?[万萬亿億千]元$)")
_NEUTRAL_REMARK = re.compile(
    "或.*|.*填列.*|合计|净额|期末.*|年末.*|本期.*|本年.*|含少数.*|total|net|"
)
_REVERSED_CODING = re.compile(r"0[=:为]?(是|yes)|(?<![01])(是|yes)[=:为]0|1[=:为](否|no)")
# A query across CSMAR's tables puts the table's name first: FS_Combas.Stkcd.
_TABLE_NAME = re.compile(r"^(?:[A-Z]{2,5}|csmar)_\w+\.", re.ASCII)
_TWO_SCRIPTS = re.compile(r"([ -~]{3,}?)\s*([^ -~].*)|([^ -~].*?)\s*([ -~]{3,})")

# The scope of a row or column says whose statement it is. CONSOLIDATED is the enterprise's own, and
# is assumed where nothing is said. SEPARATE leaves out subsidiaries, and stands in where there is
# no consolidated one. PARTIAL is that of a parent company, a subsidiary or the like.
CONSOLIDATED, SEPARATE, PARTIAL = 0, 1, 2


@dataclass(frozen=True)
class Heading:
    """The meaning of a column's header.

    parts: its cells from the top, without blanks and repeats.
    text: its own name, as written.
    stem: its own name without the period, for a table with a column per year.
    known: the known name, or "". `rank` is lower for a header that fits it better.
    scope: whose statement it is: `CONSOLIDATED`, `SEPARATE` or `PARTIAL`.
    """

    parts: tuple[str, ...]
    text: str
    stem: str
    known: str = ""
    rank: int = 0
    period: int = 0
    unit: Unit | None = None
    scope: int = CONSOLIDATED


@dataclass(frozen=True)
class _HeaderCell:
    stem: str
    known: tuple[str, int] | None = None
    period: int = 0
    unit: Unit | None = None
    scope: int | None = None


def heading(cells: Sequence[str]) -> Heading:
    """What a column's header cells, given from the top down, say together."""
    parts = tuple(dict.fromkeys(filter(None, map(_written, cells))))
    read = [_read_cell(cell) for cell in dict.fromkeys(cells) if _written(cell)]
    # A row of units below the names holds words such as 年, which must not be taken for a name.
    named = [
        cell for place, cell in enumerate(read) if cell.stem and not (place and is_unit(cell.stem))
    ]
    period = next((cell.period for cell in reversed(read) if cell.period), 0)
    stem = named[-1].stem if named else ""
    text = next(
        (p for p, cell in zip(parts, read, strict=False) if named and cell is named[-1]), ""
    )
    known = _known(named)
    return Heading(
        parts,
        text if text and not (period and not named[-1].period) else " ".join(parts),
        stem,
        *(known or ("", 0)),
        period,
        _deciding_unit([cell.unit for cell in read]),
        next((cell.scope for cell in read if cell.scope is not None), CONSOLIDATED),
    )


def known_name(cell: str) -> str:
    """The known name for one header cell, or ""."""
    known = _read_cell(cell).known
    return known[0] if known else ""


def is_unit(cell: str) -> bool:
    return bool(cell) and len(cell) < 30 and unit(cell.strip("[]")) is not None


def scope_of(text: str) -> int | None:
    """The scope that a text such as 合并报表 names, or None."""
    key, known = loose_key(text), words()
    scopes = (
        (known.separate, SEPARATE),
        (known.consolidated, CONSOLIDATED),
        (known.partial, PARTIAL),
    )
    return next((scope for pattern, scope in scopes if re.fullmatch(pattern, key)), None)


def _known(named: list[_HeaderCell]) -> tuple[str, int] | None:
    """The known name and rank for a header of several cells.

    The lowest cell decides. If it is not known, the cell above does, where the lowest only
    describes it, as a Chinese label does a vendor's field code.
    """
    if not named:
        return None
    if len(named) > 1 and (joined := recognise(named[-2].stem + named[-1].stem)):
        return joined
    if named[-1].known or len(named) == 1:
        return named[-1].known
    code = named[-2]
    is_code = code.stem.isascii() and not named[-1].stem.isascii()
    return (
        code.known
        if is_code
        or re.fullmatch(r"(是否|是/否|有无|金额|期末.{0,2}|本期.{0,2})(\(.*\))?", named[-1].stem)
        else None
    )


def _written(cell: str) -> str:
    return plain_text(cell).lstrip("#\ufeff ") or ("#" if cell == "#" else "")


@lru_cache(maxsize=4096)
def _read_cell(cell: str) -> _HeaderCell:
    if cell == "#":
        return _HeaderCell(cell, recognise("row_number"))
    text = unicodedata.normalize("NFKC", cell[:300]).lstrip("#\ufeff ")
    if not re.search(r"[%‰\d(\[]", text) and (known := recognise(text)):
        return _HeaderCell(_written(cell), known, unit=unit(text))
    tags = [value.strip() for _tag, value in _TAG.findall(text)]
    rest, period = split_period(_TAG.sub("", text))
    stem = _written(re.sub(r"[(\[]\s*[)\]]", "", rest)).strip(" _-.,:/")
    bare, remarks = _split_remarks(stem)
    found, scope, qualified = unit(stem.strip("[]")), None, False
    for remark in (*tags, *remarks):
        if is_unit(remark):
            found = _deciding_unit([found, unit(remark)])
        elif len(remark) > 1 and scope_of(remark) is not None:
            scope = scope_of(remark)
        elif named := split_period(remark)[1]:
            period = named
        elif remark not in tags:
            qualified |= not _NEUTRAL_REMARK.fullmatch(compact_key(remark)) and not recognise(
                remark
            )
    is_share = "%" in stem or (found is not None and found.size < 1)
    known = recognise(stem) or recognise(_TABLE_NAME.sub("", bare)) or _bilingual(bare, remarks)
    # 净利润(同比) and 净利润(%) are rates, and must not be read as the profit itself.
    is_other = known and content_of(known[0]) == ColumnContent.MONEY and (qualified or is_share)
    if is_other or _REVERSED_CODING.search(compact_key(stem)):
        known = None
    return _HeaderCell(stem, known, period, found, scope)


def _deciding_unit(units: list[Unit | None]) -> Unit | None:
    """The last unit whose size is not 1, if any, so that 人民币 after 万元 does not undo it."""
    return max(
        reversed([each for each in units if each]), key=lambda each: each.size != 1, default=None
    )


def _split_remarks(stem: str) -> tuple[str, list[str]]:
    """A header's bare name, and the remarks that stand in brackets or follow it as a unit."""
    bare = _BRACKETS.sub("", stem).strip()
    remarks = [
        piece
        for remark in _BRACKETS.findall(stem)
        for piece in ([remark] if is_unit(remark) else re.split("[,;]", remark))
    ]
    cuts = () if recognise(bare) else _BEFORE_UNIT.finditer(bare, 1)
    cut = next((cut for cut in cuts if is_unit(bare[cut.end() :])), None)
    return (bare[: cut.start()], [*remarks, bare[cut.end() :]]) if cut else (bare, remarks)


def _bilingual(bare: str, remarks: list[str]) -> tuple[str, int] | None:
    """The known name of a header in two languages, such as "Stkcd 证券代码" or "排污者 (Name)"."""
    if halves := _TWO_SCRIPTS.fullmatch(bare):
        first, second = (recognise(half) for half in halves.groups() if half)
        return first if first and second and first[0] == second[0] else None
    translations = (a for a in remarks if a.isascii() != bare.isascii() and not is_unit(a))
    return next(filter(None, map(recognise, translations)), None)
