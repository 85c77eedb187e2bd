"""Starts the commands that the wheel holds. It is apart from gpuimg, whose import would load NumPy."""

import os
import sys


def _become(name: str) -> None:
    folder = os.path.dirname(os.path.dirname(os.path.abspath(__file__)))
    os.execv(os.path.join(folder, "gpuimg", "native", "bin", name), [name, *sys.argv[1:]])


def gpuimg() -> None:
    _become("gpuimg")


def gpuimg_tesseract() -> None:
    _become("gpuimg-tesseract")
