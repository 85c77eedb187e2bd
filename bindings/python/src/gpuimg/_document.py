"""What OCR reads: pages of blocks of paragraphs of lines of words, in reading order."""

import ctypes
import functools
import os
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from . import _abi
from ._arguments import choice, integer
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
class Cell(_Element):
    row: int  # the first that it covers, from 0
    column: int
    row_span: int
    column_span: int


@dataclass(frozen=True)
class Region(_Element):
    """A part of a page that has one role. Its text is on one line, with broken words joined."""

    role: str  # paragraph, heading, list_item, table, caption, header, footer or picture
    level: int  # of a heading, from 1 to 6; of a list item, its depth from 1; else 0


@dataclass(frozen=True)
class Table(Region):
    cells: list[Cell] = field(repr=False)  # they cover each place once, row by row
    shape: tuple[int, int]  # rows and columns
    header_rows: int  # the first rows, which name the columns

    @property
    def rows(self) -> list[list[str]]:
        """The texts. A cell that spans has its text in its first place, and "" in the others."""
        rows = [[""] * self.shape[1] for _ in range(self.shape[0])]
        for cell in self.cells:
            rows[cell.row][cell.column] = cell.text
        return rows

    @property
    def header(self) -> list[str]:
        """A name for each column: the headings above it, joined by spaces."""
        names: list[list[str]] = [[] for _ in range(self.shape[1])]
        for cell in self.cells:
            if cell.row < self.header_rows and cell.text:
                for name in names[cell.column : cell.column + cell.column_span]:
                    name.append(cell.text)
        return [" ".join(name) for name in names]

    @property
    def body(self) -> list[list[str]]:
        """The rows under the header, as in `pandas.DataFrame(table.body, columns=table.header)`."""
        return self.rows[self.header_rows :]


@dataclass(frozen=True, kw_only=True)
class _Part(_Element):
    """Above a word, these are those of most of its words."""

    region: int = 0  # in its page's regions
    role: str = "paragraph"  # that region's
    direction: str = "ltr"  # or "rtl", or "ttb" for vertical lines


@dataclass(frozen=True)
class Word(_Part):
    language: str = "eng"
    cell: int | None = None  # in its table's cells


@dataclass(frozen=True)
class Line(_Part):
    words: list[Word] = field(repr=False)
    # Its start and end as (x, y), from left to right on the upright page: it shows how the page is turned.
    baseline: tuple[tuple[float, float], tuple[float, float]]
    x_height: float
    ascent: float  # above the x-height
    descent: float  # below the baseline


@dataclass(frozen=True)
class Paragraph(_Part):
    lines: list[Line] = field(repr=False)

    @property
    def words(self) -> list[Word]:
        return [word for line in self.lines for word in line.words]


@dataclass(frozen=True)
class Block(_Part):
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
    regions: list[Region] = field(default_factory=list, repr=False)  # in reading order

    @property
    def tables(self) -> list[Table]:
        return [region for region in self.regions if isinstance(region, Table)]

    @property
    def paragraphs(self) -> list[Paragraph]:
        return [paragraph for block in self.blocks for paragraph in block.paragraphs]

    @property
    def lines(self) -> list[Line]:
        return [line for block in self.blocks for line in block.lines]

    @property
    def words(self) -> list[Word]:
        return [word for block in self.blocks for word in block.words]


_Shared = tuple[str, Box, float, int]


def _shared(item: Any, page: int) -> _Shared:
    return decoded(item.text), Box(item.left, item.top, item.width, item.height), item.confidence, page


def _elements(document: Handle | int, level: int) -> Iterator[tuple[Any, _Shared, slice]]:
    """Each element of a level, with the fields that all levels share and the place of its children."""
    item = _abi.Element()
    for index in range(lib.document_count(document, level)):
        lib.document_element(document, level, index, ctypes.byref(item), ctypes.sizeof(item))
        yield item, _shared(item, item.page), slice(item.first_child, item.first_child + item.child_count)


def _region(document: Handle | int, item: Any, page: int) -> Region:
    own = *_shared(item, page), _abi.ROLES[item.role], item.level
    cells, cell = [], _abi.Cell()
    for index in range(item.first_cell, item.first_cell + item.cell_count):
        lib.document_cell(document, index, ctypes.byref(cell), ctypes.sizeof(cell))
        cells.append(Cell(*_shared(cell, page), cell.row, cell.column, cell.row_span, cell.column_span))
    return (
        Table(*own, cells, (item.row_count, item.column_count), item.header_row_count)
        if cells
        else Region(*own)
    )


def pages_of(document: Handle | int) -> list[Page]:
    """Copies a gpuimg_document."""
    numbers = [item.page for item, _, _ in _elements(document, _abi.LEVEL_PAGE)]
    regions: dict[int, list[Region]] = {number: [] for number in numbers}
    places, first_cells, raw = [], [], _abi.Region()  # of each region: in its page, and in the document
    for index in range(lib.document_region_count(document)):
        lib.document_region(document, index, ctypes.byref(raw), ctypes.sizeof(raw))
        number = numbers[raw.parent]
        places.append(len(regions[number]))
        first_cells.append(raw.first_cell)
        regions[number].append(_region(document, raw, number))

    def part(item: Any) -> dict[str, Any]:
        direction = _abi.LINE_DIRECTIONS[item.direction]
        return {"region": places[item.region], "role": _abi.ROLES[item.role], "direction": direction}

    def word(item: Any, shared: _Shared) -> Word:
        cell = None if item.cell < 0 else item.cell - first_cells[item.region]
        return Word(*shared, decoded(item.language), cell, **part(item))

    def line(item: Any, shared: _Shared, own: list[Word]) -> Line:
        baseline = (item.start_x, item.start_y), (item.end_x, item.end_y)
        return Line(*shared, own, baseline, item.x_height, item.ascent, item.descent, **part(item))

    words = [word(item, shared) for item, shared, _ in _elements(document, _abi.LEVEL_WORD)]
    lines = [line(item, shared, words[own]) for item, shared, own in _elements(document, _abi.LEVEL_LINE)]
    paragraphs = [
        Paragraph(*shared, lines[own], **part(item))
        for item, shared, own in _elements(document, _abi.LEVEL_PARAGRAPH)
    ]
    blocks = [
        Block(*shared, paragraphs[own], **part(item))
        for item, shared, own in _elements(document, _abi.LEVEL_BLOCK)
    ]
    return [
        Page(
            *shared,
            blocks[own],
            (item.x_dpi, item.y_dpi),
            os.fsdecode(item.source) if item.source else None,
            decoded(item.error) or None,
            regions[item.page],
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

    @property
    def regions(self) -> list[Region]:
        return [region for page in self.pages for region in page.regions]

    @property
    def tables(self) -> list[Table]:
        return [table for page in self.pages for table in page.tables]

    def format(
        self, format: Literal["txt", "md", "json", "hocr", "tsv", "alto", "page"], index: int | None = None
    ) -> str:
        """The whole document, or `pages[index]`. PAGE XML holds only one page."""
        if not self._handle:
            raise ArgumentError(
                "the document is a copy, or kept no pages; have ocr write the format as an output"
            )
        text = ctypes.c_char_p()
        rest = choice("format", format, _abi.OUTPUTS), ctypes.byref(text)
        if index is None:
            call(lib.document_format, None, self._handle, *rest)
        else:
            call(lib.document_format_page, None, self._handle, integer("index", index, bits=64), *rest)
        return decoded(text.value)

    def __getstate__(self) -> dict[str, object]:
        return {"_handle": None, "text": self.text, "report": self.report, "pages": self.pages}
