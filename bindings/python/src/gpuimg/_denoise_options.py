"""The options that all the denoising calls share."""

import contextlib
import ctypes
import functools
from collections.abc import Iterator, Sequence
from numbers import Real
from typing import Annotated, Any, Literal, TypedDict

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._arguments import Path, c_string, numbers
from ._call import call
from ._context import Context
from ._errors import ArgumentError
from ._filters import Dirac, Filter, Gabor, Gabor3, Treatment
from ._library import lib
from ._reader import Reader
from ._settings import FLAG, INTEGER, NUMBER, TEXT, Field, fill, one_of, several
from ._sources import Source, is_file
from ._views import Input
from ._writer import Writer

PATTERNS = ("psi", "noise_sample")
_FILTER_SIZE = ctypes.sizeof(_abi.Filter)


def _direction(name: str, value: Any) -> tuple[int, float]:
    if isinstance(value, Real) and not isinstance(value, bool):
        return _abi.ALONG_DEGREES, float(value)
    if isinstance(value, str) and value in _abi.DIRECTIONS:
        return _abi.DIRECTIONS[value], 0.0
    raise ArgumentError(f"{name} is {value!r}; use 'x', 'y', 'z' or a number of degrees")


class DenoiseSettings(TypedDict, total=False):
    """The keywords that `denoise`, `denoise_file` and `estimate` share."""

    # Where no noise is given, each of these two says that there are stripes. "y" and 0 are vertical.
    kind: Annotated[Literal["lines", "shadows", "streaks"] | None, one_of(_abi.KINDS)]
    along: Annotated[Literal["x", "y", "z"] | float | None, Field(_direction, ("along", "along_degrees"))]
    clip: Annotated[bool, FLAG]  # keeps the result within the input's range
    psi: Any  # the noise as a kernel: a host array or a file
    noise_sample: Any  # the noise as a picture of it alone: a host array or a file
    iterations: Annotated[int | None, INTEGER]
    tolerance: Annotated[float | None, NUMBER]
    beta: Annotated[float | None, NUMBER]
    relaxation: Annotated[float | None, NUMBER]
    boundary: Annotated[Literal["reflect", "periodic"], one_of(_abi.BOUNDARIES)]
    scaling: Annotated[Literal["range", "max", "none"] | None, one_of(_abi.SCALINGS)]
    range: Annotated[tuple[float, float] | None, several("min, max", "range_min", "range_max")]
    rms: Annotated[float | None, NUMBER]
    precision: Annotated[Literal["f32", "f64"], one_of(_abi.PRECISIONS)]
    log: Annotated[bool | None, one_of(_abi.NOISE_KINDS, "noise_kind")]  # the stripes are multiplicative
    volume: Annotated[bool, FLAG]  # solves in 3-D, as giving a voxel's spacing does
    spacing: Annotated[
        tuple[float, float, float] | None, several("x, y, z", "spacing_x", "spacing_y", "spacing_z")
    ]
    device: Annotated[str | None, TEXT]


# Cached, because packing takes longer than all the rest of a call's Python.
@functools.lru_cache(maxsize=256)
def _packed(pattern: Filter) -> bytes:
    """As a gpuimg_filter."""
    raw = _abi.Filter(_FILTER_SIZE)
    if isinstance(pattern, Treatment):
        text = c_string("a treatment", pattern.text)
        call(lib.filter_init_treatment, None, ctypes.byref(raw), _FILTER_SIZE, text)
    elif isinstance(pattern, Dirac):
        raw.kind, raw.level = _abi.FILTER_DIRAC, pattern.level
    elif isinstance(pattern, Gabor):
        raw.kind, raw.level = _abi.FILTER_GABOR, pattern.level
        raw.sigma_x, raw.sigma_y = numbers("sigma", pattern.sigma, "x, y")
        raw.degrees, raw.frequency, raw.phase_degrees = pattern.degrees, pattern.frequency, pattern.phase
    elif isinstance(pattern, Gabor3):
        raw.kind, raw.level = _abi.FILTER_GABOR3, pattern.level
        raw.sigma_x, raw.sigma_y, raw.sigma_z = numbers("sigma", pattern.sigma, "x, y, z")
        raw.x_degrees, raw.y_degrees, raw.degrees = numbers("degrees", pattern.degrees, "x, y, z")
    return bytes(raw)


def _set_filters(options: _abi.DenoiseOptions, filters: Sequence[Filter]) -> None:
    patterns = tuple(filters)
    if not patterns:
        raise ArgumentError("filters is empty, so nothing would be removed; pass None to estimate them")
    for pattern in patterns:
        if not isinstance(pattern, Filter):
            raise TypeError(
                f"filters holds {pattern!r}; each must be a gpuimg.Gabor, Gabor3, Dirac or Treatment"
            )
    options.filters = b"".join(map(_packed, patterns))
    options.filter_count = len(patterns)


def read_pattern(name: str, file: Source, context: Context | None = None) -> NDArray[Any]:
    """The file of `psi` or `noise_sample`, as the command line reads it: its pages are slices."""
    with Reader(file, grey=name == "noise_sample", context=context) as reader:
        pages = [page.pixels for page in reader]
        if any(page.ndim != 2 or page.shape != pages[0].shape for page in pages):
            raise ArgumentError(
                f"{name} is {reader.path_of(0)}, whose pages must have one size and one channel"
            )
    return np.stack(pages)


def _pattern(name: str, image: Any, context: Context | None) -> Input:
    """A picture of the noise has one channel, so a third axis holds slices however narrow they are."""
    if is_file(image):
        image = read_pattern(name, image, context)
    return Input(name, image, "zyx" if getattr(image, "ndim", 0) == 3 else None, False)


def denoise_options(
    filters: Sequence[Filter] | None, context: Context | None, settings: DenoiseSettings
) -> _abi.DenoiseOptions:
    """Options for one call. They keep alive all that they point at."""
    options = _abi.DenoiseOptions()
    lib.denoise_options_init(ctypes.byref(options), ctypes.sizeof(options))
    fill(options, DenoiseSettings, settings)
    if filters is not None:
        _set_filters(options, filters)
    for name in PATTERNS:
        if (image := settings.get(name)) is not None:
            pattern = _pattern(name, image, context)
            setattr(options, f"{name}_owner", pattern)
            setattr(options, name, pattern.image)
    return options


@contextlib.contextmanager
def writing_pictures(
    options: _abi.DenoiseOptions, noise: Path | None, preview: Path | None, context: Context | None
) -> Iterator[None]:
    """Gives the options writers for these files, which appear if the block ends without an error."""
    with contextlib.ExitStack() as writers:
        for field, path in (("noise", noise), ("preview", preview)):
            if path is not None:
                writer = writers.enter_context(Writer(path, context=context))
                writers.enter_context(writer._lock)
                setattr(options, field, writer._handle._as_parameter_.value)
        yield
