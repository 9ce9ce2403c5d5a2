"""A one-page PDF brief for each visit: who, history, why, the SHAP chart and a checklist.

Text goes straight onto the canvas, so nothing in a name is ever read as markup. The chart is
drawn as vectors, which keeps a thousand briefs to seconds.
"""

import io
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
import pandas as pd
from reportlab import rl_config
from reportlab.lib.colors import HexColor
from reportlab.lib.pagesizes import A4
from reportlab.pdfbase.pdfmetrics import registerFont, stringWidth
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.pdfgen.canvas import Canvas

from engine.planning.fieldwork import Outcome
from engine.planning.plan import Plan
from engine.progress import Progress, unwatched
from engine.saving import save_bytes
from engine.tables.panel import Panel
from resources import FONT, FONT_FAMILY
from supervisor_app.language import _, ngettext, numeral
from supervisor_app.palette import LIGHT
from supervisor_app.wording.columns import column_label
from supervisor_app.wording.dates import month_name
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.numbers import percent
from supervisor_app.wording.plans import form_word, outcome_label, plan_title
from supervisor_app.wording.plans_visits import ExplainedVisit
from supervisor_app.wording.waterfall import score_parts, steps_of

_WIDTH, _HEIGHT = A4
_LEFT, _RIGHT = 44, _WIDTH - 44
_FORM_TOP = 128
_YEARS, _INDICATORS, _BARS = 5, 9, 5
# A word in Latin, Greek or Cyrillic letters, or one other character with its closing punctuation.
_WORDS = re.compile(r"[!-~\u00c0-\u052f]{1,24} ?|.[，。；：、）”]*")

type History = dict[int, list[float]]


def write_briefs(
    plan: Plan,
    told: Sequence[ExplainedVisit],
    panel: Panel,
    path: Path,
    caveat: str = "",
    progress: Progress = unwatched,
) -> None:
    _add_font()
    file = io.BytesIO()
    canvas = Canvas(file, A4, pageCompression=1)
    canvas.setTitle(plan_title(plan))
    table = panel.table[panel.table["id"].isin([explained.visit.id for explained in told])]
    names = tuple(name for name in panel.flags if plan.record.rules.indicator(name))
    histories = _histories(table, names)
    for done, explained in enumerate(told):
        progress(done / len(told))
        page = _Page(canvas)
        page.who(plan, explained, caveat)
        page.history(explained, names, histories.get(explained.visit.id, {}))
        page.why(explained)
        page.checklist(explained)
        page.form()
        canvas.bookmarkPage(str(done))
        canvas.addOutlineEntry(explained.visit.name or explained.visit.id, str(done))
        canvas.showPage()
    canvas.save()
    save_bytes(path, file.getvalue())


@cache
def _add_font() -> None:
    registerFont(TTFont(FONT_FAMILY, str(FONT)))
    # Pages are left as binary, which is smaller and quicker than ASCII85.
    rl_config.useA85 = 0


@lru_cache(maxsize=20_000)
def _width(text: str, size: float) -> float:
    return stringWidth(text, FONT_FAMILY, size)


def _histories(table: pd.DataFrame, names: tuple[str, ...]) -> dict[str, History]:
    """The last years in which anything is known of each enterprise."""
    known = table.dropna(subset=list(names), how="all").groupby("id").tail(_YEARS)
    histories: dict[str, History] = {}
    values = known[list(names)].to_numpy().tolist()
    for id_, year, row in zip(known["id"], known["year"].tolist(), values, strict=True):
        histories.setdefault(id_, {})[year] = row
    return histories


def _wrapped(text: str, width: float, size: float, most: int) -> list[str]:
    """Chinese breaks between characters, and other text between words."""
    lines, used = [""], 0.0
    for word in _WORDS.findall(" ".join(text.split())):
        span = _width(word, size)
        if used + span > width and used:
            if len(lines) == most:
                lines[-1] = lines[-1].rstrip()[:-1] + "…"
                break
            lines.append("")
            used = 0
        lines[-1] += word
        used += span
    return lines


