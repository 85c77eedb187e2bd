"""Stripes along y, as fields that are added to a scene or to its logarithm."""

from collections.abc import Callable

import cv2
import numpy as np
from fields import Array, Dice, Shape, blurred, places


def _normal(field: Array) -> Array:
    return np.asarray(field / (field.std() + 1e-12), np.float32)


def banding(count: int, dice: Dice) -> Array:
    """A scanner's detectors or a camera's amplifiers."""
    period = dice.among({2: 2, 3: 1, 4: 2, 6: 1, 8: 2, 10: 2, 16: 2, 20: 1, 32: 1, dice.integers(2, 33): 4})
    errors = dice.white((period,))
    if dice.chance(0.45):
        errors = (np.arange(period) < dice.size(1, period / 2 + 0.5) - 0.5) * np.float32(dice.sign())
    return _normal(np.roll(np.resize(errors - errors.mean(), count + period), dice.integers(period))[period:])


def wave(count: int, dice: Dice) -> Array:
    return _normal(np.cos(np.arange(count) * 2 * np.pi / dice.size(2.2, 30) + dice.uniform(0, 7)))


def line_errors(count: int, dice: Dice) -> Array:
    errors = dice.white((count,))
    kind = dice.among({"white": 5, "tailed": 2, "banded": 6, "pink": 2, "blurred": 1.5, "few": 1})
    if kind == "tailed":
        errors *= np.exp(dice.uniform(0.3, 1.2) * dice.white((count,)))
    elif kind == "banded":
        errors = banding(count, dice) + errors * dice.size(0.02, 1) * dice.chance(0.5)
    elif kind == "pink":
        errors += sum(dice.size(0.1, 1) * dice.smooth((1, count), sigma, 0.1)[0] for sigma in (1, 3, 9))
    elif kind == "blurred":
        errors = blurred(errors[None], dice.uniform(0.4, 0.9), 0.1)[0]
    elif kind == "few":
        few = errors * (dice.random(count) < dice.size(0.02, 0.2))
        errors = np.convolve(few, np.ones(dice.integers(1, 4)), "same") + dice.size(0.01, 0.2) * errors
    return _normal(errors)


def lines(shape: Shape, dice: Dice) -> Array:
    """They may drift along their length, as those of an AFM scan do."""
    field = line_errors(shape[1], dice) + np.zeros(shape, np.float32)
    if dice.chance(0.25):
        field += dice.size(0.1, 1) * dice.smooth(shape, 0.3, shape[0] * dice.size(0.05, 0.6))
    return _normal(field)


def drift(shape: Shape, dice: Dice) -> tuple[Array, Array]:
    """Of a scanning probe, which carries each line's error on to the next. Its quick part and its slow part."""
    steps = dice.white((1, shape[1])) * np.exp(dice.uniform(0, 1.5) * dice.white((1, shape[1])))
    steps *= np.exp(dice.uniform(0, 1) * dice.smooth((1, shape[1]), shape[1] / 10, 0.1))
    walk = np.cumsum(steps, 1) + dice.size(0.1, 1.5) * dice.white((1, shape[1]))
    slow = blurred(walk, dice.size(6, 16), 0.1)
    quick = walk - slow + dice.size(0.05, 0.8) * dice.smooth(shape, 0.3, shape[0] * dice.size(0.02, 0.6))
    tilt = places(shape)[1] * dice.sign() * dice.size(0.005, 1)
    return _normal(quick), slow / quick.std() + tilt


