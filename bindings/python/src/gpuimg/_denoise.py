"""Stripe removal."""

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
from ._denoise_options import PATTERNS, DenoiseSettings, denoise_options, writing_pictures
from ._errors import ArgumentError
from ._filters import Filter
from ._library import lib
from ._overwrites import check_outputs
from ._reader import Reader
from ._report import Report
from ._settings import Unpack
from ._sources import Sources
from ._views import Input, sample_type
from ._writer import Target, Writer, convert_file

# In samples times iterations. A smaller call takes under a second, so it need not be interruptible.
_LONG_CALL_WORK = 1 << 26
_LEAST_SLICE_SAMPLES = 64 * 64  # a smaller slice is padded to about this size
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
    noise: Path | None = None,
    preview: Path | None = None,
    origin: Sequence[int] | None = None,
    whole_shape: Sequence[int] | None = None,
    axes: str | None = None,
    alpha: bool = False,
    dtype: DTypeLike | None = None,
    out: Any = None,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Unpack[DenoiseSettings],
) -> Any:
    """Removes stripes, or other stationary noise, from each slice and channel of an array.

    The noise is given by `filters`, or by the settings `psi` or `noise_sample`. With none of them, stripes
    are looked for, and the report's filters are the treatments that were chosen. The settings `kind` and
    `along` say that there are stripes. `DenoiseSettings` lists all the `settings`.

    The result is an array of the same kind and shape, of `dtype` or else the image's; `out` may be the image
    itself. `axes` is as for `canny`. With `alpha` the last channel stays as it was.

    The file `noise` gets what was removed, and `preview` a picture of it all. With `origin` and
    `whole_shape`, in the order of its axes, the image is a block of a larger one: see `estimate`.
    """
    options = denoise_options(filters, context, settings)
    source = Input("image", image, axes, alpha)
    layout = source.layout
    if origin is not None or whole_shape is not None:
        options.block = _block(layout.axes, origin, whole_shape)
    if out is None:
        result_type = layout.dtype if dtype is None else sample_type("the result", np.dtype(dtype))
        out = source.framework.empty(source.array, layout.shape, result_type)
    elif dtype is not None:
        raise ArgumentError("both out and dtype are given; out has its own type, so leave dtype out")
    target = source.output(out, layout.axes, layout.shape, layout.alpha)
    is_long = max(layout.samples, _LEAST_SLICE_SAMPLES) * options.iterations >= _LONG_CALL_WORK
    has_pictures = noise is not None or preview is not None
    if has_pictures:
        check_outputs({"noise": noise, "preview": preview}, others=map(settings.get, PATTERNS))
    with writing_pictures(options, noise, preview, context) if has_pictures else _NO_PICTURES:
        source.run(lib.denoise, handle_of(context), target, options, progress, report, is_long)
    return out


def denoise_file(
    source: Sources,
    target: Target,
    filters: Sequence[Filter] | None = None,
    *,
    noise: Path | None = None,
    preview: Path | None = None,
    follow_lists: bool = False,
    format: str | None = None,
    jpeg_quality: int = 95,
    context: Context | None = None,
    progress: Progress | None = None,
    report: Report | None = None,
    **settings: Unpack[DenoiseSettings],
) -> None:
    """As `denoise`, over all pages of files or folders, holding only a few of them in memory.

    `target` and `format` are as for `Writer`. After any error the target is as it was.
    """
    options = denoise_options(filters, context, settings)
    outputs = {"target": target, "noise": noise, "preview": preview}
    with Reader(source, follow_lists=follow_lists, context=context) as reader:
        check_outputs(outputs, result="target", reader=reader, others=map(settings.get, PATTERNS))
        with writing_pictures(options, noise, preview, context):
            count = len(reader)
            writer = Writer(
                target, format=format, jpeg_quality=jpeg_quality, page_count=count, context=context
            )
            convert_file(lib.denoise_file, reader, writer, context, options, progress, report)
