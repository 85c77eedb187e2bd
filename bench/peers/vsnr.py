"""pyvsnr, and the published method written plainly."""

from importlib.metadata import version
from pathlib import Path
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array, check_close
from harness.memory import CudaMemory
from harness.run import MissingError, Row, Run, module
from harness.timing import elapsed_ms, median_ms

_BETA = 10.0
_LEAST_POWER = 1e-7  # keeps the rounding of a result, which reaches every frequency, out of its objective


def _filters(gabor: gpuimg.Gabor) -> list[dict[str, object]]:
    return [{"name": "Gabor", "noise_level": gabor.level, "sigma": gabor.sigma, "theta": gabor.degrees}]


def time_numpy(image: Array, gabor: gpuimg.Gabor, iterations: int) -> tuple[list[Row], Array]:
    """One solve, as it takes many seconds; a solve of one iteration makes its FFT plans first."""
    pyvsnr = module("pyvsnr")
    module("pyfftw")
    results: list[Array] = []

    def solve(count: int) -> None:
        results.append(pyvsnr.vsnr2d(image, _filters(gabor), maxit=count, algo="numpy", norm=False))

    numpy_fft = np.fft
    try:
        solve(1)
        ms = elapsed_ms(lambda: solve(iterations))
    finally:
        np.fft = numpy_fft  # which pyvsnr replaces with pyFFTW's
    return [Row(f"pyvsnr {version('pyvsnr')} NumPy", "cpu", "host", ms, "reference, on gabor")], results[-1]


def time_cupy(
    image: Array, gabor: gpuimg.Gabor, iterations: int, device: str, seconds: float
) -> tuple[list[Row], Array]:
    pyvsnr, memory = module("pyvsnr"), CudaMemory(device)
    filters, on_card = _filters(gabor), memory.upload(image[None])
    peak, beta = memory.upload(image.max().reshape(1)), np.float32(_BETA)
    # The public call always goes through host memory; this is the solver behind it.
    solver = module("pyvsnr.vsnr2d").compute_vsnr

    def from_host(_: int) -> Any:
        return pyvsnr.vsnr2d(image, filters, maxit=iterations, algo="cupy", norm=False)

    def from_card(_: int) -> Any:
        return solver(filters, on_card, *image.shape, iterations, beta, peak, memory.cupy, 0)[0]

    result = from_host(0)
    check_close(memory.download(from_card(0))[0], result)
    who = f"pyvsnr {version('pyvsnr')} CuPy"
    return [
        Row(who, device, name, median_ms(solve, seconds, memory.wait), "reference, on gabor")
        for name, solve in (("card", from_card), ("host", from_host))
    ], result


def time_cupy_loop(
    source: Path, target: Path, gabor: gpuimg.Gabor, iterations: int, device: str
) -> tuple[str, float]:
    """What a user writes for a stack: read a slice, solve it, append it. The first slice warms CuPy up."""
    pyvsnr, tifffile, filters = module("pyvsnr"), module("tifffile"), _filters(gabor)
    CudaMemory(device)

    def solve(image: Array) -> Array:
        clean = pyvsnr.vsnr2d(image.astype(np.float32), filters, maxit=iterations, algo="cupy", norm=False)
        return np.asarray(clean, image.dtype)

    def loop() -> None:
        with tifffile.TiffFile(source) as reader, tifffile.TiffWriter(target, bigtiff=True) as writer:
            for page in reader.pages:
                writer.write(solve(page.asarray()), contiguous=True)

    solve(tifffile.imread(source, key=0))
    return f"pyvsnr {version('pyvsnr')} CuPy", elapsed_ms(loop)


def _difference_moduli(shape: tuple[int, ...]) -> tuple[Array, Array]:
    along_y = 2 * np.abs(np.sin(np.pi * np.fft.fftfreq(shape[0])))
    return along_y[:, None], 2 * np.sin(np.pi * np.fft.rfftfreq(shape[1]))[None, :]


def kernel_power(psi: Array, shape: tuple[int, ...]) -> Array:
    return np.asarray(np.abs(np.fft.rfft2(psi.astype(np.float64), shape, axes=(0, 1))) ** 2)


def gabor_power(image: Array, gabor: gpuimg.Gabor) -> Array:
    """The power spectrum that a Gabor filter stands for on this image."""
    y, x = np.meshgrid(*(np.arange(n) - (n // 2 + 1) for n in image.shape), indexing="ij", sparse=True)
    cosine, sine = np.cos(np.radians(gabor.degrees)), np.sin(np.radians(gabor.degrees))
    across, along = (x * cosine + y * sine) / gabor.sigma[0], (y * cosine - x * sine) / gabor.sigma[1]
    psi = np.exp(-(across**2 + along**2) / 2)
    power = kernel_power(psi, image.shape)
    rms = np.sqrt(np.mean(np.square(image, dtype=np.float64)))
    largest = max((power * modulus).max() for modulus in _difference_moduli(image.shape))
    return np.asarray(rms * gabor.level * power / largest)


def objective(image: Array, result: Array, power: Array) -> float:
    """What the method minimises, with a periodic boundary."""
    result = result.astype(np.float64)
    variation = np.hypot(*(np.roll(result, -1, axis) - result for axis in (0, 1))).sum()
    weights = np.fft.irfft2(np.fft.rfft2(image - result) / np.sqrt(power + _LEAST_POWER), image.shape)
    return float(variation + np.square(weights).sum() / 2)


def solve_plainly(run: Run, image: Array, power: Array, iterations: int) -> Array:
    """ADMM with a periodic boundary and no relaxation. CuPy stands in for NumPy where it can."""
    along_y, along_x = _difference_moduli(image.shape)
    gain = (_BETA * power / (1 + _BETA * power * (along_y**2 + along_x**2))).astype(np.float32)
    try:
        memory = CudaMemory(run.cuda_devices[0]) if run.cuda_devices else None
    except MissingError:
        memory = None
    if memory is None:
        return np.asarray(_iterate(np, image, gain, iterations))
    return memory.download(_iterate(memory.cupy, memory.upload(image), memory.upload(gain), iterations))


def _iterate(xp: Any, image: Any, gain: Any, iterations: int) -> Any:
    def gradient(u: Any) -> list[Any]:
        return [xp.roll(u, -1, axis) - u for axis in (0, 1)]

    result = image
    t = start = gradient(image)
    for _ in range(iterations - 1):
        length = xp.maximum(_BETA * xp.sqrt(t[0] * t[0] + t[1] * t[1]), 1.0)
        p = [part / length for part in t]
        y, x = (start[axis] + 2.0 * p[axis] - t[axis] for axis in (0, 1))
        divergence = xp.roll(y, 1, 0) - y + xp.roll(x, 1, 1) - x
        result = image - xp.fft.irfft2(gain * xp.fft.rfft2(divergence))
        t = [step + part for step, part in zip(gradient(result), p, strict=True)]
    return result