def _cast(shape: Shape, dice: Dice, width: float, heights: Array, fade: float, has_rims: bool) -> Array:
    """Each begins at one place, and runs down from there. Rims have the opposite sign."""
    (height, columns), count = shape, len(heights)
    y, x = np.arange(height, dtype=np.float32)[:, None], np.arange(columns, dtype=np.float32)
    reach = dice.uniform(0.5, 1) if dice.chance(0.25) else 1
    middles = columns * (0.5 + reach * dice.uniform(-0.5, 0.5, (count, 1)))
    widths = np.maximum(width * np.exp(dice.uniform(0, 0.5) * dice.normal(size=(count, 1))), 0.4)
    away = np.minimum(abs(x - middles) / widths, 8).astype(np.float32)
    profiles = np.exp(-(away ** (2 if dice.chance(0.8) else 4)) / 2)
    if has_rims:
        profiles *= (x - middles) / widths if dice.chance(0.5) else 1 - away**2
    first = dice.among({0: 3, -0.3: 1, -2: 1, dice.uniform(0, 0.3): 1})
    behind = y - (height * dice.uniform(first, dice.uniform(0.35, 1), count)).astype(np.float32)
    courses = np.clip(behind / dice.size(1, 25) + 0.5, 0, 1) * np.exp(np.maximum(behind, 0) / -fade)
    return np.asarray((courses * heights).astype(np.float32) @ profiles.astype(np.float32))


def shadows(shape: Shape, dice: Dice, are_refracted: bool = False) -> Array:
    """For the logarithm, at their own strength. Refracted light lands beside them."""
    width = dice.size(0.7, 4) if dice.chance(0.75) else dice.size(3, 4 + shape[1] / 60)
    count = int(np.clip(shape[1] / width * dice.size(0.04, 0.6), 5, 300))
    darkness = dice.size(0.15, 0.85) * dice.uniform(dice.uniform(0.1, 0.6), 1, count)
    fade = shape[0] * (dice.size(0.2, 3) if dice.chance(0.6) else 1e3)
    field = _cast(shape, dice, width, np.log(1 - darkness), fade, are_refracted)
    if dice.chance(0.25):
        field += np.linspace(0, 1, shape[0], dtype=np.float32)[:, None] * (blurred(field, width, 0.1) - field)
    return field


def _curtains(shape: Shape, dice: Dice) -> Array:
    width, fade = dice.size(0.5, 3.5), shape[0] * dice.size(0.08, 3)
    count = int(np.clip(shape[1] / width * dice.size(0.1, 1.5) * max(shape[0] / fade / 2, 1), 10, 500))
    heights = dice.normal(dice.normal(0, 0.5), 1, count) * np.exp(dice.normal(0, 0.4, count))
    return _cast(shape, dice, width, heights, fade, dice.chance(0.4))


def curtains_behind_edges(scene: Array, dice: Dice) -> Array:
    """An ion beam leaves them below pores and grains."""
    width = dice.size(0.5, 2)
    fade = max(width, 1) * dice.size(16, 200)
    edges = abs(np.gradient(blurred(scene, dice.size(1, 3)), axis=0)) ** dice.uniform(1, 3)
    sources = edges * dice.smooth((len(scene), scene.shape[1]), width, dice.size(1, 8))
    trail = np.exp(np.arange(-min(int(4 * fade), len(scene)), 1) / fade)[:, None]
    return _normal(cv2.filter2D(sources, -1, trail, anchor=(0, len(trail) - 1)))


def gaussian(shape: Shape, dice: Dice) -> Array:
    width = dice.size(0.3, 1.5) if dice.chance(0.6) else dice.size(1.2, 4.5)
    return dice.smooth(shape, width, min(max(width, 0.5) * dice.size(10, 600), 2000))


def _mixed(shape: Shape, dice: Dice) -> Array:
    width, length = dice.size(0.5, 1.5), dice.size(15, 400)
    wide = dice.smooth(shape, width * dice.uniform(2, 4), length * dice.size(1, 3))
    return np.asarray(dice.smooth(shape, width, length) + dice.size(0.3, 2) * wide)


def _scratches(shape: Shape, dice: Dice) -> Array:
    """Or knife marks: a few, at slightly different angles."""
    field = np.zeros(shape, np.float32)
    width, bias = dice.size(0.5, 1.6), dice.normal(0, 0.7)
    for _ in range(2):
        marks = (dice.normal(bias, 1, shape[1]) * (dice.random(shape[1]) < dice.size(0.03, 0.3))).astype("f4")
        strength = np.maximum(
            1 + dice.uniform(0.1, 1) * dice.smooth(shape, 3, shape[0] * dice.size(0.1, 1)), 0
        )
        field += leaned(blurred(marks[None], width, 0.1) * strength, dice.normal(0, 0.004))
    return field


