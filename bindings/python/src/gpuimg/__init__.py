"""Stripe removal, Canny edges and OCR on the fastest device present.

edges = gpuimg.canny(image, 50, 150)
clean = gpuimg.denoise(image)
text = gpuimg.ocr("scan.tif").text
"""

from ._canny import CannySettings, canny, canny_file
from ._context import Context
from ._denoise import denoise, denoise_file
from ._denoise_options import DenoiseSettings
from ._devices import Device, Unavailable, devices, tune, unavailable
from ._document import Block, Box, Cell, Document, Line, Page, Paragraph, Region, Table, Word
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
from ._estimate import Estimate, estimate
from ._filters import Dirac, Gabor, Gabor3, Treatment
from ._frameworks import OpenCLArray
from ._image import Image
from ._library import LibraryNotFoundError, library_version
from ._ocr import languages, ocr
from ._ocr_outputs import Output
from ._pinned import pinned_empty
from ._reader import Reader, Stack, list_files, read
from ._report import FailedPage, Report
from ._writer import Writer, write

__version__ = "1.1.0"

__all__ = [
    "ArgumentError",
    "Block",
    "Box",
    "CancelledError",
    "CannySettings",
    "Cell",
    "Context",
    "DenoiseSettings",
    "Device",
    "DeviceError",
    "Dirac",
    "Document",
    "Error",
    "Estimate",
    "FailedPage",
    "FileError",
    "FormatError",
    "Gabor",
    "Gabor3",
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
    "Output",
    "Page",
    "Paragraph",
    "PartialError",
    "Reader",
    "Region",
    "Report",
    "Stack",
    "Table",
    "Treatment",
    "Unavailable",
    "UnsupportedError",
    "Word",
    "Writer",
    "canny",
    "canny_file",
    "denoise",
    "denoise_file",
    "devices",
    "estimate",
    "languages",
    "library_version",
    "list_files",
    "ocr",
    "pinned_empty",
    "read",
    "tune",
    "unavailable",
    "write",
]
