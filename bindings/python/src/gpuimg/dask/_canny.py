"""Canny edges of a chunked array."""

import functools
from collections.abc import Mapping
from typing import Any

import numpy as np

from .. import _canny
from .._arguments import is_path
from .._files import read
from ._chunks import chunked, whole_slices
from ._workers import Placement


def canny(
    source: Any,
    low: float | None = None,
    high: float | None = None,
    *,
    sigma: float = 0.0,
    aperture: _canny.Aperture = 3,
    l2: bool = False,
    quantiles: bool = False,
    gradients: bool = False,
    mask: Any = None,
    axes: str | None = None,
    alpha: bool = False,
    device: str | None = None,
    context_options: Mapping[str, Any] | None = None,
) -> Any:
    """As gpuimg.canny, for a Dask or Zarr array or a Zarr store's path. The result is a lazy Dask array.

    An edge can run through a whole frame, so frames are put together first. The input's chunks are kept.
    """
    array, axes = chunked(source, axes, alpha)
    if mask is not None:
        mask = read(mask, grey=True) if is_path(mask) else np.asarray(mask)
    find_edges = functools.partial(
        Placement(device, context_options).call,
        _canny.canny,
        low=low,
        high=high,
        sigma=sigma,
        aperture=aperture,
        l2=l2,
        quantiles=quantiles,
        gradients=gradients,
        mask=mask,
        axes=axes,
        alpha=alpha,
    )
    chunks = tuple(lengths for axis, lengths in zip(axes, array.chunks, strict=True) if axis != "c")
    edges = whole_slices(array, axes).map_blocks(
        find_edges,
        drop_axis=[axes.index("c")] if "c" in axes else [],
        meta=np.empty((0,) * len(chunks), np.uint8),
        token="gpuimg-canny",
    )
    return edges.rechunk(chunks)
