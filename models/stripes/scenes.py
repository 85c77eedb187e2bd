"""Scenes without stripes: parts of real images, and drawn ones, most of which look striped.

Their light is from 0 to about 1, and their lines run about along y.
"""

import string
from collections.abc import Callable
from pathlib import Path

import cv2
import numpy as np
from fields import Array, Dice, Shape, blurred, places, unit

_FRACTION = 4  # bits of the coordinates that OpenCV draws at


def part_of(path: Path, shape: Shape, dice: Dice) -> Array:
    """At most this large. It may be turned, scaled and stretched."""
    image = cv2.imread(str(path), cv2.IMREAD_ANYDEPTH)
    if image is None:
        raise ValueError(f"{path} is no image")
    image = image.astype(np.float32)
    if dice.chance(0.5):
        zoom = max(dice.size(0.4, 1.6), min(max(shape) / max(image.shape), 2.5))
        stretch = dice.size(0.5, 2) if dice.chance(0.25) else 1
        method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_CUBIC
        image = cv2.resize(image, None, fx=zoom, fy=zoom * stretch, interpolation=method)
    if dice.chance(0.2):
        angle = dice.uniform(-45, 45) if dice.chance(0.5) else dice.normal(0, 3)
        image = _turned(image, angle, inner=True)
    image = np.rot90(image, int(dice.integers(4)))
    top, left = (
        dice.integers(max(have - want, 0) + 1) for have, want in zip(image.shape, shape, strict=True)
    )
    image = np.ascontiguousarray(image[top : top + shape[0], left : left + shape[1]])
    return np.asarray(np.maximum(image, 0) / max(image.max(), 1))


def _turned(image: Array, degrees: float, inner: bool = False) -> Array:
    height, width = image.shape
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), degrees, 1)
    image = cv2.warpAffine(image, matrix, (width, height), None, cv2.INTER_CUBIC, cv2.BORDER_REFLECT)
    cut = int(min(image.shape) * min(abs(degrees), 20) / 140) if inner else 0
    return image[cut : height - cut, cut : width - cut]


