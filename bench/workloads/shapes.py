"""Canny at (50, 150) on a flat frame, noise and a weak spiral, each over its time on the photos."""

import gpuimg
import numpy as np

from harness.checks import Array
from harness.edges import HEIGHT, WIDTH, Clip, Timer, clip_of, photo_clips
from harness.memory import memory_names, memory_of
from harness.run import Run, label
from peers import opencv

_LOW, _HIGH = 50, 150
_GROUND = 100
_WEAK_STEP = 20  # a gradient of 80, and of 120 at a corner
_PITCH = 10
_ARM = _PITCH // 2


def _spiral() -> Array:
    """One faint band that winds inwards, and brightens at its outer end."""
    image = np.full((HEIGHT, WIDTH), _GROUND, np.uint8)
    left, top, right, bottom = _ARM, _ARM, WIDTH - _ARM, HEIGHT - _ARM
    while bottom - top > 2 * _PITCH:
        for arm in (
            np.s_[top : top + _ARM, max(left - _PITCH, _ARM) : right],
            np.s_[top:bottom, right - _ARM : right],
            np.s_[bottom - _ARM : bottom, left:right],
            np.s_[top + _PITCH : bottom, left : left + _ARM],
        ):
            image[arm] = _GROUND + _WEAK_STEP
        left, top, right, bottom = left + _PITCH, top + _PITCH, right - _PITCH, bottom - _PITCH
    glow = np.arange(2 * _WEAK_STEP, 0, -1, dtype=np.uint8)
    image[_ARM : 2 * _ARM, _ARM : _ARM + len(glow)] += glow

    canny = opencv.load().Canny
    if not np.array_equal(canny(image, _LOW, _HIGH), canny(image, _LOW, _LOW)):
        raise RuntimeError("part of the spiral is not joined to its strong end")
    return image


def _shape_clips() -> list[Clip]:
    images = {
        "flat": np.full((HEIGHT, WIDTH), _GROUND, np.uint8),
        "noise": np.random.default_rng(1).integers(0, 256, (HEIGHT, WIDTH), np.uint8),
        "spiral": _spiral(),
    }
    return [clip_of(name, image, [(_LOW, _HIGH)]) for name, image in images.items()]


def measure(run: Run) -> None:
    cases = {}
    with run.attempt("photos"):
        cases["photos"] = photo_clips(run)
    cases |= {clip.name: [clip] for clip in _shape_clips()}
    for device, threads in run.targets([1]):
        with (
            run.attempt(label(device, threads)),
            gpuimg.Context(device=device, threads=threads or 0) as context,
        ):
            rows = {}
            for case, clips in cases.items():
                timer = Timer(run, clips, memory_of(device, memory_names(device)[0]))
                rows[case] = row = timer.time_gpuimg(context, device, threads)
                row.case = case
                if case != "photos" and "photos" in rows:
                    row.ratios["time / photos"] = row.ms / rows["photos"].ms