def _scan_noise(shape: Shape, dice: Dice) -> Array:
    """Of a scanning probe: each line drifts by itself, at all speeds."""
    width = dice.size(0.3, 0.7)
    return np.asarray(
        sum(dice.size(0.3, 1) * dice.smooth(shape, width, 3 * 4**i) for i in range(dice.integers(2), 5))
    )


def _resampled_lines(shape: Shape, dice: Dice) -> Array:
    """Of a satellite's image that was turned onto a map."""
    return blurred(lines(shape, dice), dice.size(0.5, 1.5), 0.1)


def _fanned(shape: Shape, dice: Dice) -> Array:
    """Light that a specimen bends, in a sheet that spreads."""
    width, fan = dice.size(0.7, 6), dice.size(0.003, 0.04)
    length = width * dice.size(15, 100)
    field = sum(
        leaned(dice.smooth(shape, width * dice.size(0.7, 1.4), length), fan * side) for side in (-1, 0, 1)
    )
    return np.asarray(np.expm1(_normal(np.asarray(field)) * 0.4) if dice.chance(0.3) else field)


_STREAKS: dict[Callable[[Shape, Dice], Array], float] = {
    gaussian: 4,
    _mixed: 2,
    _curtains: 3.5,
    _scratches: 1,
    _scan_noise: 1.2,
    _resampled_lines: 0.7,
    _fanned: 1.5,
}


def streaks(shape: Shape, dice: Dice) -> Array:
    field = dice.among(_STREAKS)(shape, dice)
    if dice.chance(0.4):
        patch = min(shape) * dice.size(0.04, 0.3)
        field = field * np.exp(dice.uniform(0.2, 1.3) * dice.smooth(shape, patch, patch * dice.size(1, 4)))
    elif dice.chance(0.12):
        field = field * (dice.region(shape, dice.uniform(0.55, 0.9)) + dice.uniform(0, 0.15))
    return _normal(field)


def leaned(field: Array, slope: float) -> Array:
    """Each row is moved by `slope` more than the one above it."""
    if slope == 0:
        return field
    turns = places((len(field), 1))[0] * (np.fft.rfftfreq(field.shape[1]) * -2 * np.pi * slope).astype("f4")
    spectrum = np.fft.rfft(field) * (np.cos(turns) + 1j * np.sin(turns))
    return np.asarray(np.fft.irfft(spectrum, field.shape[1]), np.float32)


_WIDTHS = np.geomspace(0.3, 12, 60)
_BELLS = np.exp(-((np.arange(-60, 60) / _WIDTHS[:, None]) ** 2) / 2)
_STEP_POWERS, _BEND_POWERS = ((np.diff(_BELLS, n) ** 2).sum(1) / (_BELLS**2).sum(1) for n in (1, 2))


def shape_of(field: Array) -> tuple[float, float, float]:
    """The width, length and variance of the Gaussian streaks whose steps across are like this field's."""
    steps = np.diff(field)
    power = float(np.mean(steps**2)) + 1e-20
    bends = float(np.mean(np.diff(steps) ** 2))
    width = float(np.interp(-bends / power, -_BEND_POWERS / _STEP_POWERS, _WIDTHS))
    lag, likeness = 1, 1.0
    while likeness > 0.6 and 3 * lag < len(field):
        lag *= 2
        near, far = steps[:-lag:3], steps[lag::3]
        likeness = 2 * float(np.mean(near * far)) / (float(np.mean(near**2 + far**2)) + 1e-20)
    length = lag / (2 * np.sqrt(-np.log(np.clip(likeness, 0.02, 0.9999))))
    return width, float(length), power / float(np.interp(width, _WIDTHS, _STEP_POWERS))
