"""What stands for a file to read: a path, or the file's content as bytes or as an open binary file."""

import os
import pathlib
import shutil
import tempfile
import weakref
from collections.abc import Sequence
from typing import IO, Any

from ._errors import ArgumentError

Name = str | os.PathLike[str] | os.PathLike[bytes]
Source = Name | bytes | bytearray | memoryview | IO[bytes]
Sources = Source | Sequence[Source]


def is_content(thing: object) -> bool:
    if isinstance(thing, memoryview):
        return thing.ndim == 1
    if isinstance(thing, (bytes, bytearray)):
        return True
    # Some kinds of path and of array have a method `read` too.
    return hasattr(thing, "read") and not isinstance(thing, os.PathLike) and not hasattr(thing, "shape")


def is_file(thing: object) -> bool:
    return isinstance(thing, (str, os.PathLike)) or is_content(thing)


def each_source(sources: Any) -> list[Any]:
    return [sources] if is_file(sources) else list(sources)


def name_of(file: object) -> str | None:
    """The name under which a file object was opened, if it has one."""
    name = getattr(file, "name", None)
    return name if isinstance(name, str) else None


def content_of(source: Any) -> bytes:
    """An open file is read from its current position to its end."""
    if not hasattr(source, "read"):
        return bytes(source)
    if not isinstance(source.read(0), bytes):
        raise TypeError(f'{name_of(source) or "the file object"} is open as text; open it with mode "rb"')
    if content := source.read():
        return bytes(content)
    raise ArgumentError(
        f"{name_of(source) or 'the file object'} is empty or at its end; after writing it, call seek(0)"
    )


class TemporaryFiles:
    """Paths for several sources. The library opens only one content at a time, so each becomes a file.

    They are in a folder that only this user can read, which is removed with this object.
    """

    def __init__(self, sources: Sequence[Any]) -> None:
        self._folder = pathlib.Path(tempfile.mkdtemp(prefix="gpuimg-"))
        weakref.finalize(self, shutil.rmtree, self._folder, ignore_errors=True)
        self.paths = [self._saved(i, one) if is_content(one) else one for i, one in enumerate(sources)]

    def _saved(self, index: int, source: Any) -> pathlib.Path:
        path = self._folder / f"file-{index + 1}"
        path.write_bytes(content_of(source))
        return path
