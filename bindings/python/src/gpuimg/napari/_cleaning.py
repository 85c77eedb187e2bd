"""Stripe removal from an array of any number of axes, as a napari layer holds it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._denoise import denoise
from .._denoise_options import DenoiseSettings
from .._report import Report


@dataclass(frozen=True)
class Cleaned:
    image: NDArray[Any]
    removed: NDArray[np.float32]
    summary: str


def clean(
    data: Any, rgb: bool, settings: DenoiseSettings, progress: Callable[[float], object] = lambda _: None
) -> Cleaned:
    """The last three axes, colour aside, are one stack. `progress` gets the share done, and True cancels."""
    count = min(data.ndim - rgb, 3)
    axes = "zyx"[-count:] + "c" * rgb
    stacks = list(np.ndindex(data.shape[: -len(axes)]))
    image, removed = np.empty(data.shape, data.dtype), np.empty(data.shape, np.float32)
    summaries = {}
    for number, index in enumerate(stacks):
        before, report = np.asarray(data[index]), Report()

        def tell(done: int, total: int, first: int = number) -> object:
            return progress((first + done / max(total, 1)) / len(stacks))

        alpha = rgb and before.shape[-1] == 4
        denoise(before, out=image[index], axes=axes, alpha=alpha, progress=tell, report=report, **settings)
        np.subtract(before, image[index], out=removed[index], dtype=np.float32)
        summaries[report["summary"]] = report.device
    summary, device = next(iter(summaries.items()))
    others = "; the other stacks differ" if len(summaries) > 1 else ""
    return Cleaned(image, removed, f"On {device}: {summary}{others}")


def clean_slice(
    data: Any,
    index: tuple[int, ...],
    rgb: bool,
    settings: DenoiseSettings,
    progress: Callable[[float], object] = lambda _: None,
) -> Cleaned:
    """Of the slice at `index`. Stripes along z show only in its whole stack."""
    if settings.get("along") != "z" or not index:
        return clean(data[index], rgb, settings, progress)
    stack = clean(data[index[:-1]], rgb, settings, progress)
    return Cleaned(stack.image[index[-1]], stack.removed[index[-1]], stack.summary)
