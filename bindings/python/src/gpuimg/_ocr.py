"""Text from pages."""

import copy
import ctypes
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from . import _abi
from ._arguments import Path, c_string, choice, integer
from ._call import Callback, Progress, Supervisor, call
from ._context import Context, handle_of
from ._document import Document, Page, pages_of
from ._errors import ArgumentError, PartialError
from ._image import as_image
from ._library import Handle, decoded, lib
from ._ocr_outputs import Output, check_targets, named_outputs, set_outputs
from ._reader import Reader
from ._report import FailedPage, Report
from ._sources import is_file
from ._views import page_input


def _variable_list(variables: Mapping[str, str | float]) -> Any:
    entries = (f"{name}={int(v) if isinstance(v, bool) else v}" for name, v in variables.items())
    return (ctypes.c_char_p * len(variables))(*(c_string("a variable", entry) for entry in entries))


def _page_ranges(pages: str | int | Iterable[int] | None) -> bytes | None:
    if pages is None:
        return None
    if not isinstance(pages, str):
        numbers = pages if isinstance(pages, Iterable) else [pages]
        pages = ",".join(str(integer("a page", number)) for number in numbers)
    if not pages:
        raise ArgumentError("pages is empty; pass None to read them all")
    return c_string("pages", pages)


def ocr(
    source: Any,
    *,
    language: str = "eng",
    psm: int = 3,
    dpi: float | None = None,
    pages: str | int | Iterable[int] | None = None,
    tessdata_dir: Path | None = None,
    variables: Mapping[str, str | float] | None = None,
    engine: Literal["auto", "fast", "tesseract"] = "auto",
    stock_model: bool = False,
    redo: bool = False,
    output: Path | None = None,
    format: str | Sequence[str] | None = None,
    preview: Path | None = None,
    outputs: Sequence[Output] = (),
    follow_lists: bool = False,
    axes: str | None = None,
    alpha: bool | None = None,
    on_page: Callable[[Page], object] | None = None,
    on_failure: Callable[[FailedPage], object] | None = None,
    keep_pages: bool = True,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> Document:
    """Reads the text of a file, a folder, a host array or an image, or of several files or images.

    A file is a path, or its content as bytes or as an open binary file. An image is an `Image` or Pillow's.
    `stock_model` reads with the language's own network, not gpuimg's tuned one.
    `redo` replaces the invisible text that an earlier OCR left in a PDF.

    `pages` counts from 1, as in "1-5,8,11-". `on_page` gets each page in order as soon as it is read; without
    `keep_pages` the document then stays empty. `axes` is as for `canny`; by default the last of 2 or 4
    channels is alpha. If only some pages fail, the PartialError has the document; `on_failure` hears of each
    one at once.

    While pages are read, `output="book", format="txt,pdf"` writes book.txt and book.pdf, `output="book.pdf"`
    just that file, and `preview` the pages with their lines drawn on them. `outputs` does the same for open
    files, or for some of the pages.
    """
    sources = _each_page_or_file(source)
    from_files = _are_files(sources)
    if from_files and (axes is not None or alpha is not None):
        raise ArgumentError("axes and alpha describe arrays; leave them out for files")
    settings = _variable_list(variables or {})
    options = _abi.OcrOptions(
        struct_size=ctypes.sizeof(_abi.OcrOptions),
        device=c_string("device", device),
        language=c_string("language", language),
        tessdata_dir=c_string("tessdata_dir", tessdata_dir),
        pages=_page_ranges(pages),
        variables=ctypes.addressof(settings),
        variable_count=len(settings),
        engine=choice("engine", engine, _abi.ENGINES),
        page_mode=integer("psm", psm),
        dpi=dpi or 0,
        stock_model=bool(stock_model),
        redo=bool(redo),
    )
    callback = None
    if on_page is not None:
        callback = Callback("on_page", _abi.PageCallback, lambda _, one: on_page(pages_of(one)[0]))
    supervisor = Supervisor(options, progress, callback)
    if on_failure is not None:
        options.on_failure = supervisor.relay(
            _abi.FailureCallback, lambda page, message: on_failure(FailedPage(page, decoded(message)))
        )
    outputs = [*named_outputs(output, format, preview), *outputs]
    set_outputs(options, outputs, supervisor)
    if not keep_pages and on_page is None and not options.output_count:
        raise ArgumentError("keep_pages is False, so the text would be lost; give on_page or an output")
    report = Report() if report is None else report
    document = Handle(lib.document_destroy)
    rest = ctypes.byref(options), document.receiver if keep_pages else None
    try:
        if from_files:
            with Reader(sources, follow_lists=follow_lists, context=context) as reader:
                check_targets(outputs, reader)
                supervisor.call(lib.ocr_file, report, handle_of(context), reader._handle, *rest)
        else:
            check_targets(outputs, None)
            inputs = [page_input("a page", page, axes, alpha, None) for page in sources]
            images = b"".join(page.image for page in inputs)
            supervisor.call(lib.ocr, report, handle_of(context), images, len(inputs), *rest)
    except PartialError as error:
        error.document = Document(document, copy.copy(report))
        raise
    return Document(document, copy.copy(report))


def languages(
    tessdata_dir: Path | None = None, *, context: Context | None = None, report: Report | None = None
) -> list[str]:
    """The names that `language` takes. The report's "tessdata_dir" tells where they were looked for."""
    report = Report() if report is None else report
    call(lib.ocr_languages, report, handle_of(context), c_string("tessdata_dir", tessdata_dir))
    return [name for name in report.get("languages", "").split("+") if name]


def _each_page_or_file(source: Any) -> list[Any]:
    if is_file(source) or not isinstance(source, (list, tuple, Iterator, Reader)):
        return [source]
    # Converted one by one, because Pillow's ImageSequence yields the same object for every frame.
    return [as_image(item) or item for item in source]


def _are_files(sources: list[Any]) -> bool:
    kinds = {is_file(source) for source in sources}
    if len(kinds) != 1:
        cause = "mixes files and arrays" if sources else "is empty"
        raise ArgumentError(f"the list of pages {cause}; pass either files or arrays")
    return kinds.pop()
