"""Stripe removal, Canny edges and OCR on the fastest device present.

edges = gpuimg.canny(image, 50, 150)
clean = gpuimg.denoise(image, filters=[gpuimg.Gabor(20, (3, 40))])
text = gpuimg.ocr("scan.tif").text
"""

from ._canny import canny, canny_file
from ._context import Context
from ._denoise import Dirac, Gabor, denoise, denoise_file
from ._devices import Device, Unavailable, devices, tune, unavailable
from ._document import Block, Box, Document, Line, Page, Paragraph, Word
from ._errors import (
    ArgumentError,
    CancelledError,
    DeviceError,
    Error,
    FileError,
    FormatError,
    GpuimgWarning,
    InternalError,
    LimitError,
    ModelError,
    NoDeviceError,
    OutOfMemoryError,
    PartialError,
    UnsupportedError,
)
from ._files import Image, Reader, Writer, read, write
from ._frameworks import OpenCLArray
from ._library import LibraryNotFoundError, library_version
from ._ocr import ocr
from ._pinned import pinned_empty
from ._report import FailedPage, Report

__all__ = [
    "ArgumentError",
    "Block",
    "Box",
    "CancelledError",
    "Context",
    "Device",
    "DeviceError",
    "Dirac",
    "Document",
    "Error",
    "FailedPage",
    "FileError",
    "FormatError",
    "Gabor",
    "GpuimgWarning",
    "Image",
    "InternalError",
    "LibraryNotFoundError",
    "LimitError",
    "Line",
    "ModelError",
    "NoDeviceError",
    "OpenCLArray",
    "OutOfMemoryError",
    "Page",
    "Paragraph",
    "PartialError",
    "Reader",
    "Report",
    "Unavailable",
    "UnsupportedError",
    "Word",
    "Writer",
    "canny",
    "canny_file",
    "denoise",
    "denoise_file",
    "devices",
    "library_version",
    "ocr",
    "pinned_empty",
    "read",
    "tune",
    "unavailable",
    "write",
]
