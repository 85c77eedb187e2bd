"""The devices that can be used, the backends that cannot, and the measurements by which "auto" chooses."""

import ctypes
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from . import _abi
from ._arguments import c_string
from ._call import Progress, Supervisor, call
from ._context import Context, handle_of
from ._library import Handle, decoded, lib
from ._report import Report


@dataclass(frozen=True)
class Device:
    id: str  # what `device=` takes
    name: str
    backend: str
    driver: str
    note: str
    memory_bytes: int
    is_gpu: bool
    has_f64: bool


@dataclass(frozen=True)
class Unavailable:
    backend: str
    why: str
    cure: str


def _entries(
    context: Context | None, count: Callable[[Handle], int], get: Callable[..., int], info: ctypes.Structure
) -> Iterator[ctypes.Structure]:
    listing = Handle(lib.device_list_destroy)
    call(lib.device_list_create, None, handle_of(context), listing.receiver)
    for index in range(count(listing)):
        get(listing, index, ctypes.byref(info), ctypes.sizeof(info))
        yield info


def devices(*, context: Context | None = None) -> list[Device]:
    """Loads every backend, and lists the devices that they find."""
    return [
        Device(
            id=decoded(info.id),
            name=decoded(info.name),
            backend=decoded(info.backend),
            driver=decoded(info.driver),
            note=decoded(info.note),
            memory_bytes=info.memory_bytes,
            is_gpu=bool(info.is_gpu),
            has_f64=bool(info.has_f64),
        )
        for info in _entries(context, lib.device_list_count, lib.device_list_get, _abi.DeviceInfo())
    ]


def unavailable(*, context: Context | None = None) -> list[Unavailable]:
    """The backends that cannot be used, each with the cause and the cure."""
    count, get = lib.device_list_unavailable_count, lib.device_list_unavailable
    return [
        Unavailable(decoded(info.backend), decoded(info.why), decoded(info.cure))
        for info in _entries(context, count, get, _abi.UnavailableInfo())
    ]


def tune(
    device: str | None = None, *, context: Context | None = None, progress: Progress | None = None
) -> Report:
    """Checks and measures devices, by default all, and saves the profiles by which "auto" chooses.

    The report's "summary" has a line for each. One that fails is a warning, or an error if it was named.
    """
    options = _abi.TuneOptions(ctypes.sizeof(_abi.TuneOptions), c_string("device", device))
    report = Report()
    Supervisor(options, progress).call(lib.tune, report, handle_of(context), ctypes.byref(options))
    return report
