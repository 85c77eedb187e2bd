"""Each check raises WrongResultError, or says what it found."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from .run import WrongResultError

Array = NDArray[Any]
_TOLERANCE_OF_RANGE = 1e-4


def psnr(result: Array, truth: Array, peak: float = 1) -> float:
    """At most 100 dB."""
    errors = np.subtract(result, truth, dtype=np.float64) / peak
    return float(-10 * np.log10(np.mean(np.square(errors)) + 1e-10))


def check_equal(result: Array, expected: Array) -> str:
    if not np.array_equal(result, expected):
        raise WrongResultError(f"{np.count_nonzero(result != expected)} pixels differ")
    return "exact"


def check_close(result: Array, expected: Array) -> str:
    difference = result - expected
    error = float(np.abs(difference, out=difference).max() / np.ptp(expected))
    if not error <= _TOLERANCE_OF_RANGE:
        raise WrongResultError(f"off by {error:.1e} of the range")
    return f"{error:.0e} of range"
