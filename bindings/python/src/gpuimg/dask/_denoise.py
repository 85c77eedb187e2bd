"""Stripe removal from a chunked array."""

import functools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import dask
import numpy as np
from dask.array.overlap import overlap
from numpy.typing import DTypeLike

from .. import _denoise, _estimate
from .._denoise_options import PATTERNS, DenoiseSettings, read_pattern
from .._errors import ArgumentError
from .._estimate import Estimate
from .._filters import Dirac, Filter, Gabor3, Treatment
from .._settings import Unpack
from .._sources import is_file
from .._views import sample_type
from . import _hdf5
from ._chunks import at_one_time, blocks_for, single_slices
from ._estimate import estimate_chunked
from ._outputs import check_output, write_output
from ._sources import Chunked, chunked
from ._workers import Placement


def _solve_block(
    solve: Callable[..., Any],
    axes: str,
    chunks: tuple[tuple[int, ...], ...],
    depth: tuple[int, ...],
    block: Any,
    block_id: tuple[int, ...],
) -> Any:
    if not any(depth):
        return at_one_time(solve, axes, axes, block)
    in_space = [index for index, axis in enumerate(axes) if axis != "t"]
    origin = [sum(chunks[i][: block_id[i]]) - depth[i] for i in in_space]
    clean = at_one_time(
        solve, axes, axes, block, origin=origin, whole_shape=[sum(chunks[i]) for i in in_space]
    )
    return clean[tuple(slice(reach, -reach or None) for reach in depth)].copy()


def _solve_in_blocks(source: Chunked, reaches: tuple[int, ...], solve: Callable[..., Any], dtype: Any) -> Any:
    blocks = blocks_for(source.array, source.axes, reaches)
    depth = tuple(reach if count > 1 else 0 for reach, count in zip(reaches, blocks.numblocks, strict=True))
    padded = overlap(blocks, depth, boundary="periodic", allow_rechunk=False) if any(depth) else blocks
    task = functools.partial(_solve_block, solve, source.axes, blocks.chunks, depth)
    meta = np.empty((0,) * blocks.ndim, dtype)
    return padded.map_blocks(task, chunks=blocks.chunks, meta=meta, token="gpuimg-denoise")


def _reaches(found: Estimate, source: Chunked) -> tuple[int, ...]:
    """Treatments measure a whole plane, which is therefore never cut: a slice, or along z a sinogram."""
    if not any(isinstance(one, Treatment) for one in found.filters):
        return found.overlap
    sides = zip(found.overlap, source.axes, source.array.shape, strict=True)
    is_along_z = dict(zip(source.axes, found.overlap, strict=True))["y"] == 0
    return tuple(length if axis in ("xz" if is_along_z else "xy") else reach for reach, axis, length in sides)


def _has_stripes(estimate: Callable[..., Estimate], axes: str, one_slice: Any) -> bool:
    samples = one_slice.squeeze(axes.index("t")) if "t" in axes else one_slice
    return bool(estimate(samples, axes=axes.replace("t", "")).filters)


def _any_slice_has_stripes(source: Chunked, estimate: Callable[..., Estimate]) -> bool:
    task = dask.delayed(functools.partial(_has_stripes, estimate, source.axes), name="gpuimg-examine")
    return any(dask.compute(*map(task, single_slices(source.array, source.axes).to_delayed().flat)))


def _solve_slice_by_slice(source: Chunked, solve: Callable[..., Any], dtype: Any) -> Any:
    task = functools.partial(at_one_time, solve, source.axes, source.axes)
    meta = np.empty((0,) * source.array.ndim, dtype)
    return single_slices(source.array, source.axes).map_blocks(task, meta=meta, token="gpuimg-denoise")


def _complete_settings(source: Chunked, filters: Sequence[Filter] | None, settings: Mapping[str, Any]) -> Any:
    """With the pictures of the noise read from their files, and an OME-Zarr volume's spacing."""
    result = dict(settings)
    for name in PATTERNS:
        if is_file(result.get(name)):
            result[name] = read_pattern(name, result[name])
    is_volume = result.get("volume") or any(isinstance(pattern, Gabor3) for pattern in filters or ())
    if is_volume and source.image is not None and result.get("spacing") is None:
        result["spacing"] = source.image.spacing(source.axes)
    return result


def _settings_of_parts(whole: Estimate, settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """What makes each part get the whole's treatment; None if there is nothing to remove."""
    has_picture = any(settings.get(name) is not None for name in PATTERNS)
    if not whole.filters and not (has_picture and whole.range[0] != whole.range[1]):
        return None
    found = {"filters": whole.filters or None, "range": whole.range, "rms": whole.rms, "log": whole.log}
    return {**settings, **found, "kind": None, "along": None}


def _result_type(array: Any, dtype: DTypeLike | None, out: Any) -> np.dtype[Any]:
    if _hdf5.is_dataset(out):
        if dtype is not None:
            raise ArgumentError("both out and dtype are given; out has its own type, so leave dtype out")
        dtype = out.dtype
    return sample_type("the result", np.dtype(array.dtype if dtype is None else dtype))


def denoise(
    source: Any,
    filters: Sequence[Filter] | None = None,
    *,
    axes: str | None = None,
    alpha: bool = False,
    dtype: DTypeLike | None = None,
    out: Any = None,
    context_options: Mapping[str, Any] | None = None,
    **settings: Unpack[DenoiseSettings],
) -> Any:
    """As gpuimg.denoise, for a Dask or Zarr array, an OME-Zarr group, an h5py dataset, or a path to one.

    It runs `estimate` at once. The result is a lazy Dask array with the input's chunks. `axes` may name time
    as "t"; five axes are "tczyx" by default.

    With `out`, the result is computed and written there: to an h5py dataset, or to a new Zarr store at that
    path. The store of an OME-Zarr image gets all its metadata and labels, and a new pyramid.
    """
    whole = chunked(source, axes, alpha)
    result_type = _result_type(whole.array, dtype, out)
    if out is not None:
        check_output(out, source, whole)
    placement = Placement(settings.pop("device", None), context_options)
    given = _complete_settings(whole, filters, settings)
    found = estimate_chunked(whole, filters, alpha, placement, given)
    solve = functools.partial(placement.call, _denoise.denoise, alpha=alpha, dtype=result_type)
    alone = {**given, "range": found.range, "volume": None, "spacing": None}
    examine = functools.partial(placement.call, _estimate.estimate, alpha=alpha, **alone)
    if (of_parts := _settings_of_parts(found, given)) is not None:
        result = _solve_in_blocks(
            whole, _reaches(found, whole), functools.partial(solve, **of_parts), result_type
        )
    elif (found.per_slice and _any_slice_has_stripes(whole, examine)) or (
        given.get("clip") and given.get("range")
    ):
        result = _solve_slice_by_slice(whole, functools.partial(solve, **alone), result_type)
    elif result_type == whole.array.dtype:
        result = whole.array
    else:
        convert = functools.partial(solve, filters=[Dirac(1)], iterations=1)  # only rounds and saturates
        result = _solve_in_blocks(whole, (0,) * len(whole.axes), convert, result_type)
    return result.rechunk(whole.array.chunks) if out is None else write_output(out, whole, result)
