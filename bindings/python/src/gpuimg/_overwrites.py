"""Keeps a call's outputs from replacing its inputs, or each other."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

from ._arguments import is_path
from ._errors import ArgumentError
from ._reader import Reader


def _place(path: Any) -> str:
    return os.path.realpath(os.fsdecode(path))


def check_outputs(
    outputs: Mapping[str, Any],
    *,
    result: str | None = None,
    reader: Reader | None = None,
    others: Iterable[Any] = (),
) -> None:
    """`outputs` maps the names to use in messages to targets; only paths among them count.

    The one named `result` may replace the reader's only file, or write into the folder of its files.
    `others` are further inputs, such as a mask.
    """
    names: dict[str, str] = {}
    for name, target in outputs.items():
        if is_path(target) and (rival := names.setdefault(_place(target), name)) != name:
            raise ArgumentError(f"{rival} and {name} are both {os.fsdecode(target)}; give each its own name")
    existing = {place: name for place, name in names.items() if os.path.exists(place)}
    if not existing:
        return
    files = set() if reader is None else set(map(_place, reader._paths()))
    folders = set(map(os.path.dirname, files))
    extras = {_place(other) for other in others if isinstance(other, (str, os.PathLike))}
    for place, name in existing.items():
        is_in_place = name == result and (files == {place} or place in folders)
        if place in extras or (place in files | folders and not is_in_place):
            raise ArgumentError(f"{name} would replace input in {place}; give it another name")
