"""What designers do to a heading: slant, outlines, shadows and gloss."""

import random

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from ._lines import BASELINE, CAPITAL, ROWS
from ._typesetting import SetLine

Shade = NDArray[np.float32]  # of ink, from 0 to 1


def _slanted(line: SetLine, slope: float) -> Shade:
    """About the middle of a capital."""
    image, middle = Image.fromarray(line.canvas), BASELINE - CAPITAL / 2
    shear = 1, slope, -slope * middle, 0, 1, 0
    image = image.transform(image.size, Image.Transform.AFFINE, shear, Image.Resampling.BILINEAR)
    reach = round(abs(slope) * CAPITAL / 2)
    line.left, line.right = line.left - reach, line.right + reach
    return np.asarray(np.asarray(image) / 255, np.float32)


def _grown(ink: Shade) -> Shade:
    """By a pixel on all sides."""
    for axis in 0, 1:
        ink = np.maximum(ink, np.maximum(np.roll(ink, 1, axis), np.roll(ink, -1, axis)))
    return ink


def _gloss(dice: random.Random) -> Shade:
    """For each row: a steady fall, or a band of light as on metal."""
    heights = (BASELINE - np.arange(ROWS, dtype=np.float32)[:, None]) / CAPITAL
    lightest, width = dice.choice(((0, 0.8), (1, 0.8), (dice.uniform(0.3, 0.7), dice.uniform(0.1, 0.3))))
    light: Shade = np.exp(-(((heights - lightest) / width) ** 2))
    return 1 - dice.uniform(0.35, 0.8) * light


def decorate(line: SetLine, dice: random.Random) -> None:
    chance = dice.random
    ink = _slanted(line, dice.uniform(0.12, 0.38) * (chance() < 0.3))
    is_thin = ink.sum() < 0.3 * CAPITAL * (line.right - line.left)
    ink = _grown(ink) if is_thin and chance() < 0.5 else ink
    shape, shades = ink, ink * _gloss(dice) if chance() < 0.35 else ink
    if chance() < 0.4:
        shape = _grown(ink) if chance() < 0.7 else _grown(_grown(ink))
        shades = shape - ink + shades * dice.choice((0, 0, dice.uniform(0.1, 0.7)))
    if chance() < 0.3:
        shadow = np.roll(shape, (dice.randint(1, 3), dice.choice((-2, 1, 2, 2, 3))), (0, 1))
        shades = shades + (1 - shape) * shadow * dice.uniform(0.25, 0.6 if shape is ink else 1)
    line.canvas = (shades.clip(0, 1) * 255).astype(np.uint8)
