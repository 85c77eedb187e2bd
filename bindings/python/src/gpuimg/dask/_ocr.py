"""Text from a list of documents."""

import functools
import os
import pathlib
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import dask.bag

from .. import _ocr
from .._arguments import Path
from .._document import Document
from .._errors import ArgumentError, Error, FileError, FormatError, LimitError, PartialError, UnsupportedError
from .._ocr_outputs import Output, paths_by_format
from .._reader import list_files
from .._sources import Name
from ._workers import Placement

Formats = str | Sequence[str] | None


class Reading(NamedTuple):
    """The result for one file."""

    path: pathlib.Path
    document: Document | None  # None if no page could be read
    error: Error | None  # what is wrong with the file, or with some of its pages


def _incomplete_mark(output: pathlib.Path) -> pathlib.Path:
    """The hidden file that says that some of an output's pages failed. The command line uses the same."""
    return output.with_name(f".{output.name}.incomplete")


def _is_complete(output: pathlib.Path) -> bool:
    return output.is_file() and not _incomplete_mark(output).exists()


def _outputs_of(path: pathlib.Path, out_dir: pathlib.Path, formats: Formats) -> dict[Any, pathlib.Path]:
    return {name: out_dir / file for name, file in paths_by_format(path.stem, formats).items()}


def _read(placement: Placement, settings: dict[str, Any], path: pathlib.Path) -> Reading:
    try:
        return Reading(path, placement.call(_ocr.ocr, path, **settings), None)
    except PartialError as error:
        return Reading(path, error.document, error)
    except (FileError, FormatError, LimitError, UnsupportedError) as error:
        return Reading(path, None, error)


def _read_into(
    out_dir: pathlib.Path,
    formats: Formats,
    placement: Placement,
    settings: dict[str, Any],
    path: pathlib.Path,
) -> Reading:
    targets = _outputs_of(path, out_dir, formats)
    for target in targets.values():  # marked first, in case the worker is killed just after writing them
        _incomplete_mark(target).touch()
    outputs = [Output(name, target) for name, target in targets.items()]
    reading = _read(placement, {"keep_pages": False, **settings, "outputs": outputs}, path)
    for target in targets.values():
        if reading.error is None or not target.exists():
            _incomplete_mark(target).unlink(missing_ok=True)
        else:
            _incomplete_mark(target).write_text(f"{reading.error}\n", encoding="utf-8")
    return reading


def _check_outputs(files: list[pathlib.Path], out_dir: pathlib.Path, formats: Formats) -> None:
    """Refuses an output that two files would write, or that would replace one of them."""
    claims = {file.resolve(): f"the input {file}" for file in files}
    for file in files:
        for output in _outputs_of(file, out_dir, formats).values():
            if rival := claims.get(output.resolve()):
                raise ArgumentError(
                    f"{file} gives {output}, which is {rival}; rename it or use another out_dir"
                )
            claims[output.resolve()] = f"also the output of {file}"


def ocr(
    source: Name | Sequence[Name],
    *,
    out_dir: Path | None = None,
    format: Formats = None,
    skip_existing: bool = False,
    follow_lists: bool = False,
    device: str | None = None,
    context_options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Any:
    """Reads each file, also those of a folder, as a document of its own. Gives a lazy Dask bag of `Reading`.

    With `out_dir`, a.tif gives out_dir/a.txt, or whatever `format` names, and the documents stay empty unless
    `keep_pages` is set. `skip_existing` leaves out the files whose outputs all exist and had no failed
    pages. A bad file does not stop the others. `settings` are gpuimg.ocr's, from `language` to `redo`.
    """
    files = [file.absolute() for file in list_files(source, follow_lists=follow_lists)]
    placement = Placement(device, context_options)
    if out_dir is not None:
        folder = pathlib.Path(os.fsdecode(out_dir)).absolute()
        _check_outputs(files, folder, format)
        if skip_existing:
            files = [f for f in files if not all(map(_is_complete, _outputs_of(f, folder, format).values()))]
        folder.mkdir(parents=True, exist_ok=True)
        read = functools.partial(_read_into, folder, format, placement, settings)
    elif skip_existing or format is not None:
        raise ArgumentError("format and skip_existing are about files to write; give out_dir too")
    else:
        read = functools.partial(_read, placement, settings)
    return dask.bag.from_sequence(files, partition_size=1).map(read)
