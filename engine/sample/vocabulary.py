"""The industries, regions and words that the sample is made of."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache

import msgspec

from resources import FOLDER


@dataclass(frozen=True)
class Industry:
    share: float
    hazard: float
    research: float
    name: Mapping[str, str]
    trade: Mapping[str, str]
    manufacturing: bool = False


@dataclass(frozen=True)
class Region:
    share: float
    hazard: float
    strictness: float
    name: Mapping[str, str]


@dataclass(frozen=True)
class Vocabulary:
    """`words` holds the name parts, name templates and file names of each language."""

    industries: tuple[Industry, ...]
    regions: tuple[Region, ...]
    words: Mapping[str, Mapping[str, str]]


@cache
def vocabulary() -> Vocabulary:
    text = (FOLDER / "sample.toml").read_text(encoding="utf-8")
    return msgspec.convert(tomllib.loads(text), Vocabulary)
