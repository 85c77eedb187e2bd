"""What photos, blurred and shapes share: streams of 1920x1080 frames, and the timing of Canny on them."""

import functools
import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any
from unittest import mock

import gpuimg
import numpy as np
from gpuimg._library import lib

from peers import opencv

from .checks import Array, check_equal
from .memory import Memory, floor_ms
from .run import OURS, Row, Run
from .timing import median_ms

WIDTH, HEIGHT = 1920, 1080
FRAMES = 64  # 133 MB a clip: more than a card's cache holds
_PHOTO_THRESHOLDS = (0, 50), (50, 150)
_CARD_BURST = 32  # frames enqueued before each wait

Pair = tuple[int, int]
Call = Callable[[], object]
Prepare = Callable[[Any, int, int, Any], Call]  # from image, low, high and out; only the call is timed
Check = Callable[[Array, Array], str]


@dataclass(frozen=True)
class Clip:
    name: str
    stack: Array  # an image's four mirror images, over and over
    edges: dict[Pair, Array]  # of those four


def clip_of(name: str, image: Array, thresholds: Sequence[Pair]) -> Clip:
    mirrored = np.array([image, image[::-1], image[:, ::-1], image[::-1, ::-1]], order="C")
    edges = {pair: np.stack([opencv.load().Canny(one, *pair) for one in mirrored]) for pair in thresholds}
    return Clip(name, np.tile(mirrored, (FRAMES // len(mirrored), 1, 1)), edges)


def photo_clips(run: Run) -> list[Clip]:
    paths = run.files("photos/*.jpg")
    return [clip_of(path.stem, opencv.grey_photo(path, WIDTH, HEIGHT), _PHOTO_THRESHOLDS) for path in paths]


def plainly(canny: Callable[[Any, int, int, Any], object]) -> Prepare:
    return lambda *arguments: functools.partial(canny, *arguments)


def _without_python(whole: Call) -> Call:
    """Repeats the C call that `whole` makes: the package's own work can outlast a frame on a card."""
    function = lib.canny
    with mock.patch.object(lib, "canny", side_effect=function) as recorder:
        whole()
    arguments = recorder.call_args.args

    def call() -> None:
        if status := function(*arguments):
            raise RuntimeError(f"gpuimg_canny failed with status {status}")

    return call


class Timer:
    """Times ways to find edges on clips, which it holds in one kind of memory."""

    def __init__(self, run: Run, clips: list[Clip], memory: Memory) -> None:
        self._run, self._memory = run, memory
        self._inputs = [(clip, memory.upload(clip.stack)) for clip in clips]
        self._out = memory.upload(np.ones(clips[0].stack.shape, np.uint8))

    def time(
        self, who: str, device: str, prepare: Prepare, check: Check = check_equal, frames: int = 1
    ) -> Row:
        parts, verdict = {}, ""
        for clip, stack in self._inputs:
            for pair, edges in clip.edges.items():
                ms, verdict = self._time_case(prepare, check, frames, stack, pair, edges)
                parts[f"{clip.name} {pair}"] = ms
        ms = statistics.geometric_mean(parts.values())
        row = Row(who, device, self._memory.name, ms, verdict, frames=frames, parts=parts)
        self._run.rows.append(row)
        return row

    def time_gpuimg(
        self, context: gpuimg.Context, device: str, threads: int | None, frames: int = 1, sigma: float = 0
    ) -> Row:
        blur: Any = {"sigma": sigma} if sigma else {}

        def prepare(image: Any, low: int, high: int, out: Any) -> Call:
            whole = functools.partial(gpuimg.canny, image, low, high, out=out, context=context, **blur)
            return _without_python(whole) if self._enqueues(frames) else whole

        row = self.time(OURS, device, prepare, frames=frames)
        row.threads = threads
        sent = self._inputs[0][0].stack[0].nbytes
        row.floor_ms = floor_ms(device, threads, row.memory, sent + WIDTH * HEIGHT, sent)
        return row

    def _enqueues(self, frames: int) -> bool:
        return self._memory.name == "card" and frames == 1

    def _time_case(
        self, prepare: Prepare, check: Check, frames: int, stack: Any, pair: Pair, edges: Array
    ) -> tuple[float, str]:
        memory = self._memory
        outs = memory.frames(self._out)
        sources, targets = (memory.frames(stack), outs) if frames == 1 else ([stack], [self._out])
        calls = [prepare(source, *pair, target) for source, target in zip(sources, targets, strict=True)]

        def step(number: int) -> None:
            calls[number % len(calls)]()

        step(0)
        verdicts = [check(memory.download(outs[i]), edges[i % len(edges)]) for i in range(frames)]
        burst = _CARD_BURST if self._enqueues(frames) else 1
        return median_ms(step, self._run.settings.seconds, memory.wait, burst) / frames, verdicts[0]
