"""Stripe removal (VSNR)."""

import contextlib
import ctypes
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from . import _abi
from ._arguments import Path, integer
from ._call import Progress
from ._context import Context, handle_of
from ._denoise_options import Boundary, Precision, Scaling, denoise_options, writing_pictures
from ._errors import ArgumentError
from ._files import Reader, convert_file
from ._filters import Filter
from ._library import lib
from ._report import Report
from ._views import Input, sample_type

# Fewer samples times iterations take a fraction of a second on one core, and Ctrl-C can wait for that.
_LONG_CALL_WORK = 1 << 26
_LEAST_SLICE_SAMPLES = 64 * 64  # the mirrored border makes a smaller slice cost as much
_NO_PICTURES = contextlib.nullcontext()


def _block(axes: str, origin: Sequence[int] | None, whole_shape: Sequence[int] | None) -> bytes:
    if origin is None or whole_shape is None or not len(origin) == len(whole_shape) == len(axes):
        raise ArgumentError(f"a block needs both origin and whole_shape, with a number for each of {axes!r}")
    start = {axis: integer("origin", n, bits=64) for axis, n in zip(axes, origin, strict=True)}
    size = {axis: integer("whole_shape", n, bits=64) for axis, n in zip(axes, whole_shape, strict=True)}
    place = start["x"], start["y"], start.get("z", 0), size["x"], size["y"], size.get("z", 1)
    return bytes(_abi.Block(ctypes.sizeof(_abi.Block), 0, *place))


def denoise(
    image: Any,
    filters: Sequence[Filter] | None = None,
    *,
    psi: Any = None,
    noise_sample: Any = None,
    iterations: int | None = None,
    tolerance: float | None = None,
    beta: float | None = None,
    relaxation: float | None = None,
    boundary: Boundary = "reflect",
    scaling: Scaling | None = None,
    range: tuple[float, float] | None = None,
    rms: float | None = None,
    precision: Precision = "f32",
    log: bool | None = None,
    volume: bool = False,
    spacing: tuple[float, float, float] | None = None,
    noise: Path | None = None,
    preview: Path | None = None,
    origin: Sequence[int] | None = None,
    whole_shape: Sequence[int] | None = None,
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

    The noise is given by `filters`, the kernel `psi` or a `noise_sample`; the last two are host arrays or
    files. With none of them, filters are estimated, and the report has them. The result is an array of the
    same kind and shape, of `dtype` or else the image's; `out` may be the image itself. None stands for the
    library's default. `axes` is as for `canny`. With `alpha` the last channel stays as it was.

    `log` is for multiplicative stripes. `volume` solves in 3-D, as does a voxel's `spacing` along x, y, z.
    The file `noise` gets what was removed, and `preview` a picture of it all. With `origin` and
    `whole_shape`, in the order of its axes, the image is a block of a larger one: see `estimate`.
    """
    options = denoise_options(
        filters,
        context,
        psi=psi,
        noise_sample=noise_sample,
        iterations=iterations,
        tolerance=tolerance,
        beta=beta,
        relaxation=relaxation,
        boundary=boundary,
        scaling=scaling,
        range=range,
        rms=rms,
        precision=precision,
        log=log,
        volume=volume,
        spacing=spacing,
        device=device,
    )
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if origin is not None or whole_shape is not None:
        options.block = _block(layout.axes, origin, whole_shape)
    if out is None:
        result_type = layout.dtype if dtype is None else sample_type("the result", np.dtype(dtype))
        out = source.framework.empty(source.array, layout.shape, result_type)
    elif dtype is not None:
        raise ArgumentError("both out and dtype are given; out has its own type, so leave dtype out")
    target = source.output(out, layout.axes, layout.shape, alpha)
    is_long = max(layout.samples, _LEAST_SLICE_SAMPLES) * options.iterations >= _LONG_CALL_WORK
    has_pictures = noise is not None or preview is not None
    with writing_pictures(options, noise, preview, context) if has_pictures else _NO_PICTURES:
        source.run(lib.denoise, handle_of(context), target, options, progress, report, is_long)
    return out


def denoise_file(
    source: Path | Sequence[Path],
    target: Path,
    filters: Sequence[Filter] | None = None,
    *,
    noise: Path | None = None,
    preview: Path | None = None,
    follow_lists: bool = False,
    jpeg_quality: int = 95,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Any,
) -> None:
    """As `denoise`, over all pages of files or folders, holding only a few of them in memory.

    `settings` are its keywords from `psi` to `spacing`, and `device`.
    """
    options = denoise_options(filters, context, **settings)
    with (
        Reader(source, follow_lists=follow_lists, context=context) as reader,
        writing_pictures(options, noise, preview, context),
    ):
        convert_file(lib.denoise_file, reader, target, jpeg_quality, context, options, progress, report)