def _leaves(shape: Shape, dice: Dice) -> Array:
    """Overlapping discs of all sizes."""
    image = np.full(shape, 0.5, np.float32)
    count, least = min(shape[0] * shape[1] // 100, 1500), dice.size(2, 6)
    discs = dice.random((count, 4)) * (shape[1], shape[0], 1, 1)
    for x, y, size, shade in discs.tolist():
        cv2.circle(image, (int(x), int(y)), int(least / (size + 0.002) ** 0.5), shade, -1)
    return unit(image + dice.size(0.01, 0.2) * dice.smooth(shape, dice.size(2, 10)))


def _blobs(shape: Shape, dice: Dice) -> Array:
    """Beads, nuclei or pores."""
    radius = dice.size(1, 14)
    count = int(np.clip(shape[0] * shape[1] / radius**2 * dice.size(0.001, 0.15), 3, 900))
    image = np.zeros(shape, np.float32)
    for x, y, size, light in (dice.random((count, 4)) * (shape[1], shape[0], 0.8, 0.7)).tolist():
        cv2.circle(image, (int(x), int(y)), int(radius * (0.5 + size)), light + 0.3, -1)
    return unit(blurred(image * (1 + dice.size(0.01, 0.3) * dice.smooth(shape, 1.5)), dice.size(0.7, 2.5)))


def _beads(shape: Shape, dice: Dice) -> Array:
    """Alike, on an even ground, and perhaps in rough rows and columns."""
    sigma = dice.size(1, 5)
    pitch = min(sigma * dice.size(8, 40), min(shape) / 3)
    rows, columns = np.mgrid[pitch / 2 : shape[0] : pitch, pitch / 2 : shape[1] : pitch].reshape(2, -1)
    y, x = (
        (middles + dice.normal(0, pitch * dice.size(0.05, 3), len(middles))).astype(int) % side
        for middles, side in zip((rows, columns), shape, strict=True)
    )
    points = np.zeros(shape, np.float32)
    points[y, x] = 2 * np.pi * sigma**2 * np.exp(dice.normal(0, dice.size(0.005, 0.4), len(y)))
    return np.asarray(
        blurred(points, sigma) + dice.size(0.02, 0.4) + dice.size(0.001, 0.02) * dice.white(shape)
    )


def _fibres(shape: Shape, dice: Dice) -> Array:
    """Wires, rods, hair or trunks, which hide what is behind them. They scatter, bend or end."""
    height, width = shape
    thickness, length = dice.size(1, 12), dice.size(25, 2 * height + 30)
    scatter, bend = dice.size(0.005, 0.8), dice.size(0.005, 0.3)
    count = int(np.clip(dice.size(0.05, 2) * width * max(height / length, 1) / thickness, 4, 700))
    ground = dice.chance(0.5) * dice.uniform(0.2, 0.9) * 255
    if scatter + bend < 0.06:
        ground = 0  # straight dark ones would be shadows
    is_outlined = thickness > 2 and dice.chance(0.35)
    if is_outlined:
        length = thickness * dice.size(4, 30)
        count = int(np.clip(dice.size(0.5, 2.5) * width * height / length / thickness, 4, 900))
    image = np.full(shape, ground, np.uint8)
    angles = dice.normal(0, scatter, (count, 1)) + np.cumsum(dice.normal(0, bend / 3, (count, 9)), 1)
    paths = np.cumsum(np.stack([np.sin(angles), np.cos(angles)], 2), 1) * length / 8
    paths *= dice.uniform(0.5, 1.5, (count, 1, 1))
    paths += dice.random((count, 1, 2)) * (width, height) - paths[:, 4:5]
    for path, (light, size) in zip(paths * 2**_FRACTION, dice.random((count, 2)).tolist(), strict=True):
        wide = max(int(thickness * (0.6 + 0.8 * size)), 1)
        for shade, size in (
            ((20, wide + 2), (150 + 100 * light, wide)) if is_outlined else ((60 + 195 * light, wide),)
        ):
            cv2.polylines(image, [path.astype(np.int32)], False, shade, size, cv2.LINE_AA, _FRACTION)
    return unit(blurred(image.astype(np.float32), dice.size(0.4, 0.6 + thickness / 3)))


def _wave(shape: Shape, dice: Dice, period: float, angle: float, bent: Array | float) -> Array:
    y, x = places(shape)
    place = x * np.float32(np.cos(angle)) + y * np.float32(np.sin(angle)) + bent
    return np.asarray(np.cos(place * (2 * np.pi / period) + dice.uniform(0, 7)))


def _lattice(shape: Shape, dice: Dice) -> Array:
    """Atoms, or the fringes of their planes, perhaps in several grains."""

    def grain(angle: float) -> Array:
        period = dice.size(2.5, 32)
        bent = dice.size(0.05, 6) * dice.smooth(shape, dice.size(15, 100)) if dice.chance(0.5) else 0
        turns = dice.among({(0,): 3, (0, 90): 3, (0, 60, 120): 2, (0, 90, 45, 135): 1, (0, 70): 1})
        ratio = dice.size(0.6, 1.6) if len(turns) == 2 else 1
        waves = sum(
            _wave(shape, dice, period * ratio**i, angle + np.radians(turn), bent)
            for i, turn in enumerate(turns)
        )
        if dice.chance(0.25):
            waves += dice.random() * _wave(shape, dice, max(period / dice.integers(2, 5), 2.3), angle, bent)
        return unit(np.exp(dice.size(0.05, 2.5 if period > 6 else 0.3) * dice.sign() * np.asarray(waves)))

    image = grain(0 if dice.chance(0.6) else dice.normal(0, 0.03))
    if dice.chance(0.3):
        other = grain(dice.uniform(0, 3)) if dice.chance(0.5) else unit(dice.smooth(shape, dice.size(0.7, 4)))
        image += dice.region(shape, dice.uniform(0.2, 0.7)) * (other - image)
    if dice.chance(0.15):  # shrunk without a filter, which leaves overtones at any frequency
        zoom = dice.uniform(0.4, 0.95)
        image = cv2.resize(
            image,
            None,
            fx=zoom,
            fy=zoom,
            interpolation=cv2.INTER_NEAREST if dice.chance(0.5) else cv2.INTER_LINEAR,
        )
        image = cv2.resize(
            image, shape[::-1], interpolation=cv2.INTER_NEAREST if dice.chance(0.3) else cv2.INTER_LINEAR
        )
    if dice.chance(0.6):
        image *= np.exp(dice.size(0.03, 0.5) * dice.smooth(shape, dice.size(5, 100)))
    return unit(image + dice.size(0.01, 0.5) * dice.smooth(shape, dice.size(0.5, 30)) * dice.chance(0.5))


def _fringes(shape: Shape, dice: Dice) -> Array:
    """Even ones, with nothing beneath them."""
    return np.asarray(
        0.5 + 0.5 * _wave(shape, dice, dice.size(2.3, 32), 0, 0) + dice.size(0.02, 0.5) * dice.white(shape)
    )


def _layers(shape: Shape, dice: Dice) -> Array:
    """Strata, rings of wood, coatings or a spectrum. They wander, or nothing else is there."""
    profile = dice.smooth((1, 2 * shape[1]), dice.size(1.2, 8), 0.1)
    if dice.chance(0.5):
        steps = np.cumsum(dice.random(2 * shape[1]) < dice.size(0.01, 0.15))
        shades = dice.random(steps[-1] + 1) if dice.chance(0.5) else np.arange(steps[-1] + 1) % 2
        profile = blurred(shades[steps][None].astype(np.float32), dice.size(0.6, 2))
    y, x = places(shape)
    wandering = dice.size(0.7, 20) if dice.chance(0.65) else 0
    place = x + shape[1] + wandering * dice.smooth(shape, dice.size(20, 200), dice.size(10, 150))
    if wandering and dice.chance(0.4):
        place += x * y * dice.normal(0, 0.3) / shape[0] + y * y * dice.normal(0, 0.2) / shape[0]
    image = unit(cv2.remap(profile, place, np.zeros_like(place), cv2.INTER_LINEAR, None, cv2.BORDER_REFLECT))
    grain = dice.size(0.01, 0.15) * dice.smooth(shape, dice.size(0.5, 2), dice.size(0.5, 5))
    return unit(image + grain) if wandering else image


def _wall(shape: Shape, dice: Dice) -> Array:
    """Bricks, tiles, windows, boards, bars or a weave."""
    y, x = places(shape)
    if dice.chance(0.6):
        depth = 1 + x * dice.normal(0, 0.15) / shape[1] + y * dice.normal(0, 0.1) / shape[0]
        x, y = x / depth, y / depth
    across = dice.size(4, 60)
    along = across * dice.size(0.5, 30)
    column = np.floor(x / across + 500).astype(int)
    y = y + (column % 2 * along / 2 if dice.chance(0.4) else 0)
    row = np.floor(y / along + 500).astype(int)
    shades = 1 + dice.size(0.01, 0.3) * dice.white((64, 256))
    joint = dice.uniform(0.8, across / 2)
    within = np.maximum(abs(x % across - across / 2) - across / 2, abs(y % along - along / 2) - along / 2)
    is_joint = np.clip(within + joint / 2 + 0.5, 0, 1)
    image = shades[row % 64, column % 256] * (1 - is_joint) + dice.uniform(0, 2) * is_joint
    image = image + dice.size(0.02, 0.3) * dice.smooth(shape, dice.size(0.6, 4))
    return unit(blurred(image.astype(np.float32), dice.size(0.5, 1.2)))


def behind_bars(image: Array, dice: Dice) -> Array:
    """A cage, a fence or a blind, which hides what is behind it."""
    y, x = places((image.shape[0], image.shape[1]))
    pitch = dice.size(6, 60)
    x = x + y * dice.normal(0, 0.02) * dice.chance(0.6)
    if dice.chance(0.7):
        x = x / (1 + x * dice.normal(0, 0.15) / x.shape[1] + y * dice.normal(0, 0.1) / y.size)
        x = x + 2 * dice.random() * np.sin(x / pitch)
    away = abs(x % pitch - pitch / 2)
    if dice.chance(0.5):
        away = np.minimum(away, abs(y % (pitch * dice.size(1, 10)) - pitch / 2))
    cover = blurred(np.clip(dice.size(1, pitch / 4) - away, 0, 1).astype(np.float32), dice.size(0.5, 1.5))
    if dice.chance(0.4):
        cover *= dice.region(away.shape, dice.uniform(0.3, 0.8))
    shade = np.clip(dice.random() + 0.15 * dice.smooth(away.shape, dice.size(2, 40)), 0, 1)
    return np.asarray(image + cover * (shade - image))


def _print(shape: Shape, dice: Dice) -> Array:
    image = np.zeros(shape[::-1], np.uint8)
    size, rules = dice.size(0.22, 0.9), dice.chance(0.4)
    pitch = size * dice.uniform(28, 55)
    letters = list(string.ascii_lowercase + "     " if dice.chance(0.7) else string.digits + "    ")
    for y in np.arange(pitch, shape[1], pitch).astype(int).tolist():
        text = "".join(dice.choice(letters, int(shape[0] / size / 16 * min(dice.uniform(0.2, 3), 1))))
        cv2.putText(image, text, (8, y), cv2.FONT_HERSHEY_SIMPLEX, size, 255, 1, cv2.LINE_AA)
        image[min(y + 3, shape[1] - 1)] |= 200 * rules
    return np.asarray(1 - blurred(image.T.astype(np.float32), dice.size(0.3, 0.9)) / 255)


def _sinogram(shape: Shape, dice: Dice) -> Array:
    """Of discs, some of them centred."""
    _, x = places(shape)
    angles = np.linspace(0, np.pi * dice.integers(1, 3), shape[0], dtype=np.float32)[:, None]
    outer, depth = shape[1] * dice.uniform(0.15, 0.6), np.zeros(shape, np.float32)

    def add(radius: float, away: float, density: float) -> None:
        middle = away * np.cos(angles + dice.uniform(0, 7))
        depth[:] += density * np.sqrt(np.maximum(radius**2 - (x - middle) ** 2, 0))

    off_centre = dice.size(0.3, outer / 3 + 1) * dice.chance(0.7)
    add(outer, off_centre, dice.random())
    if off_centre == 0 and dice.chance(0.6):
        add(outer * dice.uniform(0.7, 0.97), 0, -depth.max() / outer * dice.uniform(0.5, 1))
    for _ in range(dice.integers(1, 14)):
        add(outer * dice.size(0.01, 0.4), outer * dice.uniform(0, 0.7), dice.normal(0.5, 1))
    depth = blurred(unit(np.maximum(depth, 0)), dice.size(0.5, 1.5))
    return depth if dice.chance(0.3) else np.exp(-dice.size(0.3, 3) * depth)


def _terrain(shape: Shape, dice: Dice) -> Array:
    """A tilted height map, or a flat field."""
    y, x = places(shape)
    ground = (
        dice.normal() * x / shape[1] + dice.normal() * y / shape[0] + 0.3 * dice.smooth(shape, max(shape) / 3)
    )
    return unit(
        ground + dice.size(0.003, 2) * (_blobs(shape, dice) if dice.chance(0.6) else dice.fractal(shape))
    )


Drawing = Callable[[Shape, Dice], Array]
PLAIN: dict[Drawing, float] = {
    _leaves: 3,
    _blobs: 3,
    _beads: 3,
    _sinogram: 3,
    _terrain: 2,
    _lattice: 5,
    _fringes: 1.2,
    _fibres: 1,
    lambda shape, dice: dice.fractal(shape): 2,
}
LINED: dict[Drawing, float] = {
    _fibres: 5,
    _lattice: 7,
    _fringes: 0.7,
    _layers: 3,
    _wall: 2,
    _print: 1,
    _beads: 0.5,
    _sinogram: 2,
}


def drawn(kinds: dict[Drawing, float], shape: Shape, dice: Dice) -> Array:
    kind = dice.among(kinds)
    image = np.ascontiguousarray(kind(shape, dice), np.float32)
    if kind in LINED and kind not in (_sinogram, _fringes) and dice.chance(0.35):
        image = _turned(image, dice.uniform(-45, 45) if dice.chance(0.6) else dice.normal(0, 2))
    if kind in (_fibres, _layers, _lattice) and dice.chance(0.2):
        image = image * dice.region(shape, dice.uniform(0.2, 0.9))
    is_raised = kind is not _beads and dice.chance(0.6)
    return np.asarray(np.maximum(image + is_raised * dice.size(0.02, 3), 0))
