"""The options that all the denoising calls share."""

import contextlib
import ctypes
import functools
from collections.abc import Iterator, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import Path, c_string, choice, integer, is_path, numbers
from ._context import Context
from ._errors import ArgumentError
from ._files import Reader, Writer
from ._filters import Filter, packed
from ._library import lib
from ._views import Input

Boundary = Literal["reflect", "periodic"]
Scaling = Literal["range", "max", "none"]
Precision = Literal["f32", "f64"]


# Filling these takes longer than all the rest of a call's Python, and a loop repeats them.
@functools.lru_cache(maxsize=64, typed=True)
def _solver_options(
    filters: tuple[Filter, ...] | None,
    value_range: tuple[float, ...] | None,
    spacing: tuple[float, ...] | None,
    *,
    iterations: int | None = None,
    tolerance: float | None = None,
    beta: float | None = None,
    relaxation: float | None = None,
    boundary: Boundary = "reflect",
    scaling: Scaling | None = None,
    rms: float | None = None,
    precision: Precision = "f32",
    log: bool | None = None,
    volume: bool = False,
    device: str | None = None,
) -> _abi.DenoiseOptions:
    options = _abi.DenoiseOptions()
    lib.denoise_options_init(ctypes.byref(options), ctypes.sizeof(options))
    options.boundary = choice("boundary", boundary, _abi.BOUNDARIES)
    options.scaling = choice("scaling", scaling, _abi.SCALINGS)
    options.precision = choice("precision", precision, _abi.PRECISIONS)
    options.noise_kind = choice("log", log, _abi.NOISE_KINDS)
    options.volume = bool(volume)
    options.device = c_string("device", device)
    if filters is not None:
        if not filters:
            raise ArgumentError("filters is empty, so nothing would be removed; pass None to estimate them")
        options.filters = b"".join(map(packed, filters))
        options.filter_count = len(filters)
    if value_range is not None:
        options.range_min, options.range_max = value_range
    if spacing is not None:
        options.spacing_x, options.spacing_y, options.spacing_z = spacing
    if iterations is not None:
        options.iterations = integer("iterations", iterations)
    for name, number in (("tolerance", tolerance), ("beta", beta), ("relaxation", relaxation), ("rms", rms)):
        if number is not None:
            setattr(options, name, number)
    return options


def read_pattern(name: str, path: Path, context: Context | None = None) -> NDArray[Any]:
    """The file of `psi` or `noise_sample`, as the command line reads it: its pages are slices."""
    with Reader(path, grey=name == "noise_sample", context=context) as reader:
        pages = [page.pixels for page in reader]
    if any(page.ndim != 2 or page.shape != pages[0].shape for page in pages):
        raise ArgumentError(f"{name} is {path!r}, whose pages must have one size and one channel")
    return np.stack(pages)


def _pattern(name: str, image: Any, context: Context | None) -> Input:
    """A picture of the noise has one channel, so a third axis holds slices however narrow they are."""
    if is_path(image):
        image = read_pattern(name, image, context)
    return Input(name, image, "zyx" if getattr(image, "ndim", 0) == 3 else None, False)


def denoise_options(
    filters: Sequence[Filter] | None,
    context: Context | None,
    *,
    psi: Any = None,
    noise_sample: Any = None,
    range: tuple[float, float] | None = None,
    spacing: tuple[float, float, float] | None = None,
    **scalars: Any,
) -> _abi.DenoiseOptions:
    """Options for one call to change, which keep alive all that they point at."""
    patterns = None if filters is None else tuple(filters)
    for pattern in patterns or ():
        if not isinstance(pattern, Filter):
            raise TypeError(f"filters holds {pattern!r}; each must be a gpuimg.Gabor, Gabor3 or Dirac")
    shared = _solver_options(
        patterns,
        None if range is None else numbers("range", range, "min, max"),
        None if spacing is None else numbers("spacing", spacing, "x, y, z"),
        **scalars,
    )
    options = _abi.DenoiseOptions.from_buffer_copy(shared)
    options.shared = shared
    if psi is not None:
        options.kernel = _pattern("psi", psi, context)
        options.psi = options.kernel.image
    if noise_sample is not None:
        options.sample = _pattern("noise_sample", noise_sample, context)
        options.noise_sample = options.sample.image
    return options


@contextlib.contextmanager
def writing_pictures(
    options: _abi.DenoiseOptions, noise: Path | None, preview: Path | None, context: Context | None
) -> Iterator[None]:
    """Gives the options writers for these files, which appear if the block ends well."""
    with contextlib.ExitStack() as writers:
        for field, path in (("noise", noise), ("preview", preview)):
            if path is not None:
                writer = writers.enter_context(Writer(path, context=context))
                writers.enter_context(writer._lock)
                setattr(options, field, writer._handle._as_parameter_.value)
        yield
