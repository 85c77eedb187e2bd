"""Canny on three grey 1920x1080 photos at (0, 50) and (50, 150); the geometric mean, in ms a frame."""

import functools
import statistics
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array, check_equal
from harness.memory import CudaMemory, HostMemory, Memory, floor_ms, memory_names, memory_of
from harness.run import OURS, MissingError, Row, Run, WrongResultError, label
from harness.timing import median_ms
from peers import npp, opencv

_WIDTH, _HEIGHT = 1920, 1080
_THRESHOLDS = (0, 50), (50, 150)
_THREADS = 1, 2
_FRAMES = 64  # 133 MB a photo: more than a card's cache holds
_CARD_BURST = 32  # frames enqueued before each wait

Canny = Callable[[Any, int, int, Any], object]  # image, low, high, out
Check = Callable[[Array, Array], str]


@dataclass(frozen=True)
class _Photo:
    name: str
    stack: Array  # its four mirror images, over and over
    edges: dict[tuple[int, int], Array]  # of those four


def _photos(run: Run) -> list[_Photo]:
    photos = []
    for path in run.files("photos/*.jpg"):
        image = opencv.grey_photo(path, _WIDTH, _HEIGHT)
        mirrored = np.array([image, image[::-1], image[:, ::-1], image[::-1, ::-1]], order="C")
        edges = {
            pair: np.stack([opencv.load().Canny(one, *pair) for one in mirrored]) for pair in _THRESHOLDS
        }
        photos.append(_Photo(path.stem, np.tile(mirrored, (_FRAMES // len(mirrored), 1, 1)), edges))
    return photos


class _Timer:
    """Times ways to find edges on the photos, which it holds in one kind of memory."""

    def __init__(self, run: Run, photos: list[_Photo], memory: Memory) -> None:
        self._run, self._memory = run, memory
        self._inputs = [(photo, memory.upload(photo.stack)) for photo in photos]
        self._out = memory.upload(np.ones_like(photos[0].stack))

    def time(self, who: str, device: str, canny: Canny, check: Check = check_equal, frames: int = 1) -> Row:
        parts, verdict = {}, ""
        for photo, stack in self._inputs:
            for pair in _THRESHOLDS:
                ms, verdict = self._time_case(canny, check, frames, stack, pair, photo.edges[pair])
                parts[f"{photo.name} {pair}"] = ms
        ms = statistics.geometric_mean(parts.values())
        row = Row(who, device, self._memory.name, ms, verdict, frames=frames, parts=parts)
        self._run.rows.append(row)
        return row

    def _time_case(
        self, canny: Canny, check: Check, frames: int, stack: Any, pair: tuple[int, int], edges: Array
    ) -> tuple[float, str]:
        memory, (low, high) = self._memory, pair
        outs = memory.frames(self._out)
        sources, targets = (memory.frames(stack), outs) if frames == 1 else ([stack], [self._out])

        def step(number: int) -> None:
            canny(sources[number % len(sources)], low, high, targets[number % len(sources)])

        step(0)
        verdicts = [check(memory.download(outs[i]), edges[i % len(edges)]) for i in range(frames)]
        burst = _CARD_BURST if memory.name == "card" and frames == 1 else 1
        return median_ms(step, self._run.settings.seconds, memory.wait, burst) / frames, verdicts[0]


class _UMatMemory:
    name = "card"

    def upload(self, array: Array) -> Any:
        return [opencv.load().UMat(frame) for frame in array]

    def download(self, array: Any) -> Array:
        return np.asarray(array.get())

    def frames(self, stack: Any) -> list[Any]:
        return list(stack)

    def wait(self) -> None:
        opencv.load().ocl.finish()


def _check_nearly_equal(result: Array, expected: Array) -> str:
    """OpenCV's OpenCL code differs from its CPU code along the border."""
    if (wrong := np.count_nonzero(result != expected)) > expected.size // 100:
        raise WrongResultError(f"{wrong} pixels differ")
    return f"{wrong} pixels differ in the last"


def _check_has_edges(result: Array, expected: Array) -> str:
    """NPP has a definition of its own, by which every pixel can be an edge when the low threshold is 0."""
    if np.unique(result).tolist() not in ([0, 255], [255]):
        raise WrongResultError("the output is not a map of edges")
    return f"own edges: {np.count_nonzero(result) / np.count_nonzero(expected):.0%} as many in the last"


def _time_opencv(run: Run, on_host: _Timer) -> None:
    cv2 = opencv.load()
    usual = cv2.getNumThreads()
    for threads in run.thread_counts(_THREADS):
        cv2.setNumThreads(threads)
        on_host.time(f"OpenCV {cv2.__version__}", "cpu", cv2.Canny).threads = threads
    cv2.setNumThreads(usual)


def _time_umat(run: Run, photos: list[_Photo], on_host: _Timer) -> None:
    cv2, device = opencv.load(), opencv.opencl_device_name()
    who = f"OpenCV {cv2.__version__} UMat"
    _Timer(run, photos, _UMatMemory()).time(who, device, cv2.Canny, _check_nearly_equal)

    # UMat.get makes a new array. Copying that to `out` is no work of OpenCV's, so the check looks here.
    latest: list[Array] = []

    def round_trip(image: Array, low: int, high: int, _out: Array) -> None:
        latest[:] = [cv2.Canny(cv2.UMat(image), low, high).get()]

    on_host.time(who, device, round_trip, lambda _, expected: _check_nearly_equal(latest[0], expected))


def _time_npp(run: Run, photos: list[_Photo]) -> None:
    if not run.cuda_devices:
        raise MissingError("no CUDA device is in use")
    for device in run.cuda_devices:
        memory = CudaMemory(device)
        canny = npp.Canny(memory, _WIDTH, _HEIGHT)
        _Timer(run, photos, memory).time("NPP", device, canny, _check_has_edges)


def _time_gpuimg(run: Run, timer: _Timer, device: str, threads: int | None) -> None:
    with gpuimg.Context(device=device, threads=threads or 0) as context:

        def canny(image: Any, low: int, high: int, out: Any) -> None:
            gpuimg.canny(image, low, high, out=out, context=context)

        rows = []
        all_threads = threads in (None, run.thread_counts(_THREADS)[-1])
        for frames in (1, _FRAMES) if all_threads else (1,):
            rows.append(timer.time(OURS, device, canny, frames=frames))
            rows[-1].threads = threads
    for row in rows:
        row.floor_ms = floor_ms(device, threads, row.memory, 2 * _WIDTH * _HEIGHT, _WIDTH * _HEIGHT)


def measure(run: Run) -> None:
    photos = _photos(run)
    on_host = _Timer(run, photos, HostMemory())
    for peer, time_peer in (
        ("opencv", functools.partial(_time_opencv, run, on_host)),
        ("opencv-umat", functools.partial(_time_umat, run, photos, on_host)),
        ("npp", functools.partial(_time_npp, run, photos)),
    ):
        if run.wants(peer):
            with run.attempt(peer):
                time_peer()
    for device, threads in run.targets(_THREADS):
        for memory in memory_names(device):
            with run.attempt(f"{label(device, threads)}, {memory} memory"):
                timer = on_host if memory == "host" else _Timer(run, photos, memory_of(device, memory))
                _time_gpuimg(run, timer, device, threads)
