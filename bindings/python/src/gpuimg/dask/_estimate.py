"""One scale and one estimate of the filters for a whole chunked array."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import dask

from .. import _estimate
from .._estimate import Estimate
from .._filters import Dirac, Filter
from ._chunks import chunked, whole_pixels
from ._workers import Placement


def _measure(placement: Placement, axes: str, alpha: bool, scale: dict[str, Any], chunk: Any) -> Estimate:
    """A filter is given only so that none is estimated."""
    return placement.call(_estimate.estimate, chunk, [Dirac(1)], axes=axes, alpha=alpha, **scale)


def _measure_chunks(array: Any, placement: Placement, axes: str, alpha: bool, **scale: Any) -> list[Estimate]:
    """Those that have a finite sample."""
    task = dask.delayed(functools.partial(_measure, placement, axes, alpha, scale), name="gpuimg-measure")
    parts = dask.compute(*map(task, whole_pixels(array, axes).to_delayed().flat))
    return [part for part in parts if part.samples]


def _range_of(parts: list[Estimate]) -> tuple[float, float]:
    lows, highs = [part.range[0] for part in parts], [part.range[1] for part in parts]
    return min(lows, default=0.0), max(highs, default=0.0)


def estimate(
    source: Any,
    filters: Sequence[Filter] | None = None,
    *,
    range: tuple[float, float] | None = None,
    rms: float | None = None,
    axes: str | None = None,
    alpha: bool = False,
    device: str | None = None,
    context_options: Mapping[str, Any] | None = None,
    **settings: Any,
) -> Estimate:
    """As gpuimg.estimate, with the same result, for a Dask or Zarr array or a Zarr store's path.

    The workers read the array once for `range` and once for `rms`, unless that is given. Filters are
    estimated here, from a few parts.
    """
    array, axes = chunked(source, axes, alpha)
    measure = functools.partial(_measure_chunks, array, Placement(device, context_options), axes, alpha)
    samples = 0
    if range is None:
        parts = measure()
        range, samples = _range_of(parts), sum(part.samples for part in parts)
        if range[0] == range[1]:
            return Estimate([], range, 0.0, False, (0,) * array.ndim, samples)
    given_rms = functools.partial(
        _estimate.estimate, array, filters, range=range, axes=axes, alpha=alpha, **settings
    )
    if rms or settings.get("noise_sample") is not None:  # whose rms is taken from a few parts
        return dataclasses.replace(given_rms(rms=rms), samples=samples)
    # The rms depends on whether the stripes are multiplicative, and the filters' levels on the rms.
    log = given_rms(rms=1.0).log if settings.get("log") is None else settings["log"]
    scaling = settings.get("scaling") or (None if settings.get("psi") is None else "none")
    parts = measure(range=range, log=log, scaling=scaling)
    samples = sum(part.samples for part in parts)
    rms = math.sqrt(math.fsum(part.samples * part.rms**2 for part in parts) / max(samples, 1))
    return dataclasses.replace(given_rms(rms=rms), samples=samples)
