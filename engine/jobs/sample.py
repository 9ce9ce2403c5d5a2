"""The invented sample files, for trying the product without any data."""

import math

from engine.sample.certification import indicators
from engine.sample.csv_rows import csv_header, csv_rows
from engine.sample.financials import statements
from engine.sample.population import cohorts, shares
from engine.sample.study_columns import study_columns
from engine.sample.vocabulary import vocabulary
from engine.tables.panel import KEYS
from engine.tables.sources import Source

_INSPECTORS = 40
_VISITS_EACH = 72


def sample_sources(
    language: str = "en", enterprises: int = 3700, years: int = 5
) -> tuple[Source, ...]:
    """The certification, financials and ratings tables, with the same figures in any language."""
    language = _written_in(language)
    files: dict[str, list[bytes]] = {}
    for cohort in cohorts(language, enterprises, years):
        lines = statements(cohort)
        tables = {
            "certification": (KEYS, indicators(cohort)),
            "financials": (("id", "year"), lines),
            "ratings": (("id", "year"), study_columns(cohort, lines)),
        }
        for table, (keys, columns) in tables.items():
            parts = files.setdefault(table, [csv_header([*keys, *columns])])
            parts.append(csv_rows(cohort, keys, columns))
    names = vocabulary().words[language]
    return tuple(Source(names[table], b"".join(files.pop(table))) for table in list(files))


def sample_inspectors(language: str = "en") -> Source:
    """Inspectors for the sample's regions, each staffed in proportion to its enterprises."""
    language = _written_in(language)
    words, regions = vocabulary().words[language], vocabulary().regions
    posts = [
        region.name[language]
        for region, share in zip(regions, shares(regions), strict=True)
        for _ in range(math.ceil(share * _INSPECTORS))
    ]
    rows = (
        f"{words['inspector'].format(number=number)},{region},{_VISITS_EACH},\r\n"
        for number, region in enumerate(posts, 1)
    )
    header = csv_header(["name", "region", "capacity", "recused"])
    return Source(words["inspectors"], header + "".join(rows).encode())


def _written_in(language: str) -> str:
    """The sample is in English for a language that has no invented names of its own."""
    return language if language in vocabulary().words else "en"
