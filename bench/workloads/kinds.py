"""The call with no options on each kind of stripes at 2048^2, beside the call with a Gabor filter given."""

from collections.abc import Callable
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array, check_close, psnr
from harness.denoising import SIDE, STRIPES
from harness.memory import memory_names, memory_of
from harness.run import OURS, Row, Run, WrongResultError, label
from harness.timing import median_ms
from peers import opencv

_GIVEN = "filter given"
_LEAST_GAIN = 3  # dB
_NEW_SHAPES = 6  # more than a context keeps spectra of


def _with_lines(photo: Array, random: np.random.Generator) -> Array:
    return photo * random.normal(1, 0.05, SIDE) + random.normal(0, 0.01, SIDE)


def _with_shadows(photo: Array, random: np.random.Generator) -> Array:
    darkness = np.zeros_like(photo)
    for _ in range(SIDE // 10):
        across = (np.arange(SIDE) - random.uniform(0, SIDE)) / random.uniform(1, 3)
        darkness[random.integers(SIDE * 2 // 3)] += random.uniform(0.15, 0.8) * np.exp(-(across**2) / 2)
    return np.asarray(photo * np.exp(-np.cumsum(darkness, axis=0)))


def _with_streaks(photo: Array, random: np.random.Generator, slope: float = 0) -> Array:
    along, across = np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)
    spread = across**2 + (60 * (along + slope * across)) ** 2
    white = np.fft.rfft2(random.standard_normal((SIDE, SIDE)))
    streaks = np.fft.irfft2(white * np.exp(-2 * np.pi**2 * spread))
    return np.asarray(photo + 0.05 * streaks / streaks.std())


def _time(
    run: Run, device: str, memory_name: str, images: list[Array], options: dict[str, Any]
) -> tuple[float, Array]:
    """The time, and the result for the first image."""
    memory = memory_of(device, memory_name)
    sources = memory.frames(memory.upload(np.stack(images)))
    target = memory.frames(memory.upload(np.zeros((1, SIDE, SIDE), np.float32)))[0]

    def call(number: int) -> None:
        gpuimg.denoise(sources[number % len(images)], out=target, **options)

    for number in reversed(range(len(images))):
        call(number)
    result = memory.download(target).copy()
    return median_ms(call, max(run.settings.seconds, 0.5), memory.wait), result


def _checker(case: str, striped: Array, photo: Array) -> Callable[[Array], str]:
    report = gpuimg.Report()
    expected = gpuimg.denoise(striped, device="cpu", report=report)
    kind, gain = report["kind"], psnr(expected, photo) - psnr(striped, photo)

    def check(result: Array) -> str:
        if not case.startswith(str(kind)) or gain < _LEAST_GAIN:
            raise WrongResultError(f"it removed {kind}, and gained {gain:.1f} dB")
        return f"gains {gain:.1f} dB; {check_close(result, expected)} from the CPU"

    return check


def measure(run: Run) -> None:
    photo = np.asarray(0.1 + opencv.grey_photo(run.files("photos/*.jpg")[0], SIDE, SIDE) / 255)
    random = np.random.default_rng(1)
    made = {
        "lines": [_with_lines(photo, random)],
        "shadows": [_with_shadows(photo, random)],
        "streaks": [_with_streaks(photo, random)],
        "streaks, each new": [_with_streaks(photo, random, 0.01 * i) for i in range(_NEW_SHAPES)],
    }
    cases = {case: [np.asarray(one, np.float32) for one in images] for case, images in made.items()}
    checks = {case: _checker(case, images[0], photo) for case, images in cases.items()}
    for device, threads in run.targets():
        memory = memory_names(device)[0]
        with (
            run.attempt(label(device, threads)),
            gpuimg.Context(device=device, threads=threads or 0) as context,
        ):
            given, _ = _time(
                run, device, memory, cases["streaks"], {"context": context, "filters": [STRIPES]}
            )
            run.rows.append(Row(OURS, device, memory, given, "", _GIVEN, threads))
            for case, images in cases.items():
                with run.attempt(f"{case}, {label(device, threads)}"):
                    ms, result = _time(run, device, memory, images, {"context": context})
                    ratios = {f"time / {_GIVEN}": ms / given}
                    run.rows.append(
                        Row(OURS, device, memory, ms, checks[case](result), case, threads, ratios=ratios)
                    )
