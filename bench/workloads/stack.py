"""16-bit slices of 2000^2, file to file in RAM and on a disk; and peak memory on ten times the slices."""

import functools
import shutil
import tempfile
import time
from pathlib import Path

import numpy as np

from harness.checks import Array
from harness.denoising import ITERATIONS, STRIPES, striped_photo
from harness.run import OURS, Row, Run, WrongResultError, execute, label, module, peak_memory, program
from harness.timing import elapsed_ms
from peers import vsnr

_SIDE, _SMALL_SIDE = 2000, 256
_SMALL_SLICES, _TIMES = 500, 10
_MEMORY_ITERATIONS = 3  # memory does not depend on them
_SHIFT = 101
_RAM, _DISK = Path("/dev/shm"), Path("/var/tmp")
_GABOR = f"{STRIPES.level},{STRIPES.sigma[0]},{STRIPES.sigma[1]},{STRIPES.degrees}"
# pyvsnr's problem, so that the results can be compared.
_AS_PYVSNR = ("--relaxation", 1, "--boundary", "periodic", "--scaling", "max")


def _first_slice(run: Run, side: int) -> Array:
    """Away from both ends of the type, so that no result is clipped."""
    photo = striped_photo(run)[:side, :side]
    return np.asarray(np.rint(8000 + 48000 * (photo - photo.min()) / np.ptp(photo)), np.uint16)


def _write_stack(path: Path, first: Array, count: int) -> None:
    """Each slice is the first, shifted: with a periodic boundary, so is its result."""
    slices = (np.roll(first, i * _SHIFT, axis=1) for i in range(count))
    shape = (count, *first.shape)
    module("tifffile").imwrite(
        path, slices, shape=shape, dtype=first.dtype, bigtiff=True, photometric="minisblack"
    )


def _check(path: Path, count: int, expected: Array, slices: list[int] | None = None) -> str:
    """pyvsnr truncates to integers, so one step is allowed beside 1e-4 of the range."""
    with module("tifffile").TiffFile(path) as file:
        if len(file.pages) != count:
            raise WrongResultError(f"there are {len(file.pages)} slices, not {count}")
        error = max(
            float(np.abs(file.pages[i].asarray() - np.roll(expected, i * _SHIFT, axis=1)).max())
            for i in slices or {0, count // 3, count // 2, count - 1}
        )
    if error > 1 + 1e-4 * float(np.ptp(expected)):
        raise WrongResultError(f"off by {error:.1f} steps")
    return f"{error:.1f} of 65535"


def _command(run: Run, source: Path, target: Path, device: str, threads: int | None) -> list[object]:
    flags: list[object] = ["--gabor", _GABOR, "--device", device, "--quiet"]
    return [program(run.settings.command), "denoise", source, target, *flags] + (
        ["--threads", threads] if threads else []
    )


def _time_stacks(run: Run, folder: Path, place: str) -> None:
    first, count = _first_slice(run, _SIDE), run.settings.slices
    source, short, target = (folder / name for name in ("stack.tif", "short.tif", "clean.tif"))
    _write_stack(source, first, count)
    _write_stack(short, first, 1)
    scaled = (first / first.max()).astype(np.float32)
    expected = vsnr.solve_plainly(run, scaled, vsnr.gabor_power(scaled, STRIPES), ITERATIONS) * first.max()
    execute(*_command(run, short, target, "cpu", None), "--iterations", ITERATIONS)
    padded = module("tifffile").imread(target).astype(np.float32)
    case = f"{count} slices {place}"
    if not run.cuda_devices:
        run.missing["pyvsnr-cupy"] = "no CUDA device is in use"
    for device in run.cuda_devices if run.wants("pyvsnr-cupy") else []:
        with run.attempt("pyvsnr-cupy"):
            who, ms = vsnr.time_cupy_loop(source, target, STRIPES, ITERATIONS, device)
            run.rows.append(Row(who, device, "files", ms, _check(target, count, expected), case))
    for device, threads in run.targets():
        for check, flags, wanted, checked in (
            ("", _AS_PYVSNR, expected, None),
            (", default boundary", (), padded, [0]),
        ):
            with run.attempt(label(device, threads) + check):
                settings = ("--iterations", ITERATIONS, *flags)
                target.unlink(missing_ok=True)
                execute(*_command(run, short, target, device, threads), *settings)  # makes the profile
                ms = elapsed_ms(
                    functools.partial(execute, *_command(run, source, target, device, threads), *settings)
                )
                found = _check(target, count, wanted, checked)
                run.rows.append(Row(OURS, device, "files", ms, found + check, case, threads))


def _measure_memory(run: Run, folder: Path) -> None:
    first = _first_slice(run, _SMALL_SIDE)
    few, many, target = (folder / name for name in ("few.tif", "many.tif", "small.tif"))
    _write_stack(few, first, _SMALL_SLICES)
    _write_stack(many, first, _SMALL_SLICES * _TIMES)
    scaled = (first / first.max()).astype(np.float32)
    power = vsnr.gabor_power(scaled, STRIPES)
    expected = vsnr.solve_plainly(run, scaled, power, _MEMORY_ITERATIONS) * first.max()
    settings = ("--iterations", _MEMORY_ITERATIONS, *_AS_PYVSNR)
    for device, threads in run.targets():
        with run.attempt(f"{label(device, threads)}, memory"):
            execute(*_command(run, few, target, device, threads), *settings)
            small = peak_memory(*_command(run, few, target, device, threads), *settings)
            start = time.perf_counter()
            large = peak_memory(*_command(run, many, target, device, threads), *settings)
            ms = (time.perf_counter() - start) * 1e3
            _check(target, _SMALL_SLICES * _TIMES, expected)
            check = f"{large / 2**20:.0f} MiB, against {small / 2**20:.0f}"
            row = Row(
                OURS, device, "files", ms, check, f"{_SMALL_SLICES * _TIMES} of {_SMALL_SIDE}^2", threads
            )
            row.ratios[f"memory / {_SMALL_SLICES} slices"] = large / small
            run.rows.append(row)


def _has_room(folder: Path, needed: int) -> bool:
    return folder.is_dir() and shutil.disk_usage(folder).free > needed


def measure(run: Run) -> None:
    """On the disk the input is in the page cache, and gpuimg's time includes its fsync."""
    for place, parent in (("in RAM", _RAM), ("on disk", _DISK)):
        if not _has_room(parent, 5 * run.settings.slices * _SIDE**2):
            run.missing[f"the stack {place}"] = f"{parent} has too little room"
            continue
        with tempfile.TemporaryDirectory(dir=parent) as folder:
            _time_stacks(run, Path(folder), place)
    with tempfile.TemporaryDirectory() as folder:
        _measure_memory(run, Path(folder))
