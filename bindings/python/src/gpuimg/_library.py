"""Finds and loads libgpuimg, on first use, and owns what it hands out."""

import ctypes
import functools
import os
import subprocess
import sys
import weakref
from collections.abc import Callable, Iterator
from typing import Any

from ._abi import FUNCTIONS

_FILE_NAME = "libgpuimg.1.dylib" if sys.platform == "darwin" else "libgpuimg.so.1"
_OWN_LIBRARY = os.path.join(os.path.dirname(os.path.abspath(__file__)), "native", "lib", _FILE_NAME)
_CURE = (
    "This package only calls the gpuimg library. Install that with Homebrew, or from gpuimg's source with\n"
    "  cmake -S . -B build && cmake --build build && cmake --install build --prefix PREFIX\n"
    f"If it is installed, set GPUIMG_LIBRARY to PREFIX/lib/{_FILE_NAME},\n"
    "or add PREFIX/lib/pkgconfig to PKG_CONFIG_PATH."
)


class LibraryNotFoundError(ImportError):
    """libgpuimg is not installed, or cannot be loaded."""


def _folder_from_pkg_config() -> str:
    command = ["pkg-config", "--variable=libdir", "gpuimg"]
    try:
        answer = subprocess.run(command, capture_output=True, check=True).stdout
    except (OSError, subprocess.CalledProcessError):
        return ""
    return os.fsdecode(answer).strip().replace("\\ ", " ")


def _candidates() -> Iterator[tuple[str, str]]:
    # A library that the user names is never replaced by another.
    if named := os.environ.get("GPUIMG_LIBRARY"):
        yield "GPUIMG_LIBRARY", os.path.join(named, _FILE_NAME) if os.path.isdir(named) else named
        return
    if os.path.exists(_OWN_LIBRARY):
        yield "the wheel", _OWN_LIBRARY
        return
    if folder := _folder_from_pkg_config():
        yield "pkg-config", os.path.join(folder, _FILE_NAME)
    yield "the system's loader", _FILE_NAME


@functools.cache
def _load() -> ctypes.CDLL:
    failures = []
    for source, path in _candidates():
        try:
            return ctypes.CDLL(path)
        except OSError as error:
            failures.append(f"  through {source}: {error}\n")
    raise LibraryNotFoundError(f"{_FILE_NAME} cannot be loaded\n{''.join(failures)}{_CURE}")


class _Functions:
    """The library's functions without their prefix. Each releases the GIL while it runs."""

    def __getattr__(self, name: str) -> Any:
        if name not in FUNCTIONS:
            raise AttributeError(name)
        library = _load()
        try:
            function = library[f"gpuimg_{name}"]
        except AttributeError:
            raise LibraryNotFoundError(f"{library._name} has no gpuimg_{name}.\n{_CURE}") from None
        function.restype, *parameters = FUNCTIONS[name]
        function.argtypes = parameters
        setattr(self, name, function)
        return function


lib = _Functions()


def library_version() -> str:
    """The version of the loaded library, as "MAJOR.MINOR.PATCH"."""
    return decoded(lib.version())


def decoded(text: bytes | None) -> str:
    return text.decode(errors="replace") if text else ""


def _release(destroy: Callable[[ctypes.c_void_p], None], pointer: ctypes.c_void_p, _needs: object) -> None:
    if pointer:
        destroy(pointer)
        pointer.value = None


class Handle:
    """Owns an object of the library, and keeps what that object `needs` alive until it is destroyed.

    It exists before the object does, so that an interrupt after the creating call leaks nothing.
    """

    def __init__(self, destroy: Callable[[ctypes.c_void_p], None], needs: object = None) -> None:
        self._as_parameter_ = pointer = ctypes.c_void_p()
        self.receiver = ctypes.byref(pointer)
        self._destroy = destroy
        self._finalizer = weakref.finalize(self, _release, destroy, pointer, needs)
        self._finalizer.atexit = False  # a daemon thread may still be in a call

    def close(self) -> None:
        _release(self._destroy, self._as_parameter_, None)
        self._finalizer()  # lets go of `needs`

    def __bool__(self) -> bool:
        return bool(self._as_parameter_)
