"""The columns that several lists of enterprises share: who it is, its class and its risks."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from engine.arrays import Floats, Ints
from engine.studies.risk import HIGH, LOW, MEDIUM, UNKNOWN
from engine.supervision.assessment import CLASSES
from supervisor_app.language import _
from supervisor_app.palette import CLASS_TONES, Tone
from supervisor_app.reports.columns import PERCENT, TEXT, Column, Columns, Computed
from supervisor_app.wording.measures import class_title
from supervisor_app.wording.risks import band_label
from supervisor_app.wording.widths import text_width

_IDS_MEASURED = 1000


def enterprise_columns(who: pd.DataFrame) -> Columns:
    """From a table with id, name, industry and region."""
    ids, names = np.asarray(who["id"]), np.asarray(who["name"])
    longest = max(map(len, ids[:_IDS_MEASURED]), default=0)
    return {
        "id": Column(_("ID"), ids, max(12, min(40, longest) * 1.15 + 4), TEXT),
        "name": Column(
            _("Enterprise"), names, 34, TEXT, wrap=True, text=lambda row: names[row] or ids[row]
        ),
        "industry": Column(_("Industry"), np.asarray(who["industry"]), 22, TEXT, wrap=True),
        "region": Column(_("Region"), np.asarray(who["region"]), 16, TEXT, wrap=True),
    }


def class_column(levels: Ints) -> Column:
    titles = list(map(class_title, CLASSES))
    return Column(
        _("Class"),
        labelled(titles, levels),
        max(15, *map(text_width, titles)),
        TEXT,
        wrap=True,
        tones={class_title(letter): tone for letter, tone in CLASS_TONES.items()},
        codes=labelled(CLASSES, levels),
        order=lambda: levels,
        explain=_(
            "How closely the enterprise is watched. It follows from the score and the vetoes."
        ),
    )


def chance_column(chances: Floats) -> Column:
    explain = _("The chance of at least one incident in the year forecast. It is not a finding.")
    return Column(_("Finding chance"), chances, 11, PERCENT, explain=explain)


def risk_column(header: str, levels: Ints) -> Column:
    """An unknown band is blank. Its level is -1, so it comes last in the lists of labels."""
    return Column(
        header,
        labelled(list(map(band_label, (LOW, MEDIUM, HIGH, UNKNOWN))), levels),
        12,
        TEXT,
        tones={band_label(HIGH): Tone.BAD, band_label(MEDIUM): Tone.CAUTION},
        codes=labelled(["low", "medium", "high", ""], levels),
        order=lambda: -levels,
        explain=_("High is the worst tenth of enterprises, and medium the next fifth."),
    )


def labelled(labels: Sequence[str], positions: Ints) -> Computed:
    """Each row's label, by its position among `labels`."""
    texts = np.array(labels, dtype=object)
    return Computed(lambda rows: texts[positions[rows]])
