"""What OCR writes while it reads."""

import ctypes
import functools
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, BinaryIO, Literal

from . import _abi
from ._arguments import Path, c_string, choice, integer, is_path
from ._call import Supervisor
from ._errors import ArgumentError
from ._overwrites import check_outputs
from ._reader import Reader
from ._writer import write_all

Format = Literal["txt", "md", "json", "hocr", "tsv", "alto", "page", "pdf", "text-only-pdf", "preview"]

_EXTENSIONS = {"txt": ".txt", "md": ".md", "json": ".json", "hocr": ".hocr", "tsv": ".tsv", "pdf": ".pdf"}
_EXTENSIONS |= {"page": ".page.xml", "alto": ".xml"}  # the longer one is tried first


@dataclass(frozen=True)
class Output:
    """A file for `ocr` to write. At a path it appears whole; an open binary file gets it piece by piece."""

    format: Format
    target: Path | BinaryIO
    pages: range | None = None  # of the call's input, from 0; None for all


def paths_by_format(base: str, formats: str | Sequence[str] | None) -> dict[Any, str]:
    """`base` with each format's extension added."""
    names = formats.split(",") if isinstance(formats, str) else formats or ["txt"]
    return {name: base + choice("format", name, _EXTENSIONS) for name in names}


def named_outputs(
    base: Path | None, formats: str | Sequence[str] | None, preview: Path | None
) -> list[Output]:
    """What the command line's -o, --format and --preview stand for.

    A `base` that ends in the extension of one of the formats names that file, and the others go beside it.
    """
    outputs = [] if preview is None else [Output("preview", preview)]
    if base is None:
        if formats is not None:
            raise ArgumentError(
                "format is given without output; name the files' base, or use Document.format"
            )
        return outputs
    path = os.fsdecode(base)
    named = next((name for name, own in _EXTENSIONS.items() if path.lower().endswith(own)), None)
    stem = path[: -len(_EXTENSIONS[named])] if named else path
    by_format = paths_by_format(stem, formats or named)
    if named in by_format:
        by_format[named] = path
    else:
        by_format = paths_by_format(path, formats)
    return [*map(Output, by_format, by_format.values()), *outputs]


def check_targets(outputs: Sequence[Output], reader: Reader | None) -> None:
    """Only a PDF may replace its input, because only a PDF keeps what that held."""
    targets = {f"output {i + 1} ({output.format})": output.target for i, output in enumerate(outputs)}
    pdf = next((name for name, output in zip(targets, outputs, strict=True) if output.format == "pdf"), None)
    check_outputs(targets, result=pdf, reader=reader)


def _described(output: Output, supervisor: Supervisor) -> _abi.OcrOutput:
    raw = _abi.OcrOutput(ctypes.sizeof(_abi.OcrOutput))
    raw.format = choice("an output's format", output.format, _abi.OUTPUTS)
    if is_path(output.target):
        raw.path = c_string("an output's target", output.target)
    else:
        raw.write = supervisor.relay(_abi.WriteCallback, functools.partial(write_all, output.target))
    if output.pages is not None:
        if not isinstance(output.pages, range) or output.pages.step != 1 or not output.pages:
            raise ArgumentError(f"an output's pages are {output.pages!r}; give a run such as range(0, 10)")
        raw.first_page = integer("an output's first page", output.pages.start, bits=64)
        raw.page_count = len(output.pages)
    return raw


def set_outputs(options: _abi.OcrOptions, outputs: Sequence[Output], supervisor: Supervisor) -> None:
    options.described = [_described(output, supervisor) for output in outputs]  # these own the paths
    options.outputs = b"".join(map(bytes, options.described))
    options.output_count = len(outputs)
