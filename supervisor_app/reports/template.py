"""A blank workbook for a bureau that has no tables yet. The reader knows its headers."""

from collections.abc import Sequence
from datetime import date

from engine.indicators import Indicator
from engine.tables.cells.vocabulary import content_of
from supervisor_app.language import _
from supervisor_app.reports.columns import PLAIN, TEXT, WHOLE, Column
from supervisor_app.reports.sheets import Sheet
from supervisor_app.wording.columns import column_label

_BLANK = (None,) * 2000
_YEARS_OFFERED = 15
_STATEMENT_LINES = (
    "total_assets",
    "total_liabilities",
    "total_equity",
    "revenue",
    "operating_profit",
    "net_profit",
)


def template_sheets(indicators: Sequence[Indicator]) -> list[Sheet]:
    years = tuple(str(date.today().year - back) for back in range(_YEARS_OFFERED))
    year = Column(column_label("year"), _BLANK, 9, PLAIN, choices=years)
    id_, name, industry, region = (
        Column(column_label(key), _BLANK, width, TEXT)
        for key, width in (("id", 22), ("name", 30), ("industry", 18), ("region", 14))
    )
    answers = [
        Column(
            column_label(each.name) if content_of(each.name) else each.name,
            _BLANK,
            17,
            choices=(_("Yes"), _("No")),
        )
        for each in indicators
    ]
    lines = [Column(column_label(line), _BLANK, 18, WHOLE) for line in _STATEMENT_LINES]
    return [
        Sheet(
            _("Yearly records"),
            [id_, name, year, industry, region, *answers],
            _("Yearly records"),
            [
                _(
                    "A row for each enterprise and year. Leave a cell blank if you do not know; a "
                    "blank is never read as no."
                )
            ],
            frozen_columns=2,
        ),
        Sheet(
            _("List of sites"),
            [id_, name, industry, region],
            _("List of sites"),
            [_("Optional. Everyone you supervise now, including sites with no records yet.")],
        ),
        Sheet(
            _("Financial statements"),
            [id_, name, year, *lines],
            _("Financial statements"),
            [_("Optional. Consolidated year-end figures in whole units of the currency.")],
            frozen_columns=2,
        ),
    ]
