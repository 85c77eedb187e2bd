"""What disk and gabor share: the settings, the striped photo, and the timing of a solve."""

import functools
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
# After the first, an iteration reads the image, and reads and writes the two planes of its state.
_PLANES_MOVED = 5 * (ITERATIONS - 1) + 2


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


def time_gpuimg(run: Run, image: Array, expected: Array, **noise: Any) -> None:
    # With a periodic boundary, a shifted input has the same result, shifted.
    inputs = np.stack([np.roll(image, i * _SHIFT, axis=1) for i in range(_INPUTS)])
    for device, threads in run.targets():
        for memory in memory_names(device):
            with (
                run.attempt(f"{label(device, threads)}, {memory} memory"),
                gpuimg.Context(device=device, threads=threads or 0) as context,
            ):
                options = {"iterations": ITERATIONS, "relaxation": 1, "boundary": "periodic", **noise}
                row = _time_solve(run, device, memory, inputs, expected, {"context": context, **options})
                row.threads = threads
                run.rows.append(row)
                row.floor_ms = floor_ms(device, threads, memory, _PLANES_MOVED * image.nbytes, image.nbytes)


def _time_solve(
    run: Run, device: str, memory_name: str, inputs: Array, expected: Array, options: dict[str, Any]
) -> Row:
    memory = memory_of(device, memory_name)
    sources = memory.frames(memory.upload(inputs))
    targets = memory.frames(memory.upload(np.full_like(inputs, np.nan)))

    def solve(number: int) -> None:
        gpuimg.denoise(sources[number % _INPUTS], out=targets[number % _INPUTS], **options)

    solve(0)
    check = check_close(memory.download(targets[0]), expected)
    ms = median_ms(solve, run.settings.seconds, memory.wait)
    check_close(memory.download(targets[1]), np.roll(expected, _SHIFT, axis=1))
    return Row(OURS, device, memory_name, ms, check)
