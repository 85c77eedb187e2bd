"""The batch for each step of training, and the lines that are held back from it."""

import itertools
import math
import os
import random
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import torch
from torch import Tensor
from torch.utils.data import DataLoader

from ._alphabet import UNKNOWN
from ._drawing import Drawing
from ._errors import TrainingError
from ._lines import Batch, Line, SizedBatch, batch_of
from ._strips import cut_strips

_LEAST_LINES_A_GROUP = 100
_MOST_GROUPS = 8
_ROOM_TO_STRETCH = 1.03
_LONG_LINE = 500  # steps; a batch of longer ones has fewer
_SHARE_DAMAGED = 0.25  # real lines have their own damage already
_MOST_BYTES_ON_DEVICE = 1 << 30
_HELD_BACK_A_BATCH = 256
# Drawing is slower than training, so each batch is used several times, some steps apart and damaged afresh.
_USES = 4
_LAG = 4


@dataclass(frozen=True)
class HeldBack:
    strips: Tensor
    steps: Tensor
    labels: Tensor
    counts: Tensor


class Source(Protocol):
    def batches(self, first: int) -> Iterator[SizedBatch]:
        """The same for a step whichever step they start from."""

    def held_back(self) -> list[HeldBack]: ...


class Drawer(Protocol):
    def __getitem__(self, number: int) -> SizedBatch: ...


def _sized(lines: Sequence[Line], height: int) -> SizedBatch:
    width = -(-max(line.canvas.shape[1] for line in lines) // 8) * 8
    batch = batch_of(lines, width, max(len(line.labels) for line in lines))
    return SizedBatch(batch, round(max(line.place.steps(height) for line in lines) * _ROOM_TO_STRETCH), 0)


def _can_be_judged(batch: Batch) -> Tensor:
    return batch.are_legible & (batch.labels != UNKNOWN).all(1)


def _cut(sized: SizedBatch, height: int, device: torch.device) -> HeldBack:
    batch = sized.batch.to(device)
    arrays = *cut_strips(batch, height, sized.steps, sized.damaged), batch.labels, batch.counts
    return HeldBack(*(array[_can_be_judged(batch)] for array in arrays))


class RealSource:
    """Lines of similar length go together."""

    def __init__(
        self,
        lines: Sequence[Line],
        held: Sequence[Line],
        height: int,
        batch: int,
        seed: int,
        device: torch.device,
    ) -> None:
        self._height, self._batch, self._seed, self._device = height, batch, seed, device
        self._held, lines = (
            sorted(part, key=lambda line: line.place.steps(height)) for part in (held, lines)
        )
        count = min(max(len(lines) // _LEAST_LINES_A_GROUP, 1), _MOST_GROUPS)
        ends = [len(lines) * index // count for index in range(count + 1)]
        self._groups = [_sized(lines[start:end], height) for start, end in itertools.pairwise(ends)]
        if sum(group.batch.canvases.numel() for group in self._groups) < _MOST_BYTES_ON_DEVICE:
            self._groups = [group._replace(batch=group.batch.to(device)) for group in self._groups]

    def batches(self, first: int) -> Iterator[SizedBatch]:
        for step in range(first, 1 << 62):
            dice = random.Random(f"{self._seed} {step}")
            group, steps, _ = dice.choice(self._groups)
            size, count = max(min(self._batch, self._batch * _LONG_LINE // steps), 1), len(group.counts)
            chosen = dice.sample(range(count), size) if size <= count else dice.choices(range(count), k=size)
            lines = torch.tensor(chosen).to(group.counts.device, non_blocking=True)
            yield SizedBatch(group.select(lines).to(self._device), steps, math.ceil(size * _SHARE_DAMAGED))

    def held_back(self) -> list[HeldBack]:
        parts = (
            self._held[at : at + _HELD_BACK_A_BATCH] for at in range(0, len(self._held), _HELD_BACK_A_BATCH)
        )
        return [_cut(_sized(part, self._height), self._height, self._device) for part in parts]


def _leave_process_group(_worker: int) -> None:
    """A signal to stop then reaches only the trainer, which saves a checkpoint."""
    os.setpgid(0, 0)


def _unchanged(batch: SizedBatch) -> SizedBatch:
    return batch


@dataclass(frozen=True)
class DrawnSource:
    drawing: Drawer
    held: Drawer  # of another part of the text
    height: int
    workers: int
    device: torch.device

    def _load(self, drawing: Drawer, numbers: range) -> Iterator[SizedBatch]:
        loader: Iterable[SizedBatch] = DataLoader(
            drawing,
            batch_size=None,
            sampler=numbers,
            num_workers=self.workers,
            collate_fn=_unchanged,
            pin_memory=self.device.type == "cuda",
            worker_init_fn=_leave_process_group,
        )
        return iter(loader)

    def batches(self, first: int) -> Iterator[SizedBatch]:
        drawn = enumerate(self._load(self.drawing, range(first // _USES, 1 << 62)), first // _USES)
        recent: dict[int, SizedBatch] = {}
        for step in range(first, 1 << 62):
            oldest = step // _USES
            wanted = oldest + step % _USES * _LAG
            while wanted not in recent:
                number, sized = next(drawn)
                recent[number] = sized._replace(batch=sized.batch.to(self.device))
            recent.pop(oldest - 1, None)
            yield recent[wanted]

    def held_back(self) -> list[HeldBack]:
        drawn = self._load(self.held, range(Drawing.KINDS_OF_BATCH))
        held = [_cut(sized, self.height, self.device) for sized in drawn if _can_be_judged(sized.batch).any()]
        if not any(part.counts.any() for part in held):
            raise TrainingError("the model can spell no line of the text; leave out --keep-characters")
        return held
