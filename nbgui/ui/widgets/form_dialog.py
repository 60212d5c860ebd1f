"""A dialog with one action, which names what is wrong in place and keeps what was typed."""

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QDialog, QWidget

from nbgui.errors import NbguiError
from nbgui.messages import tr
from nbgui.ui.widgets.basics import STRETCH, ElidedLabel, Item, button, column, label, row
from nbgui.ui.widgets.restyle import sized


class FormDialog(QDialog):
    def __init__(self, parent: QWidget, title: str, action: str, width: int = 440) -> None:
        super().__init__(parent.window())
        self.setWindowTitle(title)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        sized(self.setMinimumWidth, width)
        self.confirm, self.objection = button(action, self.submit, role="primary"), label(role="warning", wrap=True)
        self.objection.hide()

    def fill(self, *items: Item, beside: Item = STRETCH) -> None:
        answers = row(beside, STRETCH, button(tr("Cancel"), self.reject), self.confirm)
        self.setLayout(column(ElidedLabel(self.windowTitle(), "heading"), *items, self.objection, answers, margin=16))
        self.confirm.setDefault(True)

    def event(self, event: QEvent) -> bool:
        """Grow with the wrapped texts, which Qt leaves out of a window's least height."""
        if event.type() == QEvent.Type.LayoutRequest and self.isVisible():
            self.resize(self.width(), max(self.height(), self.heightForWidth(self.width())))
        return super().event(event)

    def object_to(self, text: str, blocks: bool = True) -> None:
        """A blank text withdraws the objection."""
        self.objection.setText(text)
        self.objection.setVisible(bool(text))
        self.confirm.setEnabled(not (text and blocks))

    def accept_after_file_dialog(self) -> None:
        """Close and give the keyboard to the window, which X11 may not do when two dialogs close at once."""
        self.accept()
        if (window := self.parentWidget()) is not None:
            window.activateWindow()

    def apply(self) -> None:
        """Do the action, or raise ``NbguiError``."""
        raise NotImplementedError

    def submit(self) -> None:
        try:
            self.apply()
        except NbguiError as error:
            self.object_to(str(error), blocks=False)
        else:
            self.accept()
