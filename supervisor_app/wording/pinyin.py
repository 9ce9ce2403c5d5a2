"""Sorting names by pinyin, and finding them by any part or by their pinyin initials."""

import os
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache

import numpy as np

from engine.arrays import Bools, Ints

_FIRST_HAN, _LAST_HAN = "\u3400", "\u9fff"
# Names often open with a place, which can take a character's rarer reading.
_OPENINGS = {
    "重庆": "chong qing ",
    "重慶": "chong qing ",
    "长": "chang ",
    "長": "chang ",
    "厦门": "xia men ",
    "廈門": "xia men ",
    "蚌埠": "beng bu ",
    "六安": "lu an ",
    "乐清": "yue qing ",
    "番禺": "pan yu ",
    "单县": "shan xian ",
    "朝阳": "chao yang ",
    "都": "du ",
    "曾": "zeng ",
    "藏": "zang ",
    "成都": "cheng du ",
    "西藏": "xi zang ",
}


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).casefold()


@cache
def _readings(letter: str) -> tuple[str, ...]:
    """Every reading of a Chinese character, the commonest first; none for any other."""
    if not _FIRST_HAN <= letter <= _LAST_HAN:
        return ()
    # Loading its dictionary of phrases would stall the window for a fifth of a second.
    os.environ["PYPINYIN_NO_PHRASES"] = "1"
    from pypinyin import Style, pinyin

    found = pinyin(letter, style=Style.NORMAL, heteronym=True, errors="ignore")
    return tuple(found[0]) if found else ()


@cache
def _spelt(letter: str) -> str:
    readings = _readings(letter)
    return readings[0] + " " if readings else letter


def sort_key(text: str) -> str:
    text = _folded(text)
    if text.isascii():
        return text
    start = next((each for each in (text[:2], text[:1]) if each in _OPENINGS), "")
    return _OPENINGS.get(start, "") + "".join(map(_spelt, text[len(start) :]))


def text_order(texts: Sequence[str]) -> Ints:
    """(n,) numbers that sort as the texts do. Equal texts get equal numbers."""
    position: dict[str, int] = {}
    codes = np.array([position.setdefault(text, len(position)) for text in texts], dtype=np.int64)
    # NumPy sorts bytes without holding the interpreter, so the window stays live.
    keys = np.array([sort_key(text).encode(errors="replace")[:96] for text in position], dtype="S")
    return keys.argsort(kind="stable").argsort()[codes]


class Finder:
    """Finds the entries that hold every word of a query, as typed or as pinyin initials."""

    def __init__(self, entries: Iterable[str]) -> None:
        encoded = [_units(_folded(entry) + "\0") for entry in entries]
        self._ends = np.cumsum([len(entry) // 2 for entry in encoded], dtype=np.int64)
        self._text = np.frombuffer(b"".join(encoded), dtype="<u2")
        counts = np.bincount(self._text, minlength=1 << 16)
        # Where each character stands, so that a search reads only the places that can match.
        self._places = self._text.argsort(kind="stable").astype(np.int32)
        self._bounds = np.concatenate([[0], counts.cumsum()])
        self._by_initial: dict[int, list[int]] = {}
        for unit in np.flatnonzero(counts).tolist():
            for initial in {reading[0] for reading in _readings(chr(unit))}:
                self._by_initial.setdefault(ord(initial), []).append(unit)

    def matches(self, query: str) -> Bools:
        found = np.ones(len(self._ends), dtype=bool)
        for word in _folded(query).split():
            holds = np.zeros_like(found)
            holds[np.searchsorted(self._ends, self._occurrences(word), side="right")] = True
            found &= holds
        return found

    def _occurrences(self, word: str) -> Ints:
        units = np.frombuffer(_units(word), dtype="<u2").tolist()
        accepted = [[unit, *self._by_initial.get(unit, ())] for unit in units]
        sizes = np.diff(self._bounds)
        rarest = min(range(len(units)), key=lambda at: int(sizes[accepted[at]].sum()))
        spans = [self._places[self._bounds[u] : self._bounds[u + 1]] for u in accepted[rarest]]
        starts: Ints = np.concatenate(spans) - rarest
        starts = starts[(starts >= 0) & (starts + len(units) <= len(self._text))]
        for offset, allowed in enumerate(accepted):
            fits = np.zeros(1 << 16, dtype=bool)
            fits[allowed] = True
            starts = starts[fits[self._text[starts + offset]]]
        return starts


def _units(text: str) -> bytes:
    return text.encode("utf-16-le", "replace")
