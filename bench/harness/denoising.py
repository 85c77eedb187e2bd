"""What the denoising workloads share: the settings, the striped photo, and the timing of a solve."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import gpuimg
import numpy as np

from peers import opencv, vsnr

from .checks import Array, check_close
from .memory import floor_ms, memory_names, memory_of
from .run import OURS, Row, Run, label
from .timing import median_ms

SIDE = 2048
ITERATIONS = 50
STRIPES = gpuimg.Gabor(20, (3, 40), 0)
_INPUTS = 6  # 100 MB: more than a card's cache holds
_SHIFT = 101


@functools.cache
def _striped(photo: Path) -> Array:
    picture = opencv.grey_photo(photo, SIDE, SIDE) / 255
    frequency_y, frequency_x = np.fft.fftfreq(SIDE)[:, None], np.fft.rfftfreq(SIDE)
    spread = (STRIPES.sigma[0] * frequency_x) ** 2 + (STRIPES.sigma[1] * frequency_y) ** 2
    white = np.random.default_rng(1).standard_normal((SIDE, SIDE))
    stripes = np.fft.irfft2(np.fft.rfft2(white) * np.exp(-2 * np.pi**2 * spread))
    return np.asarray(picture + 0.1 * stripes / stripes.std(), np.float32)


def striped_photo(run: Run) -> Array:
    return _striped(run.files("photos/*.jpg")[0])


@functools.cache
def _pyvsnr(photo: Path, device: str, seconds: float) -> tuple[list[Row], Array]:
    if device == "cpu":
        return vsnr.time_numpy(_striped(photo), STRIPES, ITERATIONS)
    return vsnr.time_cupy(_striped(photo), STRIPES, ITERATIONS, device, seconds)


def time_pyvsnr(run: Run) -> Array | None:
    """Times pyvsnr on the striped photo, once a process, and gives its result if it ran."""
    paths = [("pyvsnr-numpy", "cpu")] if "cpu" in run.settings.devices else []
    paths += [("pyvsnr-cupy", device) for device in run.cuda_devices]
    if not run.cuda_devices:
        run.missing["pyvsnr-cupy"] = "no CUDA device is in use"
    first = None
    for peer, device in paths:
        if run.wants(peer):
            with run.attempt(peer):
                rows, result = _pyvsnr(run.files("photos/*.jpg")[0], device, run.settings.seconds)
                first = result if first is None else first
                check_close(result, first)
                run.rows += rows
    return first


def plain_result(run: Run, image: Array, gabor: gpuimg.Gabor) -> Array:
    """Of the plain solver, with the scaling `max`."""
    scaled = image / image.max()
    return np.asarray(
        vsnr.solve_plainly(run, scaled, vsnr.gabor_power(scaled, gabor), ITERATIONS) * image.max()
    )


def time_plain_iterations(run: Run, image: Array, expected: Array, **noise: Any) -> None:
    options = {"iterations": ITERATIONS, "relaxation": 1, "boundary": "periodic", **noise}
    time_gpuimg(run, image, lambda result: check_close(result, expected), options)


def time_gpuimg(run: Run, image: Array, check: Callable[[Array], str], options: dict[str, Any]) -> list[Row]:
    """Times a solve on every device and memory, and gives the rows that it has added to the run."""
    # With a periodic boundary, a shifted input has the same result, shifted.
    shift = _SHIFT if options.get("boundary") == "periodic" else 0
    inputs = np.stack([np.roll(image, i * shift, axis=1) for i in range(_INPUTS)])
    # After the first, an iteration reads the image, and reads and writes the two planes of its state.
    moved = (5 * (options["iterations"] - 1) + 2) * image.nbytes
    first_row = len(run.rows)
    for device, threads in run.targets():
        for memory in memory_names(device):
            with (
                run.attempt(f"{label(device, threads)}, {memory} memory"),
                gpuimg.Context(device=device, threads=threads or 0) as context,
            ):
                ms, results = _time_solve(run, device, memory, inputs, {"context": context, **options})
                check(np.roll(results[1], -shift, axis=1))
                floor = floor_ms(device, threads, memory, moved, image.nbytes)
                run.rows.append(
                    Row(OURS, device, memory, ms, check(results[0]), threads=threads, floor_ms=floor)
                )
    return run.rows[first_row:]


def _time_solve(
    run: Run, device: str, memory_name: str, inputs: Array, options: dict[str, Any]
) -> tuple[float, list[Array]]:
    """The time, and the results for the first two inputs."""
    memory = memory_of(device, memory_name)
    sources = memory.frames(memory.upload(inputs))
    targets = memory.frames(memory.upload(np.full_like(inputs, np.nan)))

    def solve(number: int) -> None:
        gpuimg.denoise(sources[number % _INPUTS], out=targets[number % _INPUTS], **options)

    solve(0)
    ms = median_ms(solve, run.settings.seconds, memory.wait)
    return ms, [memory.download(target) for target in targets[:2]]
