"""One scale and one estimate of the filters for a whole chunked array."""

import dataclasses
import functools
import math
from collections.abc import Mapping, Sequence
from typing import Any

import dask

from .. import _estimate
from .._denoise_options import DenoiseSettings
from .._estimate import Estimate
from .._filters import Dirac, Filter
from .._settings import Unpack
from ._chunks import times_as_slices, whole_pixels
from ._sources import Chunked, chunked
from ._workers import Placement


def _measure(placement: Placement, axes: str, alpha: bool, scale: dict[str, Any], chunk: Any) -> Estimate:
    """Measures the range and rms. Giving a filter skips the search for stripes."""
    return placement.call(_estimate.estimate, chunk, [Dirac(1)], axes=axes, alpha=alpha, **scale)


def _measure_chunks(array: Any, placement: Placement, axes: str, alpha: bool, **scale: Any) -> list[Estimate]:
    """Leaves out the chunks that have no finite sample."""
    task = dask.delayed(functools.partial(_measure, placement, axes, alpha, scale), name="gpuimg-measure")
    parts = dask.compute(*map(task, whole_pixels(array, axes).to_delayed().flat))
    return [part for part in parts if part.samples]


def _range_of(parts: list[Estimate]) -> tuple[float, float]:
    lows, highs = [part.range[0] for part in parts], [part.range[1] for part in parts]
    return min(lows, default=0.0), max(highs, default=0.0)


def _estimate_stack(
    array: Any, axes: str, filters: Sequence[Filter] | None, alpha: bool, placement: Placement, settings: Any
) -> Estimate:
    measure = functools.partial(_measure_chunks, array, placement, axes, alpha)
    value_range, samples = settings.get("range"), 0
    if value_range is None:
        parts = measure()
        value_range, samples = _range_of(parts), sum(part.samples for part in parts)
        if value_range[0] == value_range[1]:
            return Estimate([], value_range, 0.0, False, (0,) * array.ndim, samples)

    def with_rms(rms: float | None) -> Estimate:
        given = settings | {"range": value_range, "rms": rms}
        return _estimate.estimate(array, filters, axes=axes, alpha=alpha, **given)

    # With a noise sample, the library takes the rms from a few parts.
    if settings.get("rms") or settings.get("noise_sample") is not None:
        return dataclasses.replace(with_rms(settings.get("rms")), samples=samples)
    # The rms depends on whether the stripes are multiplicative, and the filters' levels on the rms.
    log = with_rms(1.0).log if settings.get("log") is None else settings["log"]
    scaling = settings.get("scaling") or (None if settings.get("psi") is None else "none")
    parts = measure(range=value_range, log=log, scaling=scaling)
    samples = sum(part.samples for part in parts)
    rms = math.sqrt(math.fsum(part.samples * part.rms**2 for part in parts) / max(samples, 1))
    return dataclasses.replace(with_rms(rms), samples=samples)


def estimate_chunked(
    source: Chunked, filters: Sequence[Filter] | None, alpha: bool, placement: Placement, settings: Any
) -> Estimate:
    """All time points share one estimate, so that their brightness does not flicker."""
    stack, axes = times_as_slices(source.array, source.axes)
    found = _estimate_stack(stack, axes, filters, alpha, placement, settings)
    reach = {"t": 0} | dict(zip(axes, found.overlap, strict=True))
    overlap = (min(reach[axis], n) for axis, n in zip(source.axes, source.array.shape, strict=True))
    return dataclasses.replace(found, overlap=tuple(overlap))


def estimate(
    source: Any,
    filters: Sequence[Filter] | None = None,
    *,
    axes: str | None = None,
    alpha: bool = False,
    context_options: Mapping[str, Any] | None = None,
    **settings: Unpack[DenoiseSettings],
) -> Estimate:
    """As gpuimg.estimate, with the same result, for the sources that `denoise` takes.

    The workers read the array once for `range` and once for `rms`, unless that is given. Filters are
    estimated here, from a few parts.
    """
    placement = Placement(settings.pop("device", None), context_options)
    return estimate_chunked(chunked(source, axes, alpha), filters, alpha, placement, settings)
