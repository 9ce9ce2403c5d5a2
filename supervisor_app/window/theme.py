"""The visual system: font, colours, style sheet and icons."""

from dataclasses import asdict
from functools import cache
from string import Template

from PySide6.QtCore import QLibraryInfo, QLocale, Qt, QTranslator
from PySide6.QtGui import QColor, QFont, QFontDatabase, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from resources import FOLDER, FONT, LATIN_FONTS
from resources.catalogues import ENGLISH
from supervisor_app.language import current_language, font_families
from supervisor_app.palette import DARK, LIGHT, Palette

GAP = 8
"""The unit of spacing."""
_ICON_PIXELS = 72

_current = LIGHT


def colours() -> Palette:
    return _current


def apply_theme(choice: str) -> None:
    """`choice` is "light", "dark" or "system". Widgets built earlier need building again."""
    global _current
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    system_is_dark = app.styleHints().colorScheme() == Qt.ColorScheme.Dark
    _current = DARK if choice == "dark" or (choice == "system" and system_is_dark) else LIGHT
    template = Template((FOLDER / "window.qss").read_text(encoding="utf-8"))
    sheet = template.substitute(asdict(_current), icons=(FOLDER / "icons").as_posix())
    if sheet != app.styleSheet() or app.font().families() != font_families():
        _prepare(app)
        font = QFont(font_families())
        font.setPixelSize(13)
        app.setPalette(_qt_palette(_current))
        app.setStyleSheet(sheet)
        # Last, since on Windows a style sheet gives tables and menus the system's font again.
        app.setFont(font)


def translate_qt() -> None:
    """Qt's own texts, such as the file dialog's and an edit box's menu, and spin boxes' numbers."""
    app = QApplication.instance()
    assert app
    for earlier in app.findChildren(QTranslator):
        app.removeTranslator(earlier)
        earlier.deleteLater()
    translator, locale = QTranslator(app), QLocale(current_language())
    QLocale.setDefault(locale)
    folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
    if current_language() != ENGLISH and translator.load(locale, "qtbase", "_", folder):
        app.installTranslator(translator)


@cache
def _prepare(app: QApplication) -> None:
    for file in (FONT, *LATIN_FONTS):
        QFontDatabase.addApplicationFont(str(file))
    app.setStyle("Fusion")


def _qt_palette(palette: Palette) -> QPalette:
    role = QPalette.ColorRole
    result = QPalette(QColor(palette.surface), QColor(palette.page))
    for roles, colour in (
        ((role.WindowText, role.Text, role.ButtonText, role.ToolTipText), palette.text),
        ((role.Base, role.Button, role.ToolTipBase), palette.surface),
        ((role.AlternateBase,), palette.page),
        ((role.Highlight, role.Link, role.Accent), palette.accent),
        ((role.HighlightedText,), palette.on_accent),
        ((role.PlaceholderText,), palette.muted),
    ):
        for each in roles:
            result.setColor(each, QColor(colour))
    for each in (role.WindowText, role.Text, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, each, QColor(palette.muted))
    return result


def icon(name: str, colour: str = "") -> QIcon:
    """A line icon from `resources/icons`, in the text's colour unless another is given."""
    return _coloured(name, colour or _current.text)


@cache
def _coloured(name: str, colour: str) -> QIcon:
    drawing = (FOLDER / "icons" / f"{name}.svg").read_bytes()
    pixmap = QPixmap(_ICON_PIXELS, _ICON_PIXELS)
    pixmap.fill(Qt.GlobalColor.transparent)
    with QPainter(pixmap) as painter:
        QSvgRenderer(drawing.replace(b"currentColor", colour.encode())).render(painter)
    return QIcon(pixmap)
