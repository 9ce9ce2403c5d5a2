"""The illustrated manual, opened with F1 at the chapter for the page in view."""

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QTextCursor, QTextDocument
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from resources import FOLDER
from supervisor_app.language import _, current_language
from supervisor_app.window.rail import STOPS
from supervisor_app.window.widgets.basics import row

MANUAL = FOLDER / "manual"
_CONTENTS_WIDTH = 180
_MARGIN = 20


def chapters(language: str) -> list[str]:
    """The manual's chapters: one for each page, in the rail's order, and then the others.

    They are in English for a language that has no manual.
    """
    own = MANUAL / f"{language}.md"
    text = (own if own.exists() else MANUAL / "en.md").read_text(encoding="utf-8")
    return [f"## {each}" for each in text.split("\n## ")[1:]]


class _Browser(QTextBrowser):
    def loadResource(self, kind: int, name: QUrl | str) -> object:
        """Pictures come only from the manual's folder, fitted to the text's width."""
        if kind != QTextDocument.ResourceType.ImageResource.value:
            return None
        scale = self.devicePixelRatioF()
        width = round((self.width() - 4 * _MARGIN) * scale)
        image = QImage(str(MANUAL / QUrl(name).path()))
        image = image.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
        image.setDevicePixelRatio(scale)
        return image


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(_("Manual"))
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.resize(min(1040, parent.width() - 40), parent.height() - 60)
        self._chapters = chapters(current_language())
        self.contents, self.text = QListWidget(), _Browser(openLinks=False)
        self.contents.setFixedWidth(_CONTENTS_WIDTH)
        # Otherwise the rows would be measured before the style sheet pads them.
        self.contents.ensurePolished()
        self.contents.setAccessibleName(_("Contents"))
        self.text.setAccessibleName(_("Manual"))
        self.contents.addItems([each.splitlines()[0].lstrip("# ") for each in self._chapters])
        self.contents.currentRowChanged.connect(self._turn_to)
        self.setLayout(row(self.contents, (self.text, 1), margin=12))

    def _turn_to(self, chapter: int) -> None:
        document = self.text.document()
        document.clear()
        document.setDocumentMargin(_MARGIN)
        document.setMarkdown(self._chapters[chapter])
        block = document.begin()
        while block.isValid():
            cursor, style = QTextCursor(block), block.blockFormat()
            if cursor.currentTable() is None:
                style.setTopMargin(8)
                cursor.setBlockFormat(style)
            block = block.next()
        self.text.verticalScrollBar().setValue(0)


def show_manual(window: QWidget, page: str) -> None:
    for earlier in window.findChildren(Manual):
        earlier.close()
    manual = Manual(window)
    manual.show()
    manual.contents.setCurrentRow(list(STOPS).index(page))
