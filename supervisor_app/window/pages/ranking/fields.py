"""The Ranking's columns as they are laid out on screen."""

import math
from collections.abc import Callable
from functools import cache

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.arrays import Ints
from engine.supervision.assessment import Assessment
from engine.supervision.dossier import Dossier
from supervisor_app.language import _
from supervisor_app.palette import Palette
from supervisor_app.reports.columns import (
    Columns,
)
from supervisor_app.reports.ranking_columns import comparison_columns, ranking_columns
from supervisor_app.window.pages.ranking.details import RankingDetails
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.fields import chance_field, field_of
from supervisor_app.window.widgets.table_model import Field
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.reasons import reason_lists

_MARK, _MARK_STEP = 17, 19
_REASONS_AT_ONCE = 48


def comparisons(assessment: Assessment, details: RankingDetails) -> Columns:
    return comparison_columns(assessment.levels, details.last_year, details.firmness, details.risks)


def ranking_fields(
    assessment: Assessment, details: RankingDetails, shown: Callable[[], Ints]
) -> list[Field]:
    """`shown` gives the rows in screen order, so that reasons are worded a page at a time."""
    columns, reasons = ranking_columns(assessment), _Reasons(assessment, shown)
    change, firmness, *risks = comparisons(assessment, details).values()
    # Sorting many texts is slow, so their order is worked out beforehand.
    orders: dict[str, Ints] = {"id": np.arange(len(assessment.scores))}
    if index := details.index:
        orders |= {"name": index.name_order}
        orders |= {"industry": index.industries.codes, "region": index.regions.codes}

    def text(name: str, width: int, *, hidden: bool) -> Field:
        order = (lambda: orders[name]) if name in orders else None
        return field_of(columns[name], width, order=order, hidden=hidden)

    return [
        field_of(columns["rank"], 62),
        text("id", 150, hidden=True),
        text("name", 210, hidden=False),
        field_of(columns["class"]),
        chance_field(columns["finding_chance"]),
        field_of(columns["score"], 72, hidden=True),
        _marks(assessment),
        field_of(change, 76),
        field_of(firmness, hidden=True),
        *(field_of(each, paint=None) for each in risks),
        text("industry", 160, hidden=True),
        text("region", 120, hidden=True),
        Field(
            _("Main reason"),
            lambda at: reasons(at)[0],
            160,
            detail=lambda at: "\n".join(reasons(at)),
            sortable=False,
        ),
    ]


def marks_legend(assessment: Assessment) -> str:
    names = (trouble_label(each, assessment.rules) for each in assessment.indicators)
    return "   ".join(f"{n}\u00a0{name}".replace(" ", "\u00a0") for n, name in enumerate(names, 1))


def _marks(assessment: Assessment) -> Field:
    names = [trouble_label(each, assessment.rules) for each in assessment.indicators]

    def text(at: int) -> str:
        return _(", ").join(names[k] for k in np.flatnonzero(assessment.checks[at]))

    def detail(at: int) -> str:
        lines = enumerate(zip(names, assessment.risks[at], strict=True), 1)
        return "\n".join(f"{number}  {name}  {percent(risk)}" for number, (name, risk) in lines)

    def paint(painter: QPainter, cell: QRect, at: int) -> None:
        palette, scale = colours(), painter.device().devicePixelRatioF()
        left, top = cell.left(), cell.center().y() - 7
        for k, checked in enumerate(assessment.checks[at, : cell.width() // _MARK_STEP + 1]):
            ink = palette.bad if assessment.incidents[k] else palette.muted
            mark = _mark(k + 1, ink if checked else "", palette, scale)
            painter.drawImage(left + k * _MARK_STEP, top, mark)

    return Field(
        _("Indicators to check"),
        text,
        min(len(names), 12) * _MARK_STEP + 16,
        lambda: -assessment.checks.sum(axis=1),
        paint=paint,
        detail=detail,
        explain=_(
            "A mark for each indicator, as numbered below the table. Filled means: check it."
        ),
    )


@cache
def _mark(number: int, ink: str, palette: Palette, scale: float) -> QImage:
    """A numbered circle, hollow if it has no ink."""
    side = math.ceil(_MARK * scale)
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    box = QRectF(0, 0, _MARK, _MARK)
    image.fill(Qt.GlobalColor.transparent)
    image.setDevicePixelRatio(scale)
    with QPainter(image) as painter:
        font = painter.font()
        font.setPixelSize(10)
        painter.setFont(font)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(QColor(ink or palette.line), 1))
        painter.setBrush(QColor(ink) if ink else Qt.BrushStyle.NoBrush)
        painter.drawEllipse(box.adjusted(0.5, 0.5, -0.5, -0.5))
        painter.setPen(QColor(palette.surface if ink else palette.muted))
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(number))
    return image


class _Reasons:
    def __init__(self, assessment: Assessment, shown: Callable[[], Ints]) -> None:
        self._assessment, self._shown = assessment, shown
        self._worded: dict[int, list[str]] = {}

    def __call__(self, at: int) -> list[str]:
        worded = self._worded
        if at not in worded:
            shown = self._shown()
            position = int(np.argmax(shown == at)) if len(shown) else 0
            rows = np.append(shown[max(0, position - 8) : position + _REASONS_AT_ONCE], at)
            self._worded = worded = dict(
                zip(rows.tolist(), reason_lists(Dossier.of(self._assessment, rows)), strict=True)
            )
        return worded[at]
