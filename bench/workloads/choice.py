"""The time of `auto` over that of the best named device, from and to host memory, in one warm process."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array, check_close, check_equal
from harness.run import OURS, Row, Run
from harness.timing import interleaved_ms, warm_up

_STACK_FRAMES = 16
_MOST_PIXELS = 8192**2
# A device is left out of larger sizes once it is this far behind, unless that may be its fixed cost a call.
_FAR_BEHIND = 10
_FIXED_COST_MS = 5
_SLOWEST_MS = 1000  # larger sizes are left out once the best device takes this long


@dataclass(frozen=True)
class _Operation:
    name: str
    dtype: type
    call: Callable[..., Any]
    check: Callable[[Array, Array], str]


_OPERATIONS = (
    _Operation("canny", np.uint8, lambda image, **rest: gpuimg.canny(image, 50, 150, **rest), check_equal),
    _Operation(
        "denoise",
        np.float32,
        lambda image, **rest: gpuimg.denoise(image, [gpuimg.Gabor(20, (3, 40))], **rest),
        check_close,
    ),
)


def _picture(side: int, frames: int, dtype: type) -> Array:
    """Blocks, stripes and grain."""
    random = np.random.default_rng(1)
    blocks = np.kron(random.integers(20, 200, (16, 16)), np.ones((32, 32)))
    tile: Array = (blocks + random.uniform(0, 20, len(blocks)) + random.uniform(0, 12, blocks.shape)).astype(
        dtype
    )
    repeats = math.ceil(side / len(tile))
    return np.tile(np.tile(tile, (repeats, repeats))[:side, :side], (frames, 1, 1))


def _time_devices(
    run: Run, operation: _Operation, stack: Array, devices: list[str], case: str
) -> dict[str, Row]:
    """Each result is checked against the first device's."""
    expected, out = None, np.empty_like(stack)
    works: dict[str, Callable[[], object]] = {}
    checks, report = {}, gpuimg.Report()
    for device in devices:
        work = functools.partial(operation.call, stack, axes="zyx", out=out, device=device)
        with run.attempt(f"{case}, {device}"):
            out.fill(1)
            warm_up(functools.partial(work, report=report))
            if expected is None:
                expected, checks[device] = out.copy(), "unchecked"
            else:
                checks[device] = f"{operation.check(out, expected)}, chose {report.device}"
            works[device] = work
    return {
        device: Row(OURS, device, "host", ms / len(stack), checks[device], case, frames=len(stack))
        for device, ms in interleaved_ms(works, run.settings.seconds / 3).items()
    }


def _sweep(run: Run, operation: _Operation, frames: int) -> None:
    named = [device for device in run.settings.devices if device != "auto"]
    for side in run.settings.sides:
        if frames > 1 and frames * side**2 > _MOST_PIXELS:
            return
        case = f"{operation.name} {side}^2"
        rows = _time_devices(run, operation, _picture(side, frames, operation.dtype), [*named, "auto"], case)
        auto, times = rows.pop("auto", None), {device: row.ms for device, row in rows.items()}
        if not times:
            return
        best = min(times, key=times.__getitem__)
        if auto is not None:
            auto.parts = times
            auto.ratios[f"time / best ({best})"] = auto.ms / times[best]
            run.rows.append(auto)
        if times[best] * frames > _SLOWEST_MS:
            run.missing[f"{operation.name} x{frames} above {side}^2"] = "too slow on every device"
            return
        limit = max(_FAR_BEHIND * times[best], _FIXED_COST_MS / frames)
        named = [device for device, ms in times.items() if ms <= limit]


def measure(run: Run) -> None:
    for operation in _OPERATIONS:
        for frames in (1, _STACK_FRAMES):
            _sweep(run, operation, frames)
