"""Canny edges of a chunked array."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import _canny
from .._canny import CannySettings, canny_options
from .._reader import read
from .._settings import Unpack
from .._sources import is_file
from .._views import as_numpy
from ._chunks import at_one_time, whole_layers
from ._sources import chunked
from ._workers import Placement


def canny(
    source: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    axes: str | None = None,
    alpha: bool = False,
    context_options: Mapping[str, Any] | None = None,
    **settings: Unpack[CannySettings],
) -> Any:
    """As gpuimg.canny, for the sources that `denoise` takes. The result is a lazy Dask array.

    An edge can run through a whole frame, so frames are put together first. The input's chunks are kept.
    """
    canny_options(low, high, settings)  # refuses wrong settings here, and not on a worker
    array, axes, _ = chunked(source, axes, alpha)
    if (mask := settings.get("mask")) is not None:
        settings["mask"] = read(mask, grey=True) if is_file(mask) else as_numpy("mask", mask)
    placement = Placement(settings.pop("device", None), context_options)
    find_edges = functools.partial(placement.call, _canny.canny, low=low, high=high, alpha=alpha, **settings)
    chunks = tuple(lengths for axis, lengths in zip(axes, array.chunks, strict=True) if axis != "c")
    edges = whole_layers(array, axes).map_blocks(
        functools.partial(at_one_time, find_edges, axes, axes.replace("c", "")),
        drop_axis=[axes.index("c")] if "c" in axes else [],
        meta=np.empty((0,) * len(chunks), np.uint8),
        token="gpuimg-canny",
    )
    return edges.rechunk(chunks)
