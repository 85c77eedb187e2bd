"""Canny with sigma 1.4 on the frames of photos, as bytes and as floats; the geometric mean, in ms a frame."""

import dataclasses
from typing import Any

import gpuimg
import numpy as np

from harness.checks import Array
from harness.edges import Clip, Timer, photo_clips, plainly
from harness.memory import HostMemory, memory_names, memory_of
from harness.run import Run, WrongResultError, label
from peers import opencv

_SIGMA = 1.4
_FLOAT_FRAMES = 16  # as many bytes as 64 frames of 8 bits
_LEAST_SHARE = 0.8  # OpenCV rounds the blurred image to 8 bits, and thins without interpolating


def _opencv_canny(image: Array, low: int, high: int, out: Array, blurred: Array) -> None:
    cv2 = opencv.load()
    cv2.Canny(cv2.GaussianBlur(image, (0, 0), _SIGMA, blurred), low, high, out)


def _check_near(result: Array, expected: Array) -> str:
    """Each has most of its edge pixels within one pixel of the other's."""
    cv2, around = opencv.load(), np.ones((3, 3), np.uint8)
    share = min(
        np.mean(cv2.dilate(a, around)[b != 0] != 0) for a, b in ((result, expected), (expected, result))
    )
    if not share >= _LEAST_SHARE:
        raise WrongResultError(f"only {share:.0%} of the edges lie near gpuimg's")
    return f"{share:.0%} near gpuimg's in the last"


def _blurred_clip(clip: Clip, stack: Array) -> Clip:
    """With the CPU's edges, which every device must give."""
    edges = {
        pair: gpuimg.canny(stack[: len(plain)], *pair, sigma=_SIGMA, axes="zyx", device="cpu")
        for pair, plain in clip.edges.items()
    }
    return dataclasses.replace(clip, stack=stack, edges=edges)


def _time_opencv(run: Run, case: str, clips: list[Clip]) -> None:
    cv2, blurred = opencv.load(), np.empty_like(clips[0].stack[0])

    def canny(image: Any, low: int, high: int, out: Any) -> None:
        _opencv_canny(image, low, high, out, blurred)

    for threads in run.thread_counts([1]):
        with opencv.threads(threads):
            row = Timer(run, clips, HostMemory()).time(
                f"OpenCV {cv2.__version__}", "cpu", plainly(canny), _check_near
            )
        row.case, row.threads = case, threads


def measure(run: Run) -> None:
    photos = photo_clips(run)
    cases = {
        "uint8": [_blurred_clip(clip, clip.stack) for clip in photos],
        "float32": [_blurred_clip(clip, clip.stack[:_FLOAT_FRAMES].astype(np.float32)) for clip in photos],
    }
    if run.wants("opencv"):
        with run.attempt("opencv"):
            _time_opencv(run, "uint8", cases["uint8"])
    for device, threads in run.targets([1]):
        with (
            run.attempt(label(device, threads)),
            gpuimg.Context(device=device, threads=threads or 0) as context,
        ):
            for case, clips in cases.items():
                for memory in memory_names(device):
                    timer = Timer(run, clips, memory_of(device, memory))
                    timer.time_gpuimg(context, device, threads, sigma=_SIGMA).case = case
