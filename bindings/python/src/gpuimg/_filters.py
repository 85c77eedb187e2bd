"""The patterns of noise that denoising removes."""

import ctypes
from dataclasses import dataclass
from typing import Any

from . import _abi
from ._arguments import numbers
from ._library import lib

_SIZE = ctypes.sizeof(_abi.Filter)


def _keep_as_tuple(pattern: Any, name: str, axes: str) -> None:
    object.__setattr__(pattern, name, numbers(name, getattr(pattern, name), axes))  # a list has no hash


@dataclass(frozen=True)
class Gabor:
    """Noise like an elongated Gaussian. Vertical stripes have a small x sigma and a large y sigma."""

    level: float  # how much to remove; 1 to 100 is usual
    sigma: tuple[float, float]  # x and y, in pixels
    degrees: float = 0.0  # from the x axis towards the y axis, which points down
    frequency: float = 0.0  # multiplies the Gaussian by cos(frequency * x / sigma_x + phase)
    phase: float = 0.0  # in degrees

    def __post_init__(self) -> None:
        _keep_as_tuple(self, "sigma", "x, y")


@dataclass(frozen=True)
class Gabor3:
    """A Gaussian that extends through the slices of a volume, such as a curtain."""

    level: float
    sigma: tuple[float, float, float]  # x, y and z, in voxels
    degrees: tuple[float, float, float] = (0.0, 0.0, 0.0)  # about x, y and z; z is applied first

    def __post_init__(self) -> None:
        _keep_as_tuple(self, "sigma", "x, y, z")
        _keep_as_tuple(self, "degrees", "x, y, z")


@dataclass(frozen=True)
class Dirac:
    """White noise."""

    level: float


Filter = Gabor | Gabor3 | Dirac


def packed(pattern: Filter) -> bytes:
    """As a gpuimg_filter."""
    raw = _abi.Filter(_SIZE, _abi.FILTER_DIRAC, pattern.level)
    if isinstance(pattern, Gabor):
        raw.kind = _abi.FILTER_GABOR
        raw.sigma_x, raw.sigma_y = pattern.sigma
        raw.degrees, raw.frequency, raw.phase_degrees = pattern.degrees, pattern.frequency, pattern.phase
    elif isinstance(pattern, Gabor3):
        raw.kind = _abi.FILTER_GABOR3
        raw.sigma_x, raw.sigma_y, raw.sigma_z = pattern.sigma
        raw.x_degrees, raw.y_degrees, raw.degrees = pattern.degrees
    return bytes(raw)


def _reported(report: int, index: int) -> Filter:
    raw = _abi.Filter()
    lib.report_filter(report, index, ctypes.byref(raw), _SIZE)
    if raw.kind == _abi.FILTER_GABOR:
        return Gabor(raw.level, (raw.sigma_x, raw.sigma_y), raw.degrees, raw.frequency, raw.phase_degrees)
    if raw.kind == _abi.FILTER_GABOR3:
        sigma = raw.sigma_x, raw.sigma_y, raw.sigma_z
        return Gabor3(raw.level, sigma, (raw.x_degrees, raw.y_degrees, raw.degrees))
    return Dirac(raw.level)


def filters_of(report: int) -> list[Filter]:
    """Copies those of a gpuimg_report."""
    return [_reported(report, index) for index in range(lib.report_filter_count(report))]
