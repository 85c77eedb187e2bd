"""Stripe removal (VSNR)."""

import ctypes
import functools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import DTypeLike

from . import _abi
from ._arguments import Path, c_string, choice, integer, is_path
from ._call import Progress
from ._context import Context, handle_of
from ._errors import ArgumentError
from ._files import convert_file, read
from ._library import lib
from ._report import Report
from ._views import Input, sample_type

Boundary = Literal["reflect", "periodic"]
Scaling = Literal["range", "max", "none"]
Precision = Literal["f32", "f64"]

_FILTER_SIZE = ctypes.sizeof(_abi.Filter)
_OPTIONS_SIZE = ctypes.sizeof(_abi.DenoiseOptions)
# Fewer samples times iterations take a fraction of a second on one core, and Ctrl-C can wait for that.
_LONG_CALL_WORK = 1 << 26
_LEAST_SLICE_SAMPLES = 64 * 64  # the mirrored border makes a smaller slice cost as much


@dataclass(frozen=True)
class Gabor:
    """Noise like an elongated Gaussian. Vertical stripes have a small x sigma and a large y sigma."""

    level: float  # how much to remove; 1 to 100 is usual
    sigma: tuple[float, float]  # x and y, in pixels
    degrees: float = 0.0  # from the x axis towards the y axis, which points down

    def __post_init__(self) -> None:
        try:
            sigma_x, sigma_y = self.sigma
        except (TypeError, ValueError):
            raise ArgumentError(f"sigma is {self.sigma!r}; give two numbers, for x and y") from None
        object.__setattr__(self, "sigma", (float(sigma_x), float(sigma_y)))  # a list could not be hashed


@dataclass(frozen=True)
class Dirac:
    """White noise."""

    level: float


def _packed(pattern: Gabor | Dirac) -> bytes:
    if isinstance(pattern, Dirac):
        return bytes(_abi.Filter(_FILTER_SIZE, _abi.FILTER_DIRAC, pattern.level))
    return bytes(_abi.Filter(_FILTER_SIZE, _abi.FILTER_GABOR, pattern.level, *pattern.sigma, pattern.degrees))


# Filling these takes longer than all the rest of a call's Python, and a loop repeats them.
@functools.lru_cache(maxsize=64, typed=True)
def _solver_options(
    filters: tuple[Gabor | Dirac, ...] | None,
    value_range: tuple[float, ...] | None,
    iterations: int | None,
    beta: float | None,
    relaxation: float | None,
    boundary: Boundary,
    scaling: Scaling | None,
    rms: float | None,
    precision: Precision,
    device: str | None,
) -> _abi.DenoiseOptions:
    options = _abi.DenoiseOptions()
    lib.denoise_options_init(ctypes.byref(options), _OPTIONS_SIZE)
    options.boundary = choice("boundary", boundary, _abi.BOUNDARIES)
    options.scaling = choice("scaling", scaling, _abi.SCALINGS)
    options.precision = choice("precision", precision, _abi.PRECISIONS)
    options.device = c_string("device", device)
    if filters is not None:
        if not filters:
            raise ArgumentError("filters is empty; pass None to have the library pick them")
        options.filters = b"".join(map(_packed, filters))
        options.filter_count = len(filters)
    if value_range is not None:
        options.range_min, options.range_max = value_range
    if iterations is not None:
        options.iterations = integer("iterations", iterations)
    for name, number in (("beta", beta), ("relaxation", relaxation), ("rms", rms)):
        if number is not None:
            setattr(options, name, number)
    return options


def _options(
    filters: Sequence[Gabor | Dirac] | None, psi: Any, value_range: tuple[float, float] | None, *rest: Any
) -> _abi.DenoiseOptions:
    """Options for one call to change, which keep alive all that they point at."""
    patterns = None if filters is None else tuple(filters)
    for pattern in patterns or ():
        if not isinstance(pattern, (Gabor, Dirac)):
            raise TypeError(f"filters holds {pattern!r}; each must be a gpuimg.Gabor or a gpuimg.Dirac")
    shared = _solver_options(patterns, None if value_range is None else tuple(map(float, value_range)), *rest)
    options = _abi.DenoiseOptions.from_buffer_copy(shared)
    options.shared = shared
    if psi is not None:
        options.kernel = Input("psi", read(psi) if is_path(psi) else psi, None, False)
        options.psi = options.kernel.image
    return options


def denoise(
    image: Any,
    filters: Sequence[Gabor | Dirac] | None = None,
    *,
    psi: Any = None,
    iterations: int | None = None,
    beta: float | None = None,
    relaxation: float | None = None,
    boundary: Boundary = "reflect",
    scaling: Scaling | None = None,
    range: tuple[float, float] | None = None,
    rms: float | None = None,
    precision: Precision = "f32",
    axes: str | None = None,
    alpha: bool = False,
    dtype: DTypeLike | None = None,
    out: Any = None,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> Any:
    """Removes stationary noise, such as stripes, from each slice and channel of an array.

    The noise is given by `filters` or by the kernel `psi`, a host array or a file. The result is an array of
    the same kind and shape, of `dtype` or else the image's; `out` may be the image itself. None stands for
    the library's default. `axes` is as for `canny`. With `alpha` the last channel stays as it was.
    """
    options = _options(
        filters, psi, range, iterations, beta, relaxation, boundary, scaling, rms, precision, device
    )
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if out is None:
        result_type = layout.dtype if dtype is None else sample_type("the result", np.dtype(dtype))
        out = source.framework.empty(source.array, layout.shape, result_type)
    elif dtype is not None:
        raise ArgumentError("both out and dtype are given; out has its own type, so leave dtype out")
    target = source.output(out, layout.axes, layout.shape, alpha)
    is_long = max(layout.samples, _LEAST_SLICE_SAMPLES) * options.iterations >= _LONG_CALL_WORK
    source.run(lib.denoise, handle_of(context), target, options, progress, report, is_long)
    return out


def denoise_file(
    source: Path | Sequence[Path],
    target: Path,
    filters: Sequence[Gabor | Dirac] | None = None,
    *,
    psi: Any = None,
    iterations: int | None = None,
    beta: float | None = None,
    relaxation: float | None = None,
    boundary: Boundary = "reflect",
    scaling: Scaling | None = None,
    range: tuple[float, float] | None = None,
    rms: float | None = None,
    precision: Precision = "f32",
    jpeg_quality: int = 95,
    device: str | None = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
) -> None:
    """As `denoise`, over all pages of one or more files, holding only a few of them in memory."""
    options = _options(
        filters, psi, range, iterations, beta, relaxation, boundary, scaling, rms, precision, device
    )
    convert_file(lib.denoise_file, source, target, False, jpeg_quality, context, options, progress, report)
