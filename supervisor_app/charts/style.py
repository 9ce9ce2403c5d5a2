"""The look of every chart, and turning a drawing into pixels or a file."""

import io
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.rcsetup import cycler
from matplotlib.ticker import Formatter, PercentFormatter, ScalarFormatter, StrMethodFormatter

from resources import FONT, LATIN_FONTS
from supervisor_app.language import font_families, localised
from supervisor_app.palette import LIGHT, Palette

type Drawing = Callable[[Figure, Palette], object]
"""A chart: it adds its axes to an empty figure."""

SCREEN_DPI = 96

# matplotlib's settings are global, so one chart is drawn at a time.
_drawing = threading.RLock()


class _LocalisedTicks(Formatter):
    """The labels of one of matplotlib's number formatters, with the language's own marks."""

    def __init__(self, english: Formatter) -> None:
        self._english = english

    def __call__(self, x: float, pos: int | None = None) -> str:
        return localised(self._english(x, pos))

    def set_locs(self, locs: list[float]) -> None:
        self._english.set_locs(locs)

    def get_offset(self) -> str:
        return localised(self._english.get_offset())


def _localise_ticks(figure: Figure) -> None:
    for axis in (axis for axes in figure.axes for axis in (axes.xaxis, axes.yaxis)):
        formatter = axis.get_major_formatter()
        if isinstance(formatter, ScalarFormatter | PercentFormatter | StrMethodFormatter):
            axis.set_major_formatter(_LocalisedTicks(formatter))


@cache
def _add_font() -> None:
    for file in (FONT, *LATIN_FONTS):
        font_manager.fontManager.addfont(file)
    warnings.filterwarnings("ignore", "Glyph .* missing from font")
    warnings.filterwarnings("ignore", "constrained_layout not applied")


@contextmanager
def drawn(
    drawing: Drawing, size: tuple[int, int], palette: Palette = LIGHT, scale: float = 1.0
) -> Iterator[Figure]:
    """The chart on a figure of `size` logical pixels. Render it inside the block."""
    settings = {
        "font.family": [*font_families(), "DejaVu Sans"],
        "font.size": 9,
        # A firm's name may hold a dollar sign.
        "text.parse_math": False,
        "text.color": palette.text,
        "figure.facecolor": palette.surface,
        "axes.facecolor": palette.surface,
        "axes.edgecolor": palette.line,
        "axes.labelcolor": palette.muted,
        "axes.titlesize": 10,
        "axes.titlelocation": "left",
        "axes.spines.top": False,
        "axes.spines.right": False,
        "axes.axisbelow": True,
        "axes.unicode_minus": False,
        "axes.prop_cycle": cycler(color=palette.series),
        "grid.color": palette.line,
        "xtick.color": palette.line,
        "ytick.color": palette.line,
        "xtick.labelcolor": palette.muted,
        "ytick.labelcolor": palette.text,
        "legend.frameon": False,
    }
    with _drawing, mpl.rc_context(settings):  # type: ignore[arg-type]
        _add_font()
        inches = (size[0] / SCREEN_DPI, size[1] / SCREEN_DPI)
        figure = Figure(inches, dpi=SCREEN_DPI * scale, layout="constrained")
        FigureCanvasAgg(figure)
        drawing(figure, palette)
        _localise_ticks(figure)
        yield figure


def picture(drawing: Drawing, size: tuple[int, int] = (720, 400), kind: str = "png") -> bytes:
    """The chart as a "png" or "svg" file in the light palette. A PNG has twice `size` pixels."""
    file = io.BytesIO()
    with drawn(drawing, size, scale=2) as figure:
        quickly = {"pil_kwargs": {"compress_level": 2}} if kind == "png" else {}
        figure.savefig(file, format=kind, **quickly)  # type: ignore[arg-type]
    return file.getvalue()
