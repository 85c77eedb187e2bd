"""OpenCV: the definition of Canny, and the reader of the photos."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np

from harness.checks import Array
from harness.run import MissingError, module


def load() -> Any:
    return module("cv2")


@contextlib.contextmanager
def threads(count: int) -> Iterator[None]:
    usual = load().getNumThreads()
    load().setNumThreads(count)
    try:
        yield
    finally:
        load().setNumThreads(usual)


def read_grey(path: Path) -> Array:
    cv2 = load()
    if (image := cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)) is None:
        raise OSError(f"OpenCV cannot read {path}")
    return np.asarray(image)


def grey_photo(path: Path, width: int, height: int) -> Array:
    return np.asarray(load().resize(read_grey(path), (width, height)))


def opencl_device_name() -> str:
    """Turns UMat's OpenCL on. Without a device, UMat would silently run on the CPU."""
    cv2 = load()
    cv2.ocl.setUseOpenCL(True)
    if not (cv2.ocl.haveOpenCL() and cv2.ocl.useOpenCL()):
        raise MissingError("OpenCV finds no OpenCL GPU")
    return str(cv2.ocl.Device.getDefault().name())
