"""Finds the text in the picture of one line, and puts it on a canvas with a level baseline."""

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ._lines import ACCENT, BASELINE, CAPITAL, DEEP_TAIL, ROWS, USUAL_CAPITAL, USUAL_DESCENT, Ink, Place

Grey = NDArray[np.uint8]

_STEEPEST = 0.06
_SLOPES = 25
_SAMPLED_PIXELS = 4000
# Shares of the fullest row's ink.
_BODY_ROW = 0.4
_INKED_ROW = 0.025
# In heights of the letters' body.
_LOWEST_CAPITAL, _HIGHEST_CAPITAL = 1.2, 1.85
_LEAST_DESCENT, _DEEPEST_DESCENT = 0.2, 0.7
_SIDE = 20  # pixels of a canvas beside the text


def _threshold(greys: Grey) -> int:
    """Otsu's: the lightest grey of the darker class."""
    counts = np.bincount(greys.ravel(), minlength=256).astype(np.float64)
    weight, moment = np.cumsum(counts), np.cumsum(counts * np.arange(256))
    between = (moment[-1] * weight - moment * weight[-1]) ** 2 / np.maximum(weight * (weight[-1] - weight), 1)
    return int(between.argmax())


def _slope(y: NDArray[np.intp], x: NDArray[np.intp], height: int) -> float:
    """The one along which the ink gathers in the fewest rows."""
    every = max(len(x) // _SAMPLED_PIXELS, 1)
    y, x = y[::every], x[::every]
    steepest = min(_STEEPEST, height / (np.ptp(x) + 1) / 2) if np.ptp(x) > 4 * height else 0

    def sharpness(slope: float) -> float:
        rows = np.rint(y - slope * x).astype(np.intp)
        return float(np.square(np.bincount(rows - rows.min())).sum())

    return float(max(sorted(np.linspace(-steepest, steepest, _SLOPES), key=abs), key=sharpness))


def _run(profile: NDArray[np.intp], least: float) -> int:
    """How many rows from the first have at least that much ink."""
    return int(np.append(profile >= least, False).argmin())


def _reach(profile: NDArray[np.intp], start: float, fullest: int) -> int:
    """Of the ascenders or descenders along a profile that leads away from the body; 0 if there are none."""
    row = int(start)
    if _run(profile, max(_INKED_ROW * fullest / 2, 1)) <= row:
        return 0
    return row + _run(profile[row:], profile[row] / 4)


def _measure(profile: NDArray[np.intp]) -> tuple[int, float, float, float, float]:
    """The baseline's row, the x-height, the capitals' height, and the reach above and below."""
    fullest_row = int(np.convolve(profile, np.ones(len(profile) // 8 * 2 + 1), "same").argmax())
    fullest = int(profile.max())
    first = fullest_row - _run(profile[:fullest_row][::-1], 3 * _INKED_ROW * fullest)
    rows = profile[first : fullest_row + 1 + _run(profile[fullest_row + 1 :], 3 * _INKED_ROW * fullest)]
    body_rows = first + np.flatnonzero(rows >= _BODY_ROW * np.quantile(rows, 0.9))
    top, baseline = int(body_rows[0]), int(body_rows[-1]) + 1
    body, upwards, downwards = baseline - top, profile[:top][::-1], profile[baseline:]
    ascent = _reach(upwards, (_LOWEST_CAPITAL - 1) * body, fullest)
    capital = min(body + ascent, _HIGHEST_CAPITAL * body)
    x_height = body if ascent else body / USUAL_CAPITAL
    descent: float = _reach(downwards, _LEAST_DESCENT * x_height, fullest)
    if not 0 < descent <= _DEEPEST_DESCENT * x_height:
        descent = USUAL_DESCENT * x_height
    above = np.clip(body + _run(upwards, 1), capital, capital + ACCENT * x_height)
    below = np.clip(_run(downwards, 1), descent, descent + DEEP_TAIL * x_height)
    return baseline, x_height, capital, float(above), float(below)


def cut_line(greys: Grey, inside: NDArray[np.bool_] | None = None) -> tuple[Ink, Place] | None:
    """`inside` marks the line's own part of a larger picture. None if that has no ink."""
    inside = np.ones(greys.shape, bool) if inside is None else inside
    own = greys[inside]
    if not own.size or np.ptp(own) == 0:
        return None
    is_ink = greys <= _threshold(own)
    if is_ink[inside].mean() > 0.6:  # light letters on a dark ground
        is_ink = ~is_ink
    paper, black = np.median(greys[inside & ~is_ink]), greys[inside & is_ink]
    black_level = np.quantile(black, 0.1 if black.mean() < paper else 0.9)
    ink = np.clip((greys - paper) * (255 / (black_level - paper)), 0, 255).astype(np.uint8)

    y, x = np.nonzero(is_ink & inside)
    slope = _slope(y, x, len(greys))
    rows = np.rint(y - slope * x).astype(np.intp)
    baseline, x_height, capital, above, below = _measure(np.bincount(rows - rows.min()))
    baseline += int(rows.min())
    own_x = x[(rows >= baseline - above) & (rows < baseline + below)]
    left, right = int(own_x.min()), int(own_x.max()) + 1

    # Enlarging would only blur it.
    scale = min(CAPITAL / capital, (BASELINE - 2) / (above + x_height / 2), 1)
    size = max(round(ink.shape[1] * scale), 1), max(round(len(ink) * scale), 1)
    scale_x, scale_y = size[0] / ink.shape[1], size[1] / len(ink)
    width = round((right - left) * scale_x)
    start = round(left * scale_x) - _SIDE
    rise = slope * scale_y / scale_x
    shear = 1, 0, start, rise, 1, round(baseline * scale_y + rise * start) - BASELINE
    scaled = Image.fromarray(ink).resize(size, Image.Resampling.BILINEAR)
    canvas = scaled.transform(
        (width + 2 * _SIDE, ROWS), Image.Transform.AFFINE, shear, Image.Resampling.BICUBIC
    )
    heights = BASELINE - above * scale, BASELINE + below * scale, x_height * scale, capital * scale
    return np.asarray(canvas), Place(_SIDE, _SIDE + max(width, 1), *heights)
