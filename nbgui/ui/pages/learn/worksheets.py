"""A lecturer's worksheets: the order on the left, and the first page as it will be printed."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPaintEvent, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QSizePolicy, QSpinBox, QWidget
from shiboken6 import isValid

from nbgui.progress import Progress
from nbgui.reports.document import KINDS, WIDTH
from nbgui.teaching.assignments.worksheet import MOST_SHEETS, Order, keys_document, sheets_document, worksheets
from nbgui.teaching.practice.made_up import TOPICS
from nbgui.ui.dialogs import file_dialogs
from nbgui.ui.pages.learn.state import LearnPageState
from nbgui.ui.shell import exports
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.basics import STRETCH, Choice, ElidedLabel, Segments, button, card, column, label, row, scrolling
from nbgui.ui.widgets.restyle import styled
from nbgui.wording import counted

_MARGIN, _SHARPNESS = 36, 2
_KEYS = {"apart": "In a file of their own", "after": "After all the sheets"}


def _first_page(order: Order, key: bool, progress: Progress) -> QImage:
    from nbgui.ui.pdf.strips import height_of, paint_strips, strips_of

    (first,) = worksheets(replace(order, count=1), progress)
    strips = [strip for block in (first.key() if key else first.sheet()) for strip in strips_of(block, WIDTH)]
    size = QSize(WIDTH + 2 * _MARGIN, round(height_of(strips)) + _MARGIN)
    image = QImage(size * _SHARPNESS, QImage.Format.Format_RGB32)
    image.fill(Qt.GlobalColor.white)
    with QPainter(image) as painter:
        painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
        painter.scale(_SHARPNESS, _SHARPNESS)
        paint_strips(painter, strips, _MARGIN)
    return image


def _write(order: Order, path: Path, apart: bool, progress: Progress) -> list[Path]:
    from nbgui.ui.pdf.writer import write_document

    sheets = worksheets(order, progress.part(0, 0.2))
    write_document(sheets_document(order, sheets, not apart), path, progress.part(0.2, 0.6 if apart else 1))
    if not apart:
        return [path]
    # Nobody was asked about replacing a file of this name, so an existing one is left alone.
    named = (path.with_stem(f"{path.stem} keys{f' ({n})' if n > 1 else ''}") for n in range(1, 10_000))
    keys = next(each for each in named if not each.exists())
    write_document(keys_document(order, sheets), keys, progress.part(0.6, 1))
    return [path, keys]


class _Paper(QWidget):
    """A picture that fills the width."""

    def __init__(self) -> None:
        super().__init__()
        self.image = self._fitted = QImage()
        self.setAccessibleName("Preview of the first worksheet")
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_image(self, image: QImage) -> None:
        self.image, ratio = image, self.devicePixelRatioF()
        if not image.isNull():
            self._fitted = image.scaledToWidth(round(self.width() * ratio), Qt.TransformationMode.SmoothTransformation)
            self._fitted.setDevicePixelRatio(ratio)
            self.setFixedHeight(round(self._fitted.height() / ratio))
        self.update()

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self.show_image(self.image)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._fitted)
            painter.setPen(QColor(theme.palette.line))
            painter.drawRect(self.rect().adjusted(0, 0, -1, -1))


class WorksheetsView(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self._state = session.lasting_state(LearnPageState)
        order = self._state.worksheets
        self.topic = Segments("Kind of table", TOPICS, order.topic)
        self.smoothing = Segments("Smoothing", {"0": "None", "0.5": "½", "1": "Add one"}, f"{order.alpha:g}")
        self.count = QSpinBox(minimum=1, maximum=MOST_SHEETS, value=order.count)
        self.seed = QSpinBox(minimum=0, maximum=999_999, value=order.seed)
        self.count.setAccessibleName("How many")
        self.seed.setAccessibleName("Seed")
        self.keys = Choice("Keys", _KEYS)
        self.keys.select(self._state.keys)
        self.keys.chosen.connect(self._remember)
        self.side = Segments("Preview", {"sheet": "Worksheet", "key": "Key"})
        self.paper, self.saved = _Paper(), label(role="small", wrap=True)
        self._smoothing_title = label("Added to every count (smoothing)", "strong")
        self.save_button = button("", self.save, "printer", "primary", "Save as PDF or HTML")
        for signal in (self.topic.chosen, self.smoothing.chosen, self.side.chosen, self.seed.valueChanged):
            signal.connect(self._preview)
        self.count.valueChanged.connect(self._remember)
        numbers = row(
            (column(label("How many", "strong"), self.count, spacing=6), 1),
            (column(label("Seed", "strong"), self.seed, spacing=6), 1),
        )
        form = card(
            label("Worksheets", "title"),
            label("Every student gets a different small table to work by hand. You get the keys.", "muted", True),
            8,
            label("Kind of table", "strong"),
            self.topic,
            8,
            self._smoothing_title,
            self.smoothing,
            8,
            numbers,
            label("The same choices and seed always give the same sheets.", "small", True),
            8,
            label("Worked keys", "strong"),
            self.keys,
            STRETCH,
            self.saved,
            self.save_button,
            spacing=6,
            margin=14,
        )
        self._form = form
        pages = scrolling(column(self.paper, STRETCH))
        pages.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # or its coming would rescale the page
        pages.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        pages.setAccessibleName("Preview")
        preview = card(row(ElidedLabel("Preview", "heading"), STRETCH, self.side), (pages, 1))
        self.setLayout(row(form, (preview, 1), spacing=10))
        self._preview()

    def showEvent(self, event: QShowEvent) -> None:
        """Only now does the style sheet count in the form's least width."""
        styled(
            self._form, "width", lambda form: form.setFixedWidth(max(theme.side(290), form.minimumSizeHint().width()))
        )

    @property
    def order(self) -> Order:
        return Order(self.topic.key, float(self.smoothing.key), self.count.value(), self.seed.value())

    def _remember(self) -> None:
        self._state.worksheets, self._state.keys = self.order, self.keys.key
        self.save_button.setText(f" Save {counted(self.order.count, 'worksheet')}…")

    def _preview(self) -> None:
        self._remember()
        for part in (self._smoothing_title, self.smoothing):
            part.setVisible(self.topic.key != "gaussian")
        work = partial(_first_page, self.order, self.side.key == "key")
        self.session.jobs.start(self, "preview", work, self.paper.show_image)

    def save(self) -> None:
        session, order = self.session, self.order
        if path := file_dialogs.ask_save(self, session.preferences, f"Worksheets {TOPICS[order.topic]}", KINDS):
            work = partial(_write, order, path, self.keys.key == "apart")
            exports.write_file(session, path, work, self._tell)

    def _tell(self, paths: list[Path]) -> None:
        told = f"Saved {' and '.join(path.name for path in paths)}"
        self.session.announced.emit(told)
        if isValid(self):
            self.saved.setText(f"{told}.")
