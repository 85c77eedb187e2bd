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
from .._errors import ArgumentError, Error, FileError, FormatError, LimitError, PartialError
from .._files import list_files
from .._ocr_outputs import named_outputs
from ._workers import Placement


class Reading(NamedTuple):
    """What came of one file."""

    path: pathlib.Path
    document: Document | None  # None if no page could be read
    error: Error | None  # what is wrong with the file, or with some of its pages


def _read(
    placement: Placement, out_dir: pathlib.Path | None, settings: dict[str, Any], path: pathlib.Path
) -> Reading:
    output = None if out_dir is None else out_dir / path.stem
    try:
        return Reading(path, placement.call(_ocr.ocr, path, output=output, **settings), None)
    except PartialError as error:
        return Reading(path, error.document, error)
    except (FileError, FormatError, LimitError) as error:
        return Reading(path, None, error)


def _outputs_by_file(
    files: list[pathlib.Path], out_dir: pathlib.Path, formats: str | Sequence[str] | None
) -> dict[pathlib.Path, list[pathlib.Path]]:
    """Refuses an output that two files would write, or that would replace one of them."""
    outputs = {
        file: [
            pathlib.Path(str(output.target)) for output in named_outputs(out_dir / file.stem, formats, None)
        ]
        for file in files
    }
    claims = {file.resolve(): f"the input {file}" for file in files}
    for file in files:
        for output in outputs[file]:
            if rival := claims.get(output.resolve()):
                raise ArgumentError(
                    f"{file} gives {output}, which is {rival}; rename it or use another out_dir"
                )
            claims[output.resolve()] = f"also the output of {file}"
    return outputs


def ocr(
    source: Path | Sequence[Path],
    *,
    out_dir: Path | None = None,
    format: str | Sequence[str] | None = None,
    skip_existing: bool = False,
    follow_lists: bool = False,
    device: str | None = None,
    context_options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Any:
    """Reads each file, also those of a folder, as a document of its own. Gives a lazy Dask bag of `Reading`.

    With `out_dir`, a.tif gives out_dir/a.txt, or whatever `format` names, and the documents stay empty unless
    `keep_pages` is set. `skip_existing` leaves out the files whose outputs all exist. A bad file costs only
    itself. `settings` are gpuimg.ocr's keywords from `language` to `engine`.
    """
    files = [file.absolute() for file in list_files(source, follow_lists=follow_lists)]
    folder = None if out_dir is None else pathlib.Path(os.fsdecode(out_dir)).absolute()
    if folder is not None:
        outputs = _outputs_by_file(files, folder, format)
        files = [file for file in files if not (skip_existing and all(map(os.path.exists, outputs[file])))]
        folder.mkdir(parents=True, exist_ok=True)
        settings = {"format": format, "keep_pages": False, **settings}
    elif skip_existing or format is not None:
        raise ArgumentError("format and skip_existing are about files to write; give out_dir too")
    read = functools.partial(_read, Placement(device, context_options), folder, settings)
    return dask.bag.from_sequence(files, partition_size=1).map(read)
