"""The colours of the window, the charts and the reports.

The class colours are a blue, an amber and a vermilion that stay apart under colour blindness.
"""

from dataclasses import dataclass
from enum import Enum, auto


class Tone(Enum):
    """What a colour says, apart from the theme that gives the colour."""

    GOOD = auto()
    CAUTION = auto()
    BAD = auto()
    MUTED = auto()
    ACCENT = auto()


CLASS_TONES = {"A": Tone.GOOD, "B": Tone.CAUTION, "C": Tone.BAD}


@dataclass(frozen=True)
class Palette:
    page: str
    surface: str
    line: str
    text: str
    muted: str
    accent: str
    on_accent: str
    accent_tint: str
    good: str
    good_tint: str
    caution: str
    caution_tint: str
    bad: str
    bad_tint: str
    series: tuple[str, ...]

    def of_tone(self, tone: Tone) -> tuple[str, str]:
        """The ink of a marked text, and the tint that it stands on."""
        return {
            Tone.GOOD: (self.good, self.good_tint),
            Tone.CAUTION: (self.caution, self.caution_tint),
            Tone.BAD: (self.bad, self.bad_tint),
            Tone.MUTED: (self.muted, self.page),
            Tone.ACCENT: (self.accent, self.accent_tint),
        }[tone]

    def of_class(self, letter: str) -> tuple[str, str]:
        return self.of_tone(CLASS_TONES[letter])

    def fill_of_class(self, letter: str) -> str:
        """For areas that touch: B is lighter than its text colour, to stand apart from C."""
        return {"A": self.good, "B": "#F0C04A", "C": self.bad}[letter]


LIGHT = Palette(
    page="#F3F5F7",
    surface="#FFFFFF",
    line="#DCE1E7",
    text="#1C2733",
    muted="#5C6B7A",
    accent="#0F6B66",
    on_accent="#FFFFFF",
    accent_tint="#E0F1EF",
    good="#1668A8",
    good_tint="#E2EFF9",
    caution="#8F6400",
    caution_tint="#FCF1D2",
    bad="#B93E10",
    bad_tint="#FCE7DE",
    series=("#0F6B66", "#E69F00", "#56B4E9", "#CC79A7", "#0072B2", "#D55E00", "#7A8794"),
)
DARK = Palette(
    page="#14191F",
    surface="#1D242C",
    line="#343F4B",
    text="#E6EBF0",
    muted="#9CAAB8",
    accent="#4FC3B8",
    on_accent="#0B1F1D",
    accent_tint="#1C3A39",
    good="#72B9F0",
    good_tint="#1B3247",
    caution="#EBC15A",
    caution_tint="#3D3416",
    bad="#FF9468",
    bad_tint="#47271B",
    series=("#4FC3B8", "#E69F00", "#56B4E9", "#CC79A7", "#8F9DFF", "#FF9468", "#9CAAB8"),
)
