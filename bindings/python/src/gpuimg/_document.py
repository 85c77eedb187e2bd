"""What OCR reads: pages of blocks of paragraphs of lines of words, in reading order."""

import ctypes
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from . import _abi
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


def pages_of(document: Handle | int) -> list[Page]:
    """Copies a gpuimg_document."""
    words = [Word(*shared) for _, shared, _ in _elements(document, _abi.LEVEL_WORD)]
    lines = [Line(*shared, words[own]) for _, shared, own in _elements(document, _abi.LEVEL_LINE)]
    paragraphs = [
        Paragraph(*shared, lines[own]) for _, shared, own in _elements(document, _abi.LEVEL_PARAGRAPH)
    ]
    blocks = [Block(*shared, paragraphs[own]) for _, shared, own in _elements(document, _abi.LEVEL_BLOCK)]
    return [
        Page(
            *shared,
            blocks[own],
            os.fsdecode(item.source) if item.source else None,
            decoded(item.error) or None,
        )
        for item, shared, own in _elements(document, _abi.LEVEL_PAGE)
    ]


class Document:
    """The result of `ocr`. `text` has a form feed between pages."""

    def __init__(self, handle: Handle, report: Report) -> None:
        self._handle = handle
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

    def __getstate__(self) -> dict[str, object]:
        return {"text": self.text, "report": self.report, "pages": self.pages}
