"""Canny on three grey 1920x1080 photos at (0, 50) and (50, 150); the geometric mean, in ms a frame."""

import functools
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array
from harness.edges import FRAMES, HEIGHT, WIDTH, Clip, Timer, photo_clips, plainly
from harness.memory import CudaMemory, HostMemory, PinnedMemory, memory_names, memory_of
from harness.run import MissingError, Run, WrongResultError, label
from peers import npp, opencv

_THREADS = 1, 2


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


def _time_opencv(run: Run, on_host: Timer) -> None:
    cv2 = opencv.load()
    for threads in run.thread_counts(_THREADS):
        with opencv.threads(threads):
            on_host.time(f"OpenCV {cv2.__version__}", "cpu", plainly(cv2.Canny)).threads = threads


def _time_umat(run: Run, photos: list[Clip], on_host: Timer) -> None:
    cv2, device = opencv.load(), opencv.opencl_device_name()
    who = f"OpenCV {cv2.__version__} UMat"
    Timer(run, photos, _UMatMemory()).time(who, device, plainly(cv2.Canny), _check_nearly_equal)

    # UMat.get makes a new array. Copying that to `out` is no work of OpenCV's, so the check looks here.
    latest: list[Array] = []

    def round_trip(image: Array, low: int, high: int, _out: Array) -> None:
        latest[:] = [cv2.Canny(cv2.UMat(image), low, high).get()]

    def check(_out: Array, expected: Array) -> str:
        return _check_nearly_equal(latest[0], expected)

    on_host.time(who, device, plainly(round_trip), check)


def _time_npp(run: Run, photos: list[Clip]) -> None:
    if not run.cuda_devices:
        raise MissingError("no CUDA device is in use")
    for device in run.cuda_devices:
        memory = CudaMemory(device)
        canny = npp.Canny(memory, WIDTH, HEIGHT)
        Timer(run, photos, memory).time("NPP", device, canny.prepare, _check_has_edges)


def _time_gpuimg(run: Run, photos: list[Clip], device: str, threads: int | None, memory_name: str) -> None:
    with gpuimg.Context(device=device, threads=threads or 0) as context:
        memory = PinnedMemory(context) if memory_name == "pinned" else memory_of(device, memory_name)
        timer = Timer(run, photos, memory)
        all_threads = threads in (None, run.thread_counts(_THREADS)[-1])
        for frames in (1, FRAMES) if all_threads else (1,):
            timer.time_gpuimg(context, device, threads, frames)


def measure(run: Run) -> None:
    photos = photo_clips(run)
    on_host = Timer(run, photos, HostMemory())
    for peer, time_peer in (
        ("opencv", functools.partial(_time_opencv, run, on_host)),
        ("opencv-umat", functools.partial(_time_umat, run, photos, on_host)),
        ("npp", functools.partial(_time_npp, run, photos)),
    ):
        if run.wants(peer):
            with run.attempt(peer):
                time_peer()
    for device, threads in run.targets(_THREADS):
        memories = memory_names(device)
        for memory in [*memories, "pinned"] if "card" in memories else memories:
            with run.attempt(f"{label(device, threads)}, {memory} memory"):
                _time_gpuimg(run, photos, device, threads, memory)
