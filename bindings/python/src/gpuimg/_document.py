"""What OCR reads: pages of blocks of paragraphs of lines of words, in reading order."""

import ctypes
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _abi
from ._arguments import choice
from ._call import call
from ._errors import ArgumentError
from ._library import Handle, decoded, lib
from ._report import Report


class Box(NamedTuple):
    """In the input's pixels."""

    left: int
    top: int
    width: int
    height: int


@dataclass(frozen=True)
class _Element:
    text: str
    box: Box
    confidence: float  # 0 to 100
    page: int  # the place of its page in the call's input, from 0


@dataclass(frozen=True)
class Word(_Element):
    pass


@dataclass(frozen=True)
class Line(_Element):
    words: list[Word] = field(repr=False)
    # Its start and end as (x, y), from left to right on the upright page: it shows how the page is turned.
    baseline: tuple[tuple[float, float], tuple[float, float]]
    x_height: float
    ascent: float  # above the x-height
    descent: float  # below the baseline


@dataclass(frozen=True)
class Paragraph(_Element):
    lines: list[Line] = field(repr=False)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]


@dataclass(frozen=True)
class Block(_Element):
    paragraphs: list[Paragraph] = field(repr=False)

    @property
    def lines(self) -> list[Line]:
        return [line for paragraph in self.paragraphs for line in paragraph.lines]

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]


@dataclass(frozen=True)
class Page(_Element):
    blocks: list[Block] = field(repr=False)
    dpi: tuple[float, float]  # 0 when unknown
    source: str | None  # the file that it came from
    error: str | None  # why it failed, and is empty

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [paragraph for block in self.blocks for paragraph in block.paragraphs]

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    @property
    def words(self) -> list[Word]:
        return [word for block in self.blocks for word in block.words]


def _elements(document: Handle | int, level: int) -> Iterator[tuple[Any, tuple[str, Box, float, int], slice]]:
    """Each element of a level, with the fields that all levels share and the place of its children."""
    item = _abi.Element()
    for index in range(lib.document_count(document, level)):
        lib.document_element(document, level, index, ctypes.byref(item), ctypes.sizeof(item))
        shared = (
            decoded(item.text),
            Box(item.left, item.top, item.width, item.height),
            item.confidence,
            item.page,
        )
        yield item, shared, slice(item.first_child, item.first_child + item.child_count)


def _line(item: Any, shared: tuple[str, Box, float, int], words: list[Word]) -> Line:
    baseline = (item.start_x, item.start_y), (item.end_x, item.end_y)
    return Line(*shared, words, baseline, item.x_height, item.ascent, item.descent)


def pages_of(document: Handle | int) -> list[Page]:
    """Copies a gpuimg_document."""
    words = [Word(*shared) for _, shared, _ in _elements(document, _abi.LEVEL_WORD)]
    lines = [_line(item, shared, words[own]) for item, shared, own in _elements(document, _abi.LEVEL_LINE)]
    paragraphs = [
        Paragraph(*shared, lines[own]) for _, shared, own in _elements(document, _abi.LEVEL_PARAGRAPH)
    ]
    blocks = [Block(*shared, paragraphs[own]) for _, shared, own in _elements(document, _abi.LEVEL_BLOCK)]
    return [
        Page(
            *shared,
            blocks[own],
            (item.x_dpi, item.y_dpi),
            os.fsdecode(item.source) if item.source else None,
            decoded(item.error) or None,
        )
        for item, shared, own in _elements(document, _abi.LEVEL_PAGE)
    ]


class Document:
    """The result of `ocr`. `text` has a form feed between pages."""

    def __init__(self, handle: Handle, report: Report) -> None:
        self._handle: Handle | None = handle
        self.text = decoded(lib.document_text(handle)) if handle else ""
        self.report = report

    # A book has some 100,000 words, so they become objects only when asked for.
    @functools.cached_property
    def pages(self) -> list[Page]:
        return pages_of(self._handle) if self._handle else []

    @property
    def blocks(self) -> list[Block]:
        return [block for page in self.pages for block in page.blocks]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [paragraph for page in self.pages for paragraph in page.paragraphs]

    @property
    def lines(self) -> list[Line]:
        return [line for page in self.pages for line in page.lines]

    @property
    def words(self) -> list[Word]:
        return [word for page in self.pages for word in page.words]

    def format(self, format: Literal["txt", "hocr", "tsv", "alto"]) -> str:
        """The document in one of Tesseract's layouts."""
        if not self._handle:
            raise ArgumentError(
                "the document is a copy, or kept no pages; have ocr write the format as an output"
            )
        text = ctypes.c_char_p()
        call(
            lib.document_format,
            None,
            self._handle,
            choice("format", format, _abi.OUTPUTS),
            ctypes.byref(text),
        )
        return decoded(text.value)

    def __getstate__(self) -> dict[str, object]:
        return {"_handle": None, "text": self.text, "report": self.report, "pages": self.pages}
