"""The pieces in which a chunked array is worked on."""

import math
from collections.abc import Callable
from typing import Any

import dask
import dask.array
import numpy as np
from dask.array.overlap import ensure_minimum_chunksize
from dask.utils import parse_bytes


def whole_pixels(array: Any, axes: str) -> Any:
    return array.rechunk({axes.index("c"): -1}) if "c" in axes else array


def times_as_slices(array: Any, axes: str) -> tuple[Any, str]:
    """One long stack, in which the time points follow each other, and its axes."""
    if "t" not in axes:
        return array, axes
    array = dask.array.moveaxis(array, [axes.index("t"), axes.index("z")], [0, 1])
    stack = array.reshape(-1, *array.shape[2:], merge_chunks=False)
    return stack, "z" + axes.replace("t", "").replace("z", "")


def at_one_time(
    function: Callable[..., Any], axes: str, result_axes: str, block: Any, **keywords: Any
) -> Any:
    """Calls gpuimg.canny or gpuimg.denoise on a block whose axis t, if it has one, is one long."""
    if "t" not in axes:
        return function(block, axes=axes, **keywords)
    result = function(block.squeeze(axes.index("t")), axes=axes.replace("t", ""), **keywords)
    return np.expand_dims(result, result_axes.index("t"))


def _layers_that_fit(array: Any, axes: str, across: str) -> int:
    """How many whole layers across one axis, such as slices across z, fit in Dask's array.chunk-size."""
    samples = math.prod(n for axis, n in zip(axes, array.shape, strict=True) if axis not in ("t", across))
    return int(parse_bytes(dask.config.get("array.chunk-size")) // (samples * array.dtype.itemsize))


def whole_layers(array: Any, axes: str, across: str = "z") -> Any:
    """Cuts only between time points and across one axis."""
    chunks: dict[int, Any] = {index: 1 if axis == "t" else -1 for index, axis in enumerate(axes)}
    if across in axes:
        index, most = axes.index(across), max(1, _layers_that_fit(array, axes, across))
        chunks[index] = most if array.chunksize[index] > most else array.chunks[index]
    return array.rechunk(chunks)


def single_slices(array: Any, axes: str) -> Any:
    return array.rechunk({index: 1 if axis in "tz" else -1 for index, axis in enumerate(axes)})


def blocks_for(array: Any, axes: str, overlap: tuple[int, ...]) -> Any:
    """Whole slices if they fit. Otherwise chunks are joined until the overlap at most doubles each side.

    An axis whose overlap is its length stays whole: stripes of full length give strips, and lines through the
    slices give bands of rows.
    """
    reach = {"z": 0} | dict(zip(axes, overlap, strict=True))
    if reach["z"] == 0 and _layers_that_fit(array, axes, "z") > 0:
        return whole_layers(array, axes)
    if reach["z"] > 0 and reach["y"] == 0:
        return whole_layers(array, axes, "y")
    chunks: list[Any] = [
        ensure_minimum_chunksize(2 * reach[axis], lengths) if 4 * reach[axis] <= sum(lengths) else -1
        for axis, lengths in zip(axes, array.chunks, strict=True)
    ]
    for axis in {"t", "z"} & set(axes):
        if reach[axis] == 0:
            chunks[axes.index(axis)] = 1
    return whole_pixels(array.rechunk(tuple(chunks)), axes)