class _Page:
    """Fills a page from the top. `y` is the baseline of the last line."""

    def __init__(self, canvas: Canvas) -> None:
        self.canvas, self.y = canvas, _HEIGHT - 36
        self._size, self._ink = 0.0, ""
        canvas.setStrokeColor(HexColor(LIGHT.muted))
        canvas.setLineWidth(0.6)

    def _dip(self, ink: str) -> None:
        if ink != self._ink:
            self._ink = ink
            self.canvas.setFillColor(HexColor(ink))

    def put(
        self, text: str, x: float, size: float = 9, ink: str = LIGHT.text, side: float = 0
    ) -> None:
        """`side` is the share of the text that lies left of `x`."""
        if size != self._size:
            self._size = size
            self.canvas.setFont(FONT_FAMILY, size)
        self._dip(ink)
        self.canvas.drawString(x - side * _width(text, size), self.y, text)

    def lines(
        self, text: str, x: float = _LEFT, size: float = 9, ink: str = LIGHT.text, most: int = 2
    ) -> None:
        for line in _wrapped(text, _RIGHT - x, size, most):
            self.y -= 1.4 * size
            self.put(line, x, size, ink)

    def box(self, x: float, below: float, width: float, height: float, colour: str) -> None:
        self._dip(colour)
        self.canvas.rect(x, self.y - below, width, height, stroke=0, fill=1)

    def tick_box(self, x: float) -> None:
        self.canvas.rect(x, self.y - 1, 8, 8)

    def heading(self, text: str) -> None:
        self.y -= 24
        self.put(text, _LEFT, 11, LIGHT.accent)
        self.box(_LEFT, 5, _RIGHT - _LEFT, 0.6, LIGHT.line)
        self.y -= 6

    def who(self, plan: Plan, explained: ExplainedVisit, caveat: str) -> None:
        visit = explained.visit
        self.put(f"{_('Visit brief')} · {plan_title(plan)} · {plan.code}", _LEFT, 8, LIGHT.muted)
        self.put(_("Confidential"), _RIGHT, 8, LIGHT.bad, side=1)
        self.y -= 6
        self.lines(visit.name or visit.id, size=16)
        self.y -= 3
        details = filter(None, [visit.id, visit.industry, visit.region])
        self.lines(" · ".join(details), ink=LIGHT.muted, most=1)
        ink, tint = LIGHT.of_class(visit.letter)
        facts = [
            (_("Class"), class_title(visit.letter), ink, 0),
            (
                _("Finding chance"),
                percent(np.nan if visit.chance is None else visit.chance),
                "",
                130,
            ),
            (form_word("visits", "month"), month_name(visit.month), "", 215),
            (form_word("visits", "inspectors"), "; ".join(visit.team), "", 290),
        ]
        self.y -= 23
        self.box(_LEFT, 27, _RIGHT - _LEFT, 41, LIGHT.page)
        self.box(_LEFT, 27, 128, 41, tint)
        top = self.y
        for title, text, colour, x in facts:
            self.y = top
            self.put(title, _LEFT + 8 + x, 8, LIGHT.muted)
            size = 10.5 if _width(text, 10.5) < 200 else 8
            self.lines(text or "–", _LEFT + 8 + x, size, colour or LIGHT.text)
        self.y = top - 27
        if caveat:
            self.lines(caveat, size=8, ink=LIGHT.caution, most=1)

    def history(self, explained: ExplainedVisit, names: tuple[str, ...], history: History) -> None:
        self.heading(_("History"))
        rules = explained.dossier.rules
        if not history:
            self.lines(_("No outcome on record"), ink=LIGHT.muted)
            return
        places = [_LEFT + 250 + 56 * at for at in range(len(history))]
        self.y -= 12
        for year, x in zip(history, places, strict=True):
            self.put(str(year), x, ink=LIGHT.muted, side=0.5)
        bad = {each.name: each.bad for each in rules.indicators}
        rows = list(zip(names, zip(*history.values(), strict=True), strict=True))
        if len(rows) > _INDICATORS:
            rows.sort(key=lambda pair: bad[pair[0]] not in pair[1])
        for name, values in rows[:_INDICATORS]:
            self.y -= 13.5
            self.put(_wrapped(column_label(name, rules.labels), 215, 9, 1)[0], _LEFT)
            for value, x in zip(values, places, strict=True):
                text = "–" if np.isnan(value) else _("Yes") if value else _("No")
                if value == bad[name]:
                    self.box(x - 24, 3, 48, 12, LIGHT.bad_tint)
                    self.put(f"{text} !", x, ink=LIGHT.bad, side=0.5)
                else:
                    self.put(text, x, ink=LIGHT.muted, side=0.5)
        if more := len(rows[_INDICATORS:]):
            self.lines(
                ngettext("{count} more is not shown", "{count} more are not shown", more).format(
                    count=more
                ),
                size=8,
                ink=LIGHT.muted,
            )

    def why(self, explained: ExplainedVisit) -> None:
        self.heading(_("Why this enterprise"))
        for text in (explained.why, *explained.reason_list):
            self.lines(f"• {text}", most=2 if text is explained.why else 1)
        self.y -= 17
        self.put(_("What moves its score (SHAP values; lower is worse)"), _LEFT, 8, LIGHT.muted)
        self._waterfall(explained)

    def _waterfall(self, explained: ExplainedVisit) -> None:
        fall = steps_of(*score_parts(explained.dossier, explained.row), _BARS)
        edges = fall.edges
        xs = _LEFT + 226 + 236 * (edges - edges.min()) / (np.ptp(edges) or 1)
        bars = [
            (_("Average"), xs[0], xs[0], numeral(edges[0], "z.3f"), LIGHT.text),
            *(
                (
                    name,
                    xs[at],
                    xs[at + 1],
                    numeral(pull, "+.3f"),
                    LIGHT.good if pull > 0 else LIGHT.bad,
                )
                for at, (name, pull) in enumerate(zip(fall.names, fall.pulls, strict=True))
            ),
            (_("This enterprise"), xs[-1], xs[-1], numeral(edges[-1], "z.3f"), LIGHT.text),
        ]
        for at, (name, start, end, figure, ink) in enumerate(bars):
            self.y -= 13
            self.put(_wrapped(name, 210, 8.5, 1)[0], _LEFT + 216, 8.5, side=1)
            if at:
                self.box(start, -7, 0.4, 5, LIGHT.muted)
            self.box(min(start, end), 1, max(1.5, abs(end - start)), 8, ink)
            self.put(figure, max(start, end) + 5, 8)

    def checklist(self, explained: ExplainedVisit) -> None:
        self.heading(_("What to check"))
        by_measure: dict[str, list[str]] = {}
        for subject, measure in explained.checklist:
            by_measure.setdefault(measure, []).append(subject)
        items = [
            _("{subject}: {measure}").format(subject=_(", ").join(subjects), measure=measure)
            for measure, subjects in by_measure.items()
        ] or [_("Routine check")]
        # A long list is set smaller before any of it is cut.
        for size in (9, 8, 7, 6):
            lines = sum(len(_wrapped(item, _RIGHT - _LEFT - 14, size, 4)) for item in items)
            if self.y - 1.4 * size * lines - 3 * len(items) > _FORM_TOP:
                break
        for done, item in enumerate(items):
            if self.y < _FORM_TOP + 8:
                self.lines(
                    ngettext(
                        "{count} more is not shown", "{count} more are not shown", len(items) - done
                    ).format(count=len(items) - done),
                    size=size,
                )
                break
            self.y -= 3 + 1.4 * size
            self.tick_box(_LEFT)
            self.y += 1.4 * size
            self.lines(item, _LEFT + 14, size, most=4)

    def form(self) -> None:
        self.y = min(self.y, _FORM_TOP)
        self.heading(form_word("visits", "outcome"))
        self.y -= 14
        for at, outcome in enumerate(Outcome):
            self.tick_box(_LEFT + at * 102)
            self.put(outcome_label(outcome), _LEFT + at * 102 + 14)
        self.y -= 30
        blanks = (
            (form_word("visits", "day"), 0, 150),
            (_("Signatures"), 170, _RIGHT - _LEFT - 170),
        )
        for title, x, width in blanks:
            self.put(title, _LEFT + x, ink=LIGHT.muted)
            self.box(_LEFT + x, 4, width, 0.5, LIGHT.muted)
