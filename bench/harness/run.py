"""One run of one workload: its settings, its figures, and what was missing or failed."""

import contextlib
import importlib
import shutil
import subprocess
import sys
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from .hardware import cores

OURS = "gpuimg"
PEERS = ("pyvsnr-numpy", "pyvsnr-cupy", "opencv", "opencv-umat", "npp", "tesseract", "cudnn")


class MissingError(Exception):
    """A peer, a program or data is not on this machine."""


class WrongResultError(Exception):
    """A result failed its check, so that its time does not count."""


@dataclass(frozen=True)
class Settings:
    data: Path | None
    devices: list[str]
    threads: list[int] | None
    without: list[str]
    seconds: float
    pages: int
    slices: int
    engine: str
    sides: list[int]
    command: str
    lines: Path | None


@dataclass
class Row:
    who: str  # OURS, or a peer and its version
    device: str
    memory: str  # where input and output are: "host", "pinned", "card" or "files"
    ms: float  # the median, for one frame
    check: str
    case: str = ""
    threads: int | None = None
    frames: int = 1  # a call
    floor_ms: float | None = None
    parts: dict[str, float] = field(default_factory=dict)  # the times behind `ms`
    ratios: dict[str, float] = field(default_factory=dict)


@dataclass
class Run:
    settings: Settings
    rows: list[Row] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    failed: dict[str, str] = field(default_factory=dict)

    @contextlib.contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """Records whatever goes wrong inside, and goes on."""
        try:
            yield
        except MissingError as error:
            self.missing[what] = str(error)
        except WrongResultError as error:
            self.failed[what] = f"wrong result: {error}"
        except Exception as error:  # noqa: BLE001 - a peer may raise anything
            place = traceback.extract_tb(error.__traceback__)[-1]
            self.failed[what] = (
                f"{type(error).__name__}: {error} ({Path(place.filename).name}:{place.lineno})"
            )

    def wants(self, peer: str) -> bool:
        return peer not in self.settings.without

    @property
    def cuda_devices(self) -> list[str]:
        return [device for device in self.settings.devices if device.startswith("cuda")]

    def thread_counts(self, default: Sequence[int] = ()) -> list[int]:
        return self.settings.threads or sorted({n for n in default if n < cores()} | {cores()})

    def targets(self, default_threads: Sequence[int] = ()) -> Iterator[tuple[str, int | None]]:
        """Each device; the CPU once for each number of threads."""
        for device in self.settings.devices:
            if device == "cpu":
                yield from ((device, threads) for threads in self.thread_counts(default_threads))
            else:
                yield device, None

    def files(self, pattern: str) -> list[Path]:
        if self.settings.data is None:
            raise MissingError("no data folder; pass --data, or set GPUIMG_TEST_DATA")
        if not (paths := sorted(self.settings.data.glob(pattern))):
            raise MissingError(f"{self.settings.data} has no {pattern}")
        return paths


def label(device: str, threads: int | None) -> str:
    return device if threads is None else f"{device} x{threads}"


def module(name: str) -> Any:
    try:
        return importlib.import_module(name)
    except ImportError as error:
        raise MissingError(f"Python cannot import {name}: {error}") from None


def program(name: str) -> str:
    if (path := shutil.which(name)) is None:
        raise MissingError(f"the program {name} is not on PATH")
    return path


def execute(*command: object, environment: dict[str, str] | None = None) -> str:
    """Runs a program, and gives its standard output."""
    words = [str(word) for word in command]
    done = subprocess.run(
        words, capture_output=True, text=True, errors="replace", env=environment, check=False
    )
    if done.returncode != 0:
        raise RuntimeError(f"{words[0]} ended with {done.returncode}: {done.stderr.strip()[-400:]}")
    return done.stdout


def usage(*command: object) -> tuple[float, int]:
    """Runs a program, and gives its user and system time in ms, and its greatest resident size in bytes.

    A small Python starts it, because a child begins with its parent's peak.
    """
    starter = (
        "import resource, subprocess, sys;"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL);"
        "used = resource.getrusage(resource.RUSAGE_CHILDREN);"
        "print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    seconds, size = execute(sys.executable, "-S", "-c", starter, *command).split()
    return float(seconds) * 1e3, int(size) * (1 if sys.platform == "darwin" else 1024)


def peak_memory(*command: object) -> int:
    return usage(*command)[1]
