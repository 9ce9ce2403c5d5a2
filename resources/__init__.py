"""Data that ships with the application: vocabulary, presets, translations, icons and the font."""

from pathlib import Path

FOLDER = Path(__file__).parent
FONT = FOLDER / "fonts" / "wqy-microhei.ttc"
FONT_FAMILY = "WenQuanYi Micro Hei"
LATIN_FONTS = (FOLDER / "fonts" / "Roboto-Regular.ttf", FOLDER / "fonts" / "Roboto-Bold.ttf")
LATIN_FAMILY = "Roboto"
