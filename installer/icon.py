"""The application's icon, in the formats that desktops want."""

from pathlib import Path

from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from resources import FOLDER

_SIZES = (256, 64, 48, 40, 32, 24, 20, 16)


def icon(size: int) -> Image.Image:
    image = QImage(size, size, QImage.Format.Format_RGBA8888)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        QSvgRenderer(str(FOLDER / "icons" / "application.svg")).render(painter)
    return Image.frombytes("RGBA", (size, size), bytes(image.constBits()))


def write_ico(path: Path) -> None:
    """Each size is drawn afresh, which is sharper than scaling the largest."""
    largest, *others = map(icon, _SIZES)
    largest.save(path, sizes=[(size, size) for size in _SIZES], append_images=others)


def write_side_picture(path: Path) -> None:
    """For the setup program's last page, at twice its nominal size."""
    symbol = icon(224)
    picture = Image.new("RGB", (328, 628), symbol.convert("RGB").getpixel((112, 4)))
    picture.paste(symbol, (52, 100), symbol)
    picture.save(path)
