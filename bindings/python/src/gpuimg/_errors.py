"""An exception for each status of the library."""

from typing import Any

from ._report import Report


class GpuimgWarning(UserWarning):
    """Something to know although the call went on, such as depth lost to a file format."""


class Error(Exception):
    """The base of every error that stands for a gpuimg_status."""

    status: int
    report: Report | None = None  # None when the package itself refused the call


class ArgumentError(Error, ValueError):
    """An argument is wrong in itself."""

    status = 1


class UnsupportedError(Error):
    """A valid request that this library or device does not serve."""

    status = 2


class NoDeviceError(Error):
    """The device, its driver or its module is missing."""

    status = 3


class DeviceError(Error):
    """The device or its driver failed."""

    status = 4


class OutOfMemoryError(Error, MemoryError):
    """Out of host or device memory."""

    status = 5


class FileError(Error, OSError):
    """A file cannot be opened, read or written."""

    status = 6


class FormatError(Error):
    """A file is damaged, or of an unknown format."""

    status = 7


class ModelError(Error):
    """An OCR language is missing or damaged."""

    status = 8


class LimitError(Error):
    """The job exceeds one of the context's limits."""

    status = 9


class CancelledError(Error):
    """A callback asked to stop."""

    status = 10


class PartialError(Error):
    """Some pages failed: `report.failed_pages` lists them, and after OCR `document` has the others."""

    status = 11
    document: Any = None  # a Document


class InternalError(Error):
    """A fault in gpuimg."""

    status = 12


_BY_STATUS = {kind.status: kind for kind in Error.__subclasses__()}


def error_for(status: int, report: Report) -> Error:
    error = _BY_STATUS.get(status, Error)(report.message or f"gpuimg failed with status {status}")
    error.status = status
    error.report = report
    return error
