"""A scene, its stripes, and what a camera and a figure make of both."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import faults
import numpy as np
import scenes
from fields import Array, Dice, Shape, blurred, places

Change = Callable[[Array], Array]
LINES, SHADOWS, STREAKS = range(3)
_KINDS = {
    "lines": 3.5,
    "shadows": 2.8,
    "refraction": 0.8,
    "streaks": 4.5,
    "curtains": 0.8,
    "drift": 0.8,
    "wave": 0.3,
    "part": 0.7,
    "flattened": 0.2,
}


@dataclass
class Stripes:
    kind: int
    degrees: float
    width: float
    length: float
    variance: float  # of what is added
    multiplies: bool
    is_reversed: bool | None = None  # of shadows
    is_the_scenes: bool = False  # only a caller who names them wants them removed


@dataclass
class Picture:
    truth: Array
    image: Array
    stripes: list[Stripes] = field(default_factory=list)
    dark: float = 0
    source: str = ""

    def change(self, change: Change) -> None:
        self.truth, self.image = change(self.truth), change(self.image)


def _shape(dice: Dice) -> Shape:
    side = dice.size(*dice.among({(36, 128): 1, (128, 300): 5, (250, 560): 5, (560, 1100): 0.7}))
    aspect = dice.size(0.7, 1.4) if dice.chance(0.8) else dice.size(0.4, 2.5)
    return max(int(side * aspect), 32), max(int(side / aspect), 32)


def _scene(path: Path, is_striped: bool, dice: Dice) -> tuple[Array, bool]:
    """And whether it is drawn."""
    if dice.chance(0.3):
        return scenes.drawn(scenes.PLAIN if is_striped else scenes.LINED, _shape(dice), dice), True
    image = scenes.part_of(path, _shape(dice), dice)
    shape = (image.shape[0], image.shape[1])
    if dice.chance(0.15):
        image = 1 - image
    if dice.chance(0.2):
        image = image ** dice.size(0.6, 3)
    if dice.chance(0.15):
        image = image * dice.region(shape, dice.uniform(0.2, 0.9))
    elif dice.chance(0.15):  # resin, the sea, or a background that is out of focus
        calm = blurred(image, dice.size(2, 12)) if dice.chance(0.5) else dice.uniform(0.1, 0.9)
        image = image + dice.region(shape, dice.uniform(0.2, 0.7)) * (calm - image)
    elif dice.chance(0.05 if is_striped else 0.1):
        lined = scenes.drawn(scenes.LINED, shape, dice)
        image = image + dice.region(shape, dice.uniform(0.15, 0.7)) * (lined / (lined.max() + 1e-9) - image)
    elif dice.chance(0.08) and not is_striped:
        image = scenes.behind_bars(image, dice)
    return image, False


def _part_of_plane(shape: Shape, dice: Dice) -> Array:
    share, mask = dice.uniform(0.12, 0.44), np.zeros(shape, np.float32)
    tall = dice.uniform(share, 1) if dice.chance(0.5) else 1
    rows, columns = int(shape[0] * tall), int(shape[1] * share / tall)
    top, left = dice.integers(shape[0] - rows + 1), dice.integers(shape[1] - columns + 1)
    mask[top : top + rows, left : left + columns] = 1
    return mask


def _field(kind: str, scene: Array, strength: float, dice: Dice) -> Array:
    """Of stripes along y, to be added to the scene."""
    shape = (scene.shape[0], scene.shape[1])
    if kind == "lines":
        return faults.lines(shape, dice) * strength * dice.uniform(0.4, 1)
    if kind == "wave":
        return strength * faults.wave(shape[1], dice) + np.zeros(shape, np.float32)
    if kind == "part":
        width = dice.size(0.8, 5)
        return strength * dice.smooth(shape, width, width * dice.size(12, 200))
    if kind == "flattened":  # an AFM scan whose lines have each lost their mean, objects and all
        means = scene.mean(0)
        return np.asarray(faults.lines(shape, dice) * strength / 8 + cv2.blur(means[None], (61, 1)) - means)
    if kind == "curtains":
        return strength * faults.curtains_behind_edges(scene, dice)
    return strength * faults.streaks(shape, dice)


def _add_stripes(picture: Picture, kind: str, dice: Dice) -> None:
    image = picture.image
    shape = (image.shape[0], image.shape[1])
    spread = float(picture.truth.std()) + 1e-3
    light = float(np.sqrt(np.mean(picture.truth**2))) + 1e-3
    if dice.chance(0.3):
        spread = 2 * float(np.mean(abs(picture.truth[3:] - picture.truth[:-3]))) + 1e-4
    strength = spread * (dice.size(0.03, 1.2) if dice.chance(0.9) else dice.size(1, 3))
    is_cast, is_reversed = kind in ("shadows", "refraction"), dice.chance(0.5)
    multiplies = is_cast or (
        dice.chance(0.5) and strength < 0.4 * light and kind not in ("wave", "flattened", "drift")
    )
    slope = 0.0
    if (is_cast or kind == "streaks") and dice.chance(0.45):
        slope = dice.uniform(-1, 1) if dice.chance(0.5) else dice.normal(0, 0.06)
    if is_cast:
        upright = faults.shadows(shape, dice, kind == "refraction")
    elif kind == "drift":  # nothing tells its slow part from the specimen's shape
        upright, slow = (strength * part for part in faults.drift(shape, dice))
        picture.truth, image = picture.truth + slow - slow.min(), image + slow - slow.min()
    else:
        upright = _field(kind, image[::-1] if is_reversed else image, strength, dice)
        upright = np.clip(upright / light, -1.5, 1.5) if multiplies else upright
    width, length, variance = faults.shape_of(upright)
    pattern = faults.leaned(upright[::-1] if is_reversed else upright, slope)
    if kind == "part":
        pattern = pattern * _part_of_plane(shape, dice)
    elif dice.chance({"streaks": 0.2, "curtains": 0.6}.get(kind, 0)):  # only some materials show them
        tones = blurred(picture.truth, 2)
        pattern = pattern * np.clip(
            0.8 + 3 * dice.sign() * (tones - np.median(tones[::4, ::4])) / (tones.std() + 1e-6), 0.05, 1
        )
    picture.image = image * np.exp(pattern) if multiplies else image + pattern
    if kind == "lines" and multiplies and dice.chance(0.4):
        picture.image += strength * dice.size(0.1, 1) * faults.line_errors(shape[1], dice)
    secant = float(np.hypot(1, slope))
    picture.stripes.append(
        Stripes(
            {"lines": LINES, "wave": LINES, "shadows": SHADOWS}.get(kind, STREAKS),
            -float(np.degrees(np.arctan(slope))),
            width / secant,
            length * secant,
            variance * (light**2 if multiplies else 1),
            multiplies,
            is_reversed if is_cast else None,
            kind == "part" or (kind == "wave" and strength > 0.2 * spread),
        )
    )


def _add_faulty_lines(picture: Picture, dice: Dice) -> None:
    for x in dice.integers(4, picture.image.shape[1] - 4, dice.integers(1, 5)):
        run = picture.image[:, x : x + dice.integers(1, 4)]
        run[:] = run * dice.among({0: 2, dice.uniform(0.3, 2): 1}) + dice.chance(0.3) * picture.truth.max()


def _transpose(picture: Picture) -> None:
    picture.change(lambda image: np.ascontiguousarray(image.T))
    for stripes in picture.stripes:
        stripes.degrees = 90 - stripes.degrees


def _add_noise(picture: Picture, dice: Dice) -> None:
    grain = dice.white(picture.truth.shape) * (float(picture.truth.std()) + 1e-3)
    grain *= dice.size(*dice.among({(0.001, 0.01): 1, (0.01, 0.5): 8, (0.4, 3): 1.5}))
    if dice.chance(0.4):
        light = float(picture.truth.mean()) + 1e-3
        picture.change(lambda image: image + grain * np.sqrt(np.maximum(image / light, 0) + 0.02))
    else:
        picture.change(lambda image: image + grain)


def _resample(picture: Picture, zoom: float) -> None:
    """As for a figure."""
    method = cv2.INTER_AREA if zoom < 1 else cv2.INTER_LINEAR
    picture.change(lambda image: cv2.resize(image, None, fx=zoom, fy=zoom, interpolation=method))
    for stripes in picture.stripes:
        stripes.width = float(np.hypot(zoom * stripes.width, 0.3 * max(zoom, 1)))
        stripes.length *= zoom
        stripes.variance *= 0.8


def _add_borders(picture: Picture, dice: Dice) -> None:
    """A frame, padding, a data bar or the corners of a turned scene."""
    height, width = picture.truth.shape
    y, x = places((height, width))
    depth = np.minimum(height / 2 - abs(y), width / 2 - abs(x))
    border = dice.size(1, 1 + min(height, width) / 8)
    covered = [
        depth < border,
        (depth < border) & (depth >= border - dice.integers(1, 4)),
        y > height * dice.uniform(0.25, 0.45),
        x * x + y * y > (min(height, width) * dice.uniform(0.4, 0.6)) ** 2,
        abs(x + y * dice.normal(0, 0.3)) > width * dice.uniform(0.3, 0.5),
        (abs(x) < border / 4) | (abs(y) < border / 4),
        (depth < border) | (abs(depth - 1.5 * border - 2) < 1),
        dice.region((height, width), dice.uniform(0.05, 0.4)) > 0.5,
    ][dice.integers(8)]
    text = np.zeros((height, width), np.uint8)
    for _ in range(dice.integers(6) * dice.chance(0.4)):
        where = (int(dice.integers(width)), int(dice.integers(height)))
        cv2.putText(text, "20 kV x500 um", where, 0, dice.size(0.4, 1), 255)
    fill = abs(dice.among({0: 2, 1: 2, 0.5: 1}) - text / np.float32(255)) * picture.truth.max()
    picture.change(lambda image: np.where(covered | (text > 99), fill, image))


def _store(picture: Picture, dice: Dice) -> None:
    """As floats, with a camera's offset, in 8 bits, or as a JPEG."""
    high = float(np.quantile(picture.truth[::3, ::3], dice.among({1: 3, 0.99: 1, 0.9: 0.2}))) + 1e-6
    picture.dark = dice.among(
        {0: 5, dice.size(0.01, 0.5): 2, dice.size(0.5, 20): 0.5, -dice.size(0.01, 1): 0.6}
    )
    picture.change(lambda image: image / high + picture.dark)
    scale = 1 / high
    if dice.chance(0.5) and 0 <= picture.dark < 0.3:
        steps = 255 / (1 + picture.dark) * dice.among({1: 4, dice.uniform(0.2, 1): 1})
        picture.change(lambda image: np.clip(image * steps + 0.5, 0, 255).astype(np.uint8))
        picture.dark *= steps
        scale *= steps
        if dice.chance(0.4):
            quality = (cv2.IMWRITE_JPEG_QUALITY, int(dice.integers(60, 96)))
            picture.change(lambda image: np.asarray(cv2.imdecode(cv2.imencode(".jpg", image, quality)[1], 0)))
    picture.change(lambda image: np.ascontiguousarray(image, np.float32))
    for stripes in picture.stripes:
        stripes.variance *= scale**2


