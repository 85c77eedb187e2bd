"""What the network should answer for a ridge. Each treatment is tried, and its result compared with the truth."""

import functools
from collections.abc import Iterator
from pathlib import Path

import gpuimg
import numpy as np
from fields import Array, Dice
from pictures import LINES, STREAKS, Picture, Stripes, make_picture
from probe import Ridge, ridges_of
from shards import GAINS, IS_STRIPES, KIND, LIT, LOG_LEAD, LOG_LEVEL, REVERSED, WIDTH, Example

_UNTRIED = -3.0
_UNTRIED_LEAD = 0.5  # of the curve that the streaks were drawn on
_CLEAR_GAIN = 1.5
_HARMLESS = 50  # dB from the input
_TRIED_SIDE = 288  # of the part in which streaks are tried


@functools.cache
def _context() -> gpuimg.Context:
    return gpuimg.Context(device="cpu", threads=1)


def _treated(image: Array, kind: str, **fields: float) -> Array:
    text = kind + "".join(f",{name}={value}" for name, value in fields.items())
    filters = [gpuimg.Treatment(one) for one in {"mend": 0, text: 0}]
    return np.asarray(gpuimg.denoise(image, filters, context=_context()))


def _decibels(error: Array) -> float:
    return -10 * float(np.log10(np.mean(np.square(error)) + 1e-20))


def _guess_level(picture: Picture, stripes: Stripes, length: float) -> float:
    """For added streaks, the power spectrum over the scene's roughness."""
    truth = picture.truth if abs(stripes.degrees) <= 45 else picture.truth.T
    roughness = float(np.mean(abs(truth[16::2] - truth[:-16:2]))) + 1e-9
    peak = stripes.variance * max(3.5 * stripes.width, 1) * min(3.5 * length, 1.5 * len(truth))
    contrast = np.sqrt(stripes.variance) / roughness + 1e-9
    return float(3 * peak * contrast**-0.25 * np.clip(stripes.width, 0.8, 2.1) / stripes.width / roughness)


