"""The status bar: the work in progress with its Cancel button, and the latest notice."""

from PySide6.QtCore import Qt, QTimer, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QProgressBar, QStatusBar

from supervisor_app.language import _, pgettext
from supervisor_app.window.notices import Notice, notices
from supervisor_app.window.tasks import runner
from supervisor_app.window.widgets.basics import button, holder, label, row, set_role, show_text

_NOTICE_MILLISECONDS = 15_000
_MOST_LINES = 4


class Status(QStatusBar):
    def __init__(self) -> None:
        super().__init__()
        self.setSizeGripEnabled(False)
        self.setMinimumHeight(30)
        self._notice = Notice("")
        self.message = label(wrap=True)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._open = button(pgettext("verb", "Open"), self._open_file, "link")
        self._dismiss = button(_("Dismiss"), lambda: self._show(Notice("")), "link")
        self._work = label(role="muted")
        self._bar = QProgressBar(textVisible=False, maximum=100)
        self._bar.setFixedWidth(140)
        self._bar.setAccessibleName(_("Progress"))
        self.cancel = button(_("Cancel"), self._cancel, "link")
        self._busy = holder(row(self._work, self._bar, self.cancel))
        self.saved = label(role="muted")
        line = row((self.message, 1), self._open, self._dismiss, self._busy, self.saved, gap=12)
        line.setContentsMargins(12, 0, 12, 0)
        self.addWidget(holder(line), 1)

        self._expiry = QTimer(self, singleShot=True, interval=_NOTICE_MILLISECONDS)
        self._expiry.timeout.connect(self._dismiss.click)
        self._ticker = QTimer(self, interval=100)
        self._ticker.timeout.connect(self._follow)
        runner().changed.connect(self._follow)
        notices().posted.connect(self._show)
        self._show(self._notice)
        self._follow()

    def show_saved(self, text: str) -> None:
        show_text(self.saved, text)

    def _show(self, notice: Notice) -> None:
        self._notice = notice
        lines = notice.text.splitlines()
        if more := len(lines[_MOST_LINES:]):
            lines[_MOST_LINES:] = [_("and {count:,} more").format(count=more)]
        self.message.setText("\n".join(lines))
        set_role(self.message, "bad" if notice.failure else "")
        self._open.setVisible(notice.file is not None)
        self._dismiss.setVisible(bool(notice.text))
        self._expiry.stop()
        if notice.text and not notice.failure:
            self._expiry.start()

    def _open_file(self) -> None:
        QDesktopServices.openUrl(QUrl.fromLocalFile(str(self._notice.file)))

    def _follow(self) -> None:
        runs = runner().titled()
        self._busy.setVisible(bool(runs))
        if not runs:
            self._ticker.stop()
            return
        self._work.setText(runs[-1].title)
        self._bar.setValue(round(100 * runs[-1].share))
        self._ticker.start()

    def _cancel(self) -> None:
        for run in runner().titled()[-1:]:
            runner().stop(run)
