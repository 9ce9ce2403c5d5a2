"""The Ranking's columns."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen

from engine.arrays import ABSENT, Ints
from engine.supervision.assessment import CLASSES, Assessment
from engine.supervision.dossier import Dossier
from supervisor_app.language import _
from supervisor_app.palette import Palette
from supervisor_app.window.pages.ranking.details import RankingDetails
from supervisor_app.window.theme import colours
from supervisor_app.window.widgets.cells import chance_bar
from supervisor_app.window.widgets.classes import class_field
from supervisor_app.window.widgets.table_model import Field, number_field, text_field
from supervisor_app.wording.measures import trouble_label
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.reasons import reason_lists
from supervisor_app.wording.risks import band_label, risk_label

_MARK, _MARK_STEP = 17, 19
_REASONS_AT_ONCE = 48


def name_field(assessment: Assessment, width: int, order: Ints | None = None) -> Field:
    who = assessment.enterprises
    names, ids = np.asarray(who["name"]), np.asarray(who["id"])
    by_name = None if order is None else lambda: order
    return Field(_("Enterprise"), lambda at: names[at] or ids[at], width, by_name)


def chance_field(assessment: Assessment) -> Field:
    chances = assessment.forecast.finding_chance
    return Field(
        _("Finding chance"),
        lambda at: percent(chances[at]),
        116,
        lambda: -chances,
        paint=chance_bar(chances),
        explain=_("The chance of at least one incident in the year forecast. It is not a finding."),
    )


def ranking_fields(
    assessment: Assessment,
    details: RankingDetails,
    shown: Callable[[], Ints],
) -> list[Field]:
    """`shown` gives the rows in screen order, so that reasons are worded a page at a time."""
    who, index, size = assessment.enterprises, details.index, len(assessment.scores)
    reasons = _Reasons(assessment, shown)
    score = _("The sum of each indicator's weight times its forecast. Higher is better behaved.")
    return [
        number_field(
            _("Rank"), assessment.ranks, width=62, explain=_("Inspection priority, 1 first.")
        ),
        text_field(_("ID"), who["id"], 150, order=lambda: np.arange(size), hidden=True),
        name_field(assessment, 210, index.name_order if index else None),
        class_field(assessment.levels),
        chance_field(assessment),
        number_field(_("Score"), assessment.scores, ".3f", 72, explain=score, hidden=True),
        _marks(assessment),
        *comparison_fields(assessment, details),
        text_field(
            _("Industry"),
            who["industry"],
            hidden=True,
            order=(lambda: index.industries.codes) if index else None,
        ),
        text_field(
            _("Region"),
            who["region"],
            120,
            hidden=True,
            order=(lambda: index.regions.codes) if index else None,
        ),
        Field(
            _("Main reason"),
            lambda at: reasons(at)[0],
            160,
            detail=lambda at: "\n".join(reasons(at)),
            sortable=False,
        ),
    ]


def comparison_fields(assessment: Assessment, details: RankingDetails) -> list[Field]:
    """The columns that only the window has, which an export takes from the screen."""
    before, levels = details.last_year, assessment.levels
    firmness = np.full(len(levels), np.nan) if details.firmness is None else details.firmness

    def change(at: int) -> str:
        if before is None or before[at] == levels[at]:
            return ""
        if before[at] == ABSENT:
            return _("New")
        text = _("▼ was {letter}") if levels[at] < before[at] else _("▲ was {letter}")
        return text.format(letter=CLASSES[before[at]])

    return [
        Field(
            _("Change"),
            change,
            76,
            lambda: (
                levels if before is None else np.where(before == ABSENT, np.nan, levels - before)
            ),
            explain=_("Its class a year ago under the same rules, if it differed. ▼ is worse."),
        ),
        number_field(
            _("Firmness"),
            firmness,
            ".0%",
            hidden=True,
            explain=_("How often it keeps its class when each weight moves by up to a fifth."),
        ),
        *(
            Field(
                risk_label(each.code),
                partial(_band, each.levels),
                90,
                partial(np.negative, each.levels),
            )
            for each in details.risks
        ),
    ]


def marks_legend(assessment: Assessment) -> str:
    names = (trouble_label(each, assessment.rules) for each in assessment.indicators)
    return "   ".join(f"{n}\u00a0{name}".replace(" ", "\u00a0") for n, name in enumerate(names, 1))


def _band(levels: Ints, at: int) -> str:
    return band_label(levels[at]) if levels[at] >= 0 else ""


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
