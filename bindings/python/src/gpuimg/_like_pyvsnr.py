"""pyvsnr.vsnr2d's signature."""

import functools
import itertools
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import choice
from ._denoise import denoise
from ._errors import ArgumentError
from ._filters import Dirac, Filter, Gabor
from ._report import Report
from ._views import as_numpy

_DEVICES = {"auto": None, "numpy": "cpu", "cupy": "cuda", "cuda": "cuda"}
_ITERATIONS_TO_SIZE_THE_NOISE = 6

_Solver = Callable[..., NDArray[Any]]


def _filter(entry: Mapping[str, Any]) -> Filter:
    try:
        if entry["name"] == "Dirac":
            return Dirac(entry["noise_level"])
        if entry["name"] == "Gabor":
            return Gabor(entry["noise_level"], entry["sigma"], entry["theta"])
    except KeyError as error:
        raise ArgumentError(f"the filter {entry!r} lacks {error}") from None
    raise ArgumentError(f"a filter's name is {entry['name']!r}; use 'Gabor' or 'Dirac'")


def _noise(solve: _Solver, image: NDArray[Any], iterations: int, report: Report | None = None) -> Any:
    noise = image - solve(image, iterations=iterations, dtype=np.float64, report=report)
    return noise[np.isfinite(image)]


def _tolerance(solve: _Solver, image: NDArray[Any], threshold: float, norm: bool) -> float:
    """pyvsnr's threshold is a share of the noise, and the library's tolerance one of the image's scale."""
    report = Report()
    noise = _noise(solve, image, _ITERATIONS_TO_SIZE_THE_NOISE, report)
    if not noise.any():
        return 0.0
    scale = report["range_max"] - (report["range_min"] if norm else 0)
    return float(threshold * np.sqrt(np.mean(noise**2)) / abs(scale))


def _changes(solve: _Solver, image: NDArray[Any], iterations: int) -> list[float]:
    """By what share each iteration but the first changed the noise. The solver keeps no history."""
    noises = (_noise(solve, image, count) for count in range(1, iterations + 1))
    return [
        float(np.linalg.norm(after - before) / (np.linalg.norm(after) or 1))
        for before, after in itertools.pairwise(noises)
    ]


def _converted(result: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if result.dtype.name != dtype.name and dtype.kind in "iu":
        result = np.clip(np.rint(result), np.iinfo(dtype).min, np.nextafter(np.iinfo(dtype).max, 0))
    return result.astype(dtype, copy=False)


def vsnr2d(
    imgs: Any,
    filters: Sequence[Mapping[str, Any]],
    maxit: int = 20,
    algo: str = "auto",
    beta: float = 10.0,
    norm: bool = True,
    cvg_threshold: float = 0,
    return_cvg: bool = False,
    verbose: bool = False,
) -> Any:
    """As pyvsnr.vsnr2d, for an image or a stack. As there, each slice is scaled by itself.

    The result is neither clipped nor stretched, and integers are rounded. `cvg_threshold` applies to each
    slice by itself. `return_cvg` solves again for each count of iterations, which is slow.
    """
    given = as_numpy("imgs", imgs.get() if hasattr(imgs, "get") else imgs)
    if given.ndim not in (2, 3):
        raise ArgumentError(f"imgs has shape {given.shape}; pass (h, w) or (slices, h, w)")
    stack = given if given.ndim == 3 else given[np.newaxis]
    if stack.dtype.name not in _abi.SAMPLE_TYPES:
        stack = stack.astype(np.float64)
    solve = functools.partial(
        denoise,
        filters=[_filter(entry) for entry in filters],
        beta=beta,
        relaxation=1,
        boundary="periodic",
        scaling="range" if norm else "max",
        device=choice("algo", algo, _DEVICES),
    )
    result, report, histories = np.empty(stack.shape, stack.dtype.name), Report(), []
    for image, out in zip(stack, result, strict=True):
        tolerance = _tolerance(solve, image, cvg_threshold, norm) if cvg_threshold > 0 else None
        solve(image, iterations=maxit, tolerance=tolerance, out=out, report=report)
        if return_cvg:
            histories.append(_changes(solve, image, int(report["iterations"])))
    if verbose:
        print(f"Using gpuimg on {report.device}")
    result = np.squeeze(_converted(result, given.dtype))
    return (
        (result, list(map(max, itertools.zip_longest(*histories, fillvalue=0.0)))) if return_cvg else result
    )
