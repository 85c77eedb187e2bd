"""Sub-pixel edge points as structured arrays."""

import ctypes
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _abi
from ._call import Callback

Points = NDArray[np.void]
OnPoints = Callable[[int, Points], object]

_MEASURES = ("x", "y", "degrees", "strength")
_POINT_TYPE = np.dtype([("frame", np.int64), *((name, np.float64) for name in _MEASURES)])


def _copied(frame: int, address: int, count: int) -> Points:
    points = np.empty(count, _POINT_TYPE)
    if count:
        step = _abi.EdgePoint.from_address(address).struct_size
        memory: Any = (ctypes.c_char * (count * step)).from_address(address)
        theirs: Points = np.ndarray(count, np.dtype(_abi.EdgePoint), memory, strides=(step,))
        points["frame"] = frame
        for name in _MEASURES:
            points[name] = theirs[name]
    return points


class PointReceiver:
    """Takes each frame's points from one call, to keep them, to hand them on, or both."""

    def __init__(self, keep: bool, on_points: OnPoints | None) -> None:
        if not isinstance(keep, (bool, np.bool_)):
            raise TypeError(
                f"points is {keep!r}; pass True to have them returned, or a function as on_points"
            )
        self._keep = keep
        self._on_points = on_points
        self._frames = [np.empty(0, _POINT_TYPE)]

    @property
    def callback(self) -> Callback:
        return Callback("on_points", _abi.PointsCallback, self._receive)

    def kept(self) -> Points:
        return np.concatenate(self._frames)

    def _receive(self, frame: int, address: int, count: int) -> object:
        points = _copied(frame, address, count)
        if self._keep:
            self._frames.append(points)
        return None if self._on_points is None else self._on_points(frame, points)
