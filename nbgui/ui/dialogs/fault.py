"""Shows an unexpected fault, without closing or blocking the work."""

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QDialog, QPlainTextEdit, QWidget

from nbgui.ui.widgets.basics import STRETCH, button, column, label, row
from nbgui.ui.widgets.theme import px


class FaultDialog(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Something went wrong")
        self.report = QPlainTextEdit(readOnly=True)
        self.report.setAccessibleName("Fault report")
        self._advice = label(wrap=True)
        copy = button("Copy report", lambda: QGuiApplication.clipboard().setText(self.report.toPlainText()), "copy")
        buttons = row(STRETCH, copy, button("Carry on", self.close, role="primary"))
        heading = label("This is a fault in the program, not in your data", "heading")
        self.setLayout(column(heading, self._advice, (self.report, 1), buttons, margin=16))
        self.resize(px(640), px(400))

    def show_fault(self, error: BaseException) -> None:
        from nbgui.faults import log_path, record_fault

        self.report.setPlainText(record_fault(error))
        self._advice.setText(f"Your work is still open, and you can save it. This report is logged in {log_path()}.")
        self.show()
