"""What the Python package adds to a call: a whole call on 8x8 pixels, less its C function."""

import functools
import statistics
from collections.abc import Callable
from typing import Any
from unittest import mock

import gpuimg
import numpy as np
from gpuimg._library import lib

from harness.checks import Array, check_equal
from harness.memory import CudaMemory
from harness.run import Row, Run, module
from harness.timing import elapsed_ms

_SAMPLES = 1000


def _to_numpy(array: Any) -> Array:
    return np.asarray(
        array.cpu() if hasattr(array, "cpu") else array.get() if hasattr(array, "get") else array
    )


def _overhead(name: str, whole: Callable[[], Any], wait: Callable[[], None]) -> dict[str, float]:
    function = getattr(lib, name)
    with mock.patch.object(lib, name, side_effect=function) as recorder:
        result = whole()
    bare = functools.partial(function, *recorder.call_args.args)
    works: list[Callable[[], object]] = [whole, bare]
    expected = _to_numpy(result).copy()
    samples: dict[str, list[float]] = {"whole call": [], "C function": []}
    for _ in range(_SAMPLES):
        for times, work in zip(samples.values(), works, strict=True):
            wait()
            times.append(elapsed_ms(work))
    check_equal(_to_numpy(result), expected)
    check_equal(_to_numpy(whole()), expected)
    return {part: statistics.median(times) for part, times in samples.items()}


def _time_calls(
    run: Run, kind: str, device: str, convert: Callable[[Array], Any], wait: Callable[[], None]
) -> None:
    pixels = np.random.default_rng(1).integers(0, 256, (8, 8), np.uint8)
    image, out, filters = convert(pixels), convert(pixels.copy()), [gpuimg.Gabor(10, (1, 4))]
    context = gpuimg.Context(device=device)
    denoising: dict[str, Any] = {"iterations": 2, "boundary": "periodic", "context": context}
    calls: dict[str, Callable[[], Any]] = {
        "canny": lambda: gpuimg.canny(image, 50, 150, context=context),
        "canny with out": lambda: gpuimg.canny(image, 50, 150, out=out, context=context),
        "denoise": lambda: gpuimg.denoise(image, filters, **denoising),
    }
    for case, call in calls.items():
        with run.attempt(f"{case}, {kind} on {device}"):
            parts = _overhead(case.split()[0], call, wait)
            ms, memory = parts["whole call"] - parts["C function"], "host" if device == "cpu" else "card"
            check = f"repeatable; {1e3 * ms:.1f} us of {1e3 * parts['whole call']:.1f}"
            run.rows.append(Row(kind, device, memory, ms, check, case, parts=parts))


def measure(run: Run) -> None:
    if "cpu" in run.settings.devices:
        _time_calls(run, "NumPy", "cpu", np.asarray, lambda: None)
        with run.attempt("PyTorch on cpu"):
            _time_calls(run, "PyTorch", "cpu", module("torch").from_numpy, lambda: None)
    for device in run.cuda_devices:
        with run.attempt(f"CuPy on {device}"):
            memory = CudaMemory(device)
            _time_calls(run, "CuPy", device, memory.upload, memory.wait)
        with run.attempt(f"PyTorch on {device}"):
            torch = module("torch")
            convert = functools.partial(torch.tensor, device=device)
            _time_calls(run, "PyTorch", device, convert, functools.partial(torch.cuda.synchronize, device))
