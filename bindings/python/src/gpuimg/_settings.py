"""Keywords that several calls share.

Each set of them is a TypedDict. A keyword's one line there gives its type and, as `Annotated[type, Field]`,
its way into the C options. A keyword that is absent or None keeps the library's default.
"""

import ctypes
import functools
import sys
import typing
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from ._arguments import c_string, choice, integer, numbers

if sys.version_info >= (3, 11):
    from typing import Unpack
else:
    from typing_extensions import Unpack

__all__ = ["FLAG", "INTEGER", "NUMBER", "TEXT", "Field", "Unpack", "fill", "one_of", "several"]


class Field(NamedTuple):
    convert: Callable[[str, Any], Any]  # gets the keyword and its value; returns a tuple for several fields
    names: tuple[str, ...] = ()  # of the struct's fields; by default the keyword


FLAG = Field(lambda _, value: bool(value))
NUMBER = Field(lambda _, value: value)
INTEGER = Field(integer)
TEXT = Field(c_string)


def one_of(choices: Mapping[Any, int], *names: str) -> Field:
    return Field(lambda name, value: choice(name, value, choices), names)


def several(meanings: str, *names: str) -> Field:
    return Field(lambda name, value: numbers(name, value, meanings), names)


@functools.cache
def _fields_of(declared: type) -> dict[str, Field | None]:
    hints = typing.get_type_hints(declared, include_extras=True)
    return {keyword: getattr(hint, "__metadata__", [None])[0] for keyword, hint in hints.items()}


def fill(options: ctypes.Structure, declared: type, settings: Mapping[str, Any]) -> None:
    """Sets the options from keywords of the TypedDict `declared`. The caller sets those without a Field."""
    fields = _fields_of(declared)
    for keyword, value in settings.items():
        if keyword not in fields:
            raise TypeError(f"unexpected keyword argument {keyword!r}; the settings are {', '.join(fields)}")
        field = fields[keyword]
        if field is None or value is None:
            continue
        convert, names = field
        if len(names) > 1:
            for name, part in zip(names, convert(keyword, value), strict=True):
                setattr(options, name, part)
        else:
            setattr(options, names[0] if names else keyword, convert(keyword, value))
