"""Python values as C ones, refusing what ctypes would silently cut short."""

import operator
import os
from collections.abc import Mapping
from typing import Any, TypeGuard, TypeVar

from ._errors import ArgumentError

Path = str | bytes | os.PathLike[str] | os.PathLike[bytes]
_Chosen = TypeVar("_Chosen")


def integer(name: str, value: int, bits: int = 32) -> int:
    try:
        number = operator.index(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}; it must be an integer") from None
    if number.bit_length() >= bits:
        raise ArgumentError(f"{name} is {number}, which does not fit in {bits} bits")
    return number


def numbers(name: str, values: Any, meanings: str) -> tuple[float, ...]:
    """One number for each of the meanings, which have commas between them."""
    try:
        return tuple(float(value) for value, _ in zip(values, meanings.split(","), strict=True))
    except (TypeError, ValueError):
        raise ArgumentError(f"{name} is {values!r}; give the numbers ({meanings})") from None


def choice(name: str, value: object, choices: Mapping[Any, _Chosen]) -> _Chosen:
    try:
        return choices[value]
    except (KeyError, TypeError):
        raise ArgumentError(f"{name} is {value!r}; use one of {', '.join(map(repr, choices))}") from None


def c_string(name: str, value: Path | None) -> bytes | None:
    if value is None:
        return None
    try:
        encoded = os.fsencode(value)
    except TypeError:
        raise TypeError(f"{name} is {value!r}; it must be a string") from None
    if b"\0" in encoded:
        raise ArgumentError(f"{name} is {value!r}, which holds a null character")
    return encoded


def is_path(value: object) -> TypeGuard[Path]:
    """For what is to be written. As something to read, bytes are content: see _sources."""
    return isinstance(value, (str, bytes, os.PathLike))
