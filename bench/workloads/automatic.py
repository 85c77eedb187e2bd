"""Automatic filters against the best of a grid of hand-set ones, on photos with added stripes."""

import itertools
import statistics
import time
from typing import NamedTuple

import gpuimg
import numpy as np

from harness.checks import Array, psnr
from harness.run import OURS, Row, Run, WrongResultError
from peers import opencv

_SIDE = 256
_LENGTHS = (7, 20, 60, 150, 1000)  # sigmas: visibly about 20 pixels, up to the whole image
_DEVIATIONS = (0.01, 0.03, 0.08, 0.15)
_LEVELS = (0.1, 0.3, 1, 3, 10, 30, 100)
_MOST_LOSS, _LEAST_CLEAN = 1.5, 40.0  # dB


class _Stripes(NamedTuple):
    width: float
    length: float
    degrees: float
    deviation: float


def _noise(stripes: _Stripes, random: np.random.Generator) -> Array:
    """Made on a larger grid and cut out, so that it is not periodic."""
    y, x = np.ogrid[-_SIDE:_SIDE, -_SIDE:_SIDE]
    cosine, sine = np.cos(np.radians(stripes.degrees)), np.sin(np.radians(stripes.degrees))
    distance = ((x * cosine + y * sine) / stripes.width) ** 2 + (
        (y * cosine - x * sine) / stripes.length
    ) ** 2
    white = random.standard_normal(distance.shape)
    noise = np.fft.irfft2(np.fft.rfft2(np.exp(-distance / 2)) * np.fft.rfft2(white))[:_SIDE, :_SIDE]
    return np.asarray((noise - noise.mean()) * stripes.deviation / noise.std(), np.float32)


def _best_by_hand(striped: Array, truth: Array, stripes: _Stripes, device: str) -> float:
    """The grid knows the true angle, and lies around the true width and length."""
    sigmas = [(stripes.width * a, stripes.length * b) for a, b in ((1, 0.5), (1, 1), (1, 2), (0.5, 1))]
    return max(
        psnr(gpuimg.denoise(striped, [gpuimg.Gabor(level, sigma, stripes.degrees)], device=device), truth)
        for level, sigma in itertools.product(_LEVELS, sigmas)
    )


def _striped_row(photos: list[Array], device: str) -> Row:
    random = np.random.default_rng(2012)
    losses, times = {}, []
    for number, (truth, length) in enumerate(itertools.product(photos, _LENGTHS)):
        width = float(random.choice([0.5, 1, 2, 3] if length > min(_LENGTHS) else [0.5, 1]))
        degrees = float(random.choice([0, 90, *np.round(random.uniform(-90, 90, 2), 1)]))
        stripes = _Stripes(width, length, degrees, _DEVIATIONS[number % len(_DEVIATIONS)])
        striped = truth + _noise(stripes, random)
        start = time.perf_counter()
        result = gpuimg.denoise(striped, device=device)
        times.append((time.perf_counter() - start) * 1e3)
        losses[f"{number}: {stripes}"] = _best_by_hand(striped, truth, stripes, device) - psnr(result, truth)
    mean = statistics.mean(losses.values())
    if mean > _MOST_LOSS:
        raise WrongResultError(f"automatic filters lose {mean:.2f} dB on average")
    check = f"{mean:.2f} dB below the grid; at worst {max(losses.values()):.1f}"
    return Row(OURS, device, "host", statistics.median(times), check, f"{len(losses)} striped", parts=losses)


def _clean_row(photos: list[Array], device: str) -> Row:
    start = time.perf_counter()
    scores = [psnr(gpuimg.denoise(photo, device=device), photo) for photo in photos]
    ms = (time.perf_counter() - start) * 1e3 / len(photos)
    if min(scores) < _LEAST_CLEAN:
        raise WrongResultError(f"a clean photo falls to {min(scores):.1f} dB")
    unchanged = sum(score > 99 for score in scores)
    return Row(
        OURS,
        device,
        "host",
        ms,
        f"{unchanged} unchanged; the worst {min(scores):.0f} dB",
        f"{len(photos)} clean",
    )


def measure(run: Run) -> None:
    """The estimate is the same on every device, so one is enough."""
    device, paths = run.settings.devices[0], run.files("photos/*.[jp][pn]g")
    small = [np.asarray(opencv.grey_photo(path, _SIDE, _SIDE) / 255, np.float32) for path in paths]
    whole = [np.asarray(opencv.read_grey(path) / 255, np.float32) for path in paths]
    with run.attempt("striped"):
        run.rows.append(_striped_row(small, device))
    with run.attempt("clean"):
        run.rows.append(_clean_row(whole, device))