def make_picture(path: Path, striped_share: float, dice: Dice) -> Picture:
    is_striped = dice.chance(striped_share)
    scene, is_drawn = _scene(path, is_striped, dice)
    picture = Picture(scene, scene.copy(), source="drawn" if is_drawn else path.name)
    if is_drawn and dice.chance(0.35):
        _transpose(picture)
    noise = dice.among({"before": 1, "after": 2, "none": 0.1 if is_drawn else 4})
    if noise == "before":
        _add_noise(picture, dice)
    kind = dice.among(_KINDS) if is_striped and min(scene.shape) >= 24 else "none"
    if is_drawn and kind != "none" and dice.chance(0.25):
        kind = "lines"
    if kind != "none":
        _add_stripes(picture, kind, dice)
    if kind in ("lines", "shadows", "streaks") and dice.chance(0.12):
        if dice.chance(0.7):
            _transpose(picture)
        _add_stripes(picture, "streaks" if dice.chance(0.3) else "lines", dice)
    if noise == "after":
        _add_noise(picture, dice)
    if kind == "lines" and dice.chance(0.15):
        _add_faulty_lines(picture, dice)
    if dice.chance(0.12) and min(scene.shape) > 60:
        _resample(picture, dice.size(0.6, 2 if scene.size < 1e5 else 1))
    for _ in range(dice.among({0: 87, 1: 9, 2: 3, 3: 1})):
        _add_borders(picture, dice)
    if dice.chance(0.5):
        _transpose(picture)
    _store(picture, dice)
    picture.source = f"{kind} on {picture.source}"
    return picture