def _try_streaks(
    picture: Picture, stripes: Stripes, ridge: Ridge, dark: float, labels: Array, is_thorough: bool
) -> float:
    """Labels the shape, the curve and the level, and returns the gain. Levels are tried only if streaks may win."""
    length = min(stripes.length, 430 * ridge.unit)
    part = tuple(
        slice(max(side - _TRIED_SIDE, 0) // 2, (side + _TRIED_SIDE) // 2) for side in picture.image.shape
    )
    image, truth = picture.image[part], picture.truth[part]
    before = _decibels(_treated(image, "mend") - truth)
    dark = min(dark, ridge.low - 0.02 * ridge.light)
    light = float(np.sqrt(np.mean((picture.truth - dark) ** 2))) + 1e-9
    level = _guess_level(picture, stripes, length)

    def gain(log: bool, factor: float) -> float:
        shape = {"degrees": ridge.degrees, "width": stripes.width, "length": length}
        own = factor * level / (light if log else 1) + 1e-12
        return (
            _decibels(_treated(image, "streaks", level=own, log=int(log), dark=dark, **shape) - truth)
            - before
        )

    log = stripes.multiplies and bool(ridge.may_multiply)
    best, shift = gain(log, 1), 0.0
    if ridge.may_multiply and stripes.kind == STREAKS:
        labels[LOG_LEAD] = _UNTRIED_LEAD if log else -_UNTRIED_LEAD
    if best > _CLEAR_GAIN and stripes.kind == STREAKS and not is_thorough:
        shift = np.nan
    elif best > (-2 if stripes.kind == STREAKS else labels[:3].max() + 0.5):
        if ridge.may_multiply:
            other = gain(not log, 1)
            labels[LOG_LEAD] = (best - other) * (1 if log else -1)
            log, best = (not log, other) if other > best else (log, best)
        less, more = gain(log, 1 / 3), gain(log, 3)
        shift = float(np.clip((more - less) / 2 / max(2 * best - less - more, 0.02), -1.5, 1.5))
        best = max(less, best, more)
    level *= 3**shift / float(np.exp(ridge.numbers[11]))
    sizes = (stripes.width / ridge.unit, length / ridge.unit, level / ridge.light, level / light)
    labels[WIDTH:] = np.log(np.array(sizes) + 1e-12)
    return best


def _runs_along(stripes: Stripes, ridge: Ridge) -> bool:
    away = abs((stripes.degrees - ridge.degrees + 90) % 180 - 90)
    return bool(away < 8)


def _harm(ridge: Ridge) -> float:
    """As a gain, if the scene's pattern were removed. The faint lines that many real images have count little."""
    steps = np.nan_to_num(np.diff(ridge.sights[1]))
    power = float(np.mean(steps[4:] * steps[:-4])) * ridge.unit
    return float(np.clip((-10 * np.log10(max(power, 1e-9)) - _HARMLESS) / 4, _UNTRIED, 0))


def _labels(picture: Picture, ridge: Ridge, dice: Dice) -> Array:
    labels = np.full(LOG_LEVEL + 1, np.nan, np.float32)
    labels[GAINS] = _UNTRIED
    own = [stripes for stripes in picture.stripes if _runs_along(stripes, ridge)]
    stripes = max(own, key=lambda one: one.variance, default=None)
    labels[IS_STRIPES] = stripes is not None and not stripes.is_the_scenes
    is_upright = ridge.degrees % 90 == 0
    if stripes is None:
        labels[GAINS] = _harm(ridge)
    if stripes is None and not is_upright:
        return labels
    mended = _treated(picture.image, "mend")
    before = _decibels(mended - picture.truth)
    for i, period in enumerate((32, 0) if is_upright else ()):
        result = _treated(
            picture.image,
            "lines",
            degrees=ridge.degrees,
            period=period,
            log=ridge.lines_log,
            dark=ridge.lines_dark,
        )
        if stripes:
            labels[i] = _decibels(result - picture.truth) - before
        else:
            labels[i] = min((_decibels((result - mended) / ridge.light) - _HARMLESS) / 3, 0)
    if stripes is None:
        return labels
    labels[KIND] = stripes.kind
    is_lit = ridge.low >= 0 and picture.dark < ridge.dark / 2
    if stripes.multiplies and ridge.dark > 0.02 * ridge.light:
        labels[LIT] = is_lit
    if ridge.may_multiply and stripes.width > 0.55 and stripes.kind != LINES:
        result = _treated(
            picture.image,
            "shadows",
            degrees=ridge.degrees,
            width=stripes.width,
            reversed=int(bool(stripes.is_reversed)),
            dark=ridge.shadows_dark,
        )
        labels[2] = _decibels(result - picture.truth) - before
    labels[REVERSED] = np.nan if stripes.is_reversed is None else stripes.is_reversed
    labels[3] = _try_streaks(picture, stripes, ridge, 0 if is_lit else ridge.dark, labels, dice.chance(0.35))
    return labels


def examples_of(picture: Picture, dice: Dice) -> Iterator[Example]:
    told = picture.stripes[0].degrees if picture.stripes and dice.chance(0.3) else np.nan
    for ridge in ridges_of(picture.image, told):
        labels = _labels(picture, ridge, dice)
        yield Example(ridge.sights, ridge.numbers, labels)
    # What lines leave behind is judged again.
    lines = next((one for one in picture.stripes if one.kind == LINES), None)
    if lines and dice.chance(0.4):
        lines.variance /= 10
        picture.image = _treated(
            picture.image, "lines", degrees=lines.degrees, period=32, log=int(lines.multiplies)
        )
        for ridge in ridges_of(picture.image):
            if ridge.score > 6:
                yield Example(ridge.sights, ridge.numbers, _labels(picture, ridge, dice))


def examples(paths: list[Path], seed: int) -> Iterator[Example]:
    """Without end. A real scene that shows a ridge is used again."""
    dice = Dice(seed)
    path = paths[0]
    while True:
        picture = make_picture(path, 0.42, dice)
        found = list(examples_of(picture, dice))
        yield from found
        is_hard = picture.source == f"none on {path.name}" and any(
            one.numbers[0] > np.log(7) for one in found
        )
        path = (
            path
            if (is_hard and dice.chance(0.7)) or picture.source.endswith("drawn")
            else paths[dice.integers(len(paths))]
        )
