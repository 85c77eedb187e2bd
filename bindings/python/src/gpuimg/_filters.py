"""What denoising removes: patterns of noise, and the treatments that an automatic call chooses."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any


def _keep_as_tuple(pattern: Any, name: str) -> None:
    """A filter must be hashable, and a list or an array is not."""
    value = getattr(pattern, name)
    if isinstance(value, Iterable):
        object.__setattr__(pattern, name, tuple(value))


@dataclass(frozen=True)
class Gabor:
    """Noise like an elongated Gaussian. Vertical stripes have a small x sigma and a large y sigma."""

    level: float  # how much to remove; 1 to 100 is usual
    sigma: tuple[float, float]  # x and y, in pixels
    degrees: float = 0.0  # from the x axis towards the y axis, which points down
    frequency: float = 0.0  # multiplies the Gaussian by cos(frequency * x / sigma_x + phase)
    phase: float = 0.0  # in degrees

    def __post_init__(self) -> None:
        _keep_as_tuple(self, "sigma")


@dataclass(frozen=True)
class Gabor3:
    """A Gaussian that extends through the slices of a volume, such as a curtain."""

    level: float
    sigma: tuple[float, float, float]  # x, y and z, in voxels
    degrees: tuple[float, float, float] = (0.0, 0.0, 0.0)  # about x, y and z; z is applied first

    def __post_init__(self) -> None:
        _keep_as_tuple(self, "sigma")
        _keep_as_tuple(self, "degrees")


@dataclass(frozen=True)
class Dirac:
    """White noise."""

    level: float


@dataclass(frozen=True)
class Treatment:
    """One step of an automatic call, as the flag --treat takes it: "lines,degrees=90,channel=2"."""

    text: str


Filter = Gabor | Gabor3 | Dirac | Treatment
