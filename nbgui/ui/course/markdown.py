"""A lecturer's Markdown with formulas. It stays text: no HTML, no image and no link, so nothing is ever loaded."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QResizeEvent, QTextCharFormat, QTextCursor, QTextDocument, QTextImageFormat
from PySide6.QtWidgets import QFrame, QTextEdit

from nbgui.figures import later
from nbgui.palette import Palette
from nbgui.progress import Progress
from nbgui.ui.shell.session import Session
from nbgui.ui.widgets import theme
from nbgui.ui.widgets.restyle import on_restyle

if TYPE_CHECKING:
    from nbgui.figures.sheet import Picture

_MOST_FORMULAS = 60
_PLACE = "\ue000"  # stands for a formula while Qt reads the Markdown
# Code and escapes are passed over. As in Pandoc, "$5 and $10" is no formula.
_PARTS = re.compile(r"```.*?```|`[^`\n]*`|\\.|\$\$([^$]+)\$\$|\$(?!\s)([^$`\n]+)(?<!\s)\$(?!\d)", re.DOTALL)
_FEATURES = QTextDocument.MarkdownFeature.MarkdownDialectGitHub | QTextDocument.MarkdownFeature.MarkdownNoHTML


def split_formulas(markdown: str) -> tuple[str, list[tuple[str, bool]]]:
    """Return the text with a numbered place for each formula, and each one's TeX with whether it stands alone."""
    formulas: list[tuple[str, bool]] = []

    def place(found: re.Match[str]) -> str:
        if not (found[1] or found[2]) or len(formulas) == _MOST_FORMULAS:
            return found[0]
        formulas.append((" ".join((found[1] or found[2]).split()), bool(found[1])))
        mark = f"{_PLACE}{len(formulas) - 1}{_PLACE}"
        return f"\n\n{mark}\n\n" if found[1] else mark

    return _PARTS.sub(place, markdown.replace(_PLACE, "")), formulas


def _drawn(
    formulas: Sequence[tuple[str, bool]], palette: Palette, scale: float, progress: Progress
) -> list["Picture | None"]:
    from nbgui.figures.equation import is_safe_tex
    from nbgui.figures.sheet import Sheet, render

    def draw(tex: str, is_alone: bool) -> "Picture | None":
        progress.report(0)
        if not is_safe_tex(tex):
            return None
        shown = re.sub(r"\\frac\b", r"\\dfrac", tex) if is_alone else tex
        try:
            return render(later("equation.typed_equation_figure", shown, 10.5), Sheet(palette=palette, scale=scale))
        except Exception:  # matplotlib's parser refuses odd TeX with nearly any exception
            return None

    return [draw(*each) for each in formulas]


def _spans(document: QTextDocument) -> Iterator[tuple[QTextCursor, QTextCharFormat]]:
    """Yield a selection of each run of one format."""
    block = document.begin()
    while block.isValid():
        for each in block.textFormats():
            cursor = QTextCursor(document)
            cursor.setPosition(block.position() + each.start)
            cursor.setPosition(block.position() + each.start + each.length, QTextCursor.MoveMode.KeepAnchor)
            yield cursor, QTextCharFormat(each.format)
        block = block.next()


def _disarm(document: QTextDocument) -> None:
    """Drop each image, and make each link plain text with its address. This comes before any layout."""
    for cursor, style in reversed([*_spans(document)]):
        if style.isImageFormat():
            cursor.removeSelectedText()
        elif style.isAnchor():
            words, address = cursor.selectedText(), style.anchorHref()
            cursor.insertText(words if address.endswith(words) else f"{words} ({address})", QTextCharFormat())


def _space_paragraphs(document: QTextDocument) -> None:
    block = document.begin().next()
    while block.isValid():
        style, cursor = block.blockFormat(), QTextCursor(block)
        is_tight = cursor.currentTable() is not None or style.nonBreakableLines()
        style.setTopMargin(0 if is_tight else theme.px(3 if block.textList() else 8))
        cursor.setBlockFormat(style)
        block = block.next()


class MarkdownView(QTextEdit):
    """With ``grows``, it is as high as its text, for a place that scrolls as a whole."""

    def __init__(self, session: Session, name: str, grows: bool = False) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self._session, self._grows = session, grows
        self.markdown = ""
        self._shown: QTextDocument | None = None
        self.setAccessibleName(name)
        if grows:
            self.setFrameShape(QFrame.Shape.NoFrame)
            self.setStyleSheet("QTextEdit { border: none; background: transparent; padding: 0; }")
            self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        on_restyle(self, "formulas", lambda view: view.show_text(view.markdown))

    def show_text(self, markdown: str) -> None:
        """A formula shows as its TeX until it is drawn, and for good if it cannot be."""
        self.markdown = markdown
        text, formulas = split_formulas(markdown)
        self._session.jobs.drop(self, "formulas")
        self._fill(text, formulas, [None] * len(formulas))
        if formulas:
            work = partial(_drawn, formulas, theme.palette, theme.zoom * self.devicePixelRatioF())
            self._session.jobs.start(self, "formulas", work, partial(self._fill, text, formulas))

    def _fill(self, text: str, formulas: Sequence[tuple[str, bool]], pictures: Sequence["Picture | None"]) -> None:
        document = QTextDocument(self)
        document.setUndoRedoEnabled(False)
        document.setDefaultFont(self.font())
        document.setIndentWidth(theme.px(20))
        document.setMarkdown(text, _FEATURES)
        _disarm(document)
        _space_paragraphs(document)
        if self._grows:
            document.setDocumentMargin(0)
        for number, ((tex, is_alone), picture) in enumerate(zip(formulas, pictures, strict=True)):
            cursor = document.find(f"{_PLACE}{number}{_PLACE}")
            if cursor.isNull():
                continue
            if picture is None:
                cursor.insertText(tex)
                continue
            self._insert(cursor, f"formula:{number}", picture)
            if is_alone:
                style = cursor.blockFormat()
                style.setAlignment(Qt.AlignmentFlag.AlignHCenter)
                cursor.setBlockFormat(style)
        old, self._shown = self._shown, document
        self.setDocument(document)
        if old is not None:
            old.deleteLater()
        self.setAccessibleDescription(self.markdown if formulas else "")
        self._fit()

    def _insert(self, cursor: QTextCursor, name: str, picture: "Picture") -> None:
        image = QImage(picture.rgba, picture.width, picture.height, QImage.Format.Format_RGBA8888).copy()
        image.setDevicePixelRatio(self.devicePixelRatioF())
        cursor.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), image)
        style = QTextImageFormat()
        style.setName(name)
        style.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignMiddle)
        cursor.insertImage(style)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        if self._grows:
            self.document().setTextWidth(self.viewport().width())
            size = self.document().size()
            bar = self.horizontalScrollBar().sizeHint().height() * (size.width() > self.viewport().width() + 1)
            self.setFixedHeight(int(size.height()) + 2 + bar)
