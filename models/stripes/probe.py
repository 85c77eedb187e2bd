"""What the library's network sees of an image, through probe.cpp."""

import ctypes
from dataclasses import dataclass
from typing import Any

import numpy as np
from fields import Array
from shards import NUMBERS, SIGHTS

_FLOATS = ctypes.POINTER(ctypes.c_float)


@dataclass
class Ridge:
    degrees: float
    score: float
    unit: float
    low: float
    dark: float
    light: float
    may_multiply: float
    lines_log: float
    lines_dark: float
    shadows_dark: float
    numbers: Array
    sights: list[Array]


_SCALARS = list(Ridge.__annotations__)[:-2]


class _Seen(ctypes.Structure):
    _fields_ = [
        ("scalars", ctypes.c_double * len(_SCALARS)),
        ("numbers", _FLOATS),
        ("bins", _FLOATS * len(SIGHTS)),
        ("columns", ctypes.c_int64 * len(SIGHTS)),
        ("rows", ctypes.c_int64 * len(SIGHTS)),
    ]


_Visit = ctypes.CFUNCTYPE(None, ctypes.POINTER(_Seen))


def ridges_of(image: Array, told: float = np.nan) -> list[Ridge]:
    """The strongest few, and one at `told` degrees."""
    ridges = []

    def visit(pointer: Any) -> None:
        seen = pointer.contents
        sights = [
            np.ctypeslib.as_array(bins, (rows, columns)).copy()
            for bins, rows, columns in zip(seen.bins, seen.rows, seen.columns, strict=True)
        ]
        numbers = np.ctypeslib.as_array(seen.numbers, (NUMBERS,)).copy()
        ridges.append(Ridge(**dict(zip(_SCALARS, seen.scalars, strict=True)), numbers=numbers, sights=sights))

    ctypes.CDLL("libgpuimg_stripe_probe.so").gpuimg_probe_stripes(
        image.ctypes.data_as(_FLOATS),
        *map(ctypes.c_int64, image.shape[::-1]),
        ctypes.c_double(told),
        _Visit(visit),
    )
    return ridges
