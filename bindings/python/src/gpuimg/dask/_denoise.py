"""Stripe removal from a chunked array."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from dask.array.overlap import overlap
from numpy.typing import DTypeLike

from .. import _denoise
from .._arguments import is_path
from .._denoise_options import read_pattern
from .._filters import Dirac, Filter
from .._views import sample_type
from ._chunks import blocks_for, chunked
from ._estimate import estimate
from ._workers import Placement

_PICTURES = ("psi", "noise_sample")


def _solve_block(
    solve: Callable[..., Any],
    chunks: tuple[tuple[int, ...], ...],
    depth: tuple[int, ...],
    block: Any,
    block_id: tuple[int, ...],
) -> Any:
    if not any(depth):
        return solve(block)
    origin = [sum(lengths[:i]) - reach for lengths, i, reach in zip(chunks, block_id, depth, strict=True)]
    clean = solve(block, origin=origin, whole_shape=[sum(lengths) for lengths in chunks])
    return clean[tuple(slice(reach, -reach or None) for reach in depth)].copy()


def _solve_in_blocks(
    array: Any, axes: str, reaches: tuple[int, ...], solve: Callable[..., Any], meta: Any
) -> Any:
    blocks = blocks_for(array, axes, reaches)
    depth = tuple(reach if count > 1 else 0 for reach, count in zip(reaches, blocks.numblocks, strict=True))
    padded = overlap(blocks, depth, boundary="periodic", allow_rechunk=False) if any(depth) else blocks
    task = functools.partial(_solve_block, solve, blocks.chunks, depth)
    return padded.map_blocks(task, chunks=blocks.chunks, meta=meta, token="gpuimg-denoise").rechunk(
        array.chunks
    )


def denoise(
    source: Any,
    filters: Sequence[Filter] | None = None,
    *,
    axes: str | None = None,
    alpha: bool = False,
    dtype: DTypeLike | None = None,
    device: str | None = None,
    context_options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Any:
    """As gpuimg.denoise, for a Dask or Zarr array or a Zarr store's path.

    It runs `estimate` at once. The result is a lazy Dask array with the input's chunks. `settings` are
    the keywords from `psi` to `spacing`.
    """
    array, axes = chunked(source, axes, alpha)
    meta = np.empty(
        (0,) * array.ndim, sample_type("the result", np.dtype(array.dtype if dtype is None else dtype))
    )
    settings |= {
        name: read_pattern(name, settings[name]) for name in _PICTURES if is_path(settings.get(name))
    }
    whole = estimate(
        array, filters, axes=axes, alpha=alpha, device=device, context_options=context_options, **settings
    )
    has_picture = any(settings.get(name) is not None for name in _PICTURES)
    if whole.filters or (has_picture and whole.range[0] != whole.range[1]):
        settings |= {
            "filters": whole.filters or None,
            "range": whole.range,
            "rms": whole.rms,
            "log": whole.log,
        }
    elif meta.dtype == array.dtype:
        return array
    else:
        settings = {"filters": [Dirac(1)], "iterations": 1}  # removes nothing, but rounds and saturates
    call = Placement(device, context_options).call
    solve = functools.partial(call, _denoise.denoise, axes=axes, alpha=alpha, dtype=meta.dtype, **settings)
    return _solve_in_blocks(
        array, axes, whole.overlap if "range" in settings else (0,) * array.ndim, solve, meta
    )
