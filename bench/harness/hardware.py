"""Names the machine that the figures come from."""

import dataclasses
import os
import platform
from typing import Any

import gpuimg
import numpy as np


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def describe(devices: list[gpuimg.Device]) -> dict[str, Any]:
    return {
        "gpuimg": gpuimg.library_version(),
        "system": platform.platform(),
        "python": platform.python_version(),
        "numpy": np.__version__,
        "cores": cores(),
        "devices": [dataclasses.asdict(device) for device in devices],
    }


def summary(machine: dict[str, Any]) -> str:
    lines = [f"gpuimg {machine['gpuimg']}, {machine['cores']} cores, {machine['system']}"]
    lines += [f"  {device['id']}: {device['name']} ({device['driver']})" for device in machine["devices"]]
    return "\n".join(lines)
