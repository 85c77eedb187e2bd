"""Chunked arrays, and the pieces in which they can be worked on."""

import math
import os
from typing import Any

import dask
import dask.array
from dask.array.overlap import ensure_minimum_chunksize
from dask.utils import parse_bytes

from .._arguments import is_path
from .._views import shape_only


def chunked(source: Any, axes: str | None, alpha: bool) -> tuple[Any, str]:
    """A Dask array for one, for any other array or for a Zarr store's path; and the names of its axes."""
    if is_path(source):
        source = dask.array.from_zarr(os.fsdecode(source))
    elif not isinstance(source, dask.array.Array):
        source = dask.array.from_array(source)
    return source, shape_only("the array", source, axes, alpha)[1]


def whole_pixels(array: Any, axes: str) -> Any:
    return array.rechunk({axes.index("c"): -1}) if "c" in axes else array


def slices_that_fit(array: Any, axes: str) -> int:
    """How many whole slices Dask's array.chunk-size has room for."""
    samples = math.prod(length for axis, length in zip(axes, array.shape, strict=True) if axis != "z")
    return int(parse_bytes(dask.config.get("array.chunk-size")) // (samples * array.dtype.itemsize))


def whole_slices(array: Any, axes: str) -> Any:
    chunks: dict[int, Any] = dict.fromkeys(range(array.ndim), -1)
    if "z" in axes:
        z, most = axes.index("z"), max(1, slices_that_fit(array, axes))
        chunks[z] = most if array.chunksize[z] > most else array.chunks[z]
    return array.rechunk(chunks)


def blocks_for(array: Any, axes: str, overlap: tuple[int, ...]) -> Any:
    """Joins chunks until their overlap at most doubles them along each axis. Slices that fit are not cut."""
    is_volume = "z" in axes and overlap[axes.index("z")] > 0
    if not is_volume and slices_that_fit(array, axes) > 0:
        return whole_slices(array, axes)
    chunks = [
        ensure_minimum_chunksize(2 * reach, lengths) if 4 * reach <= sum(lengths) else -1
        for reach, lengths in zip(overlap, array.chunks, strict=True)
    ]
    return whole_pixels(array.rechunk(tuple(chunks)), axes)
