"""Lines of text on their way to the network: pixels, where the text is in them, and its labels."""

import enum
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from ._alphabet import least_steps
from ._model import POOL

Ink = NDArray[np.uint8]  # 0 is paper

# Of a canvas, in pixels.
ROWS = 64
BASELINE = 43
CAPITAL = 27
# The engine's proportions (lib/ocr/layout/line_shapes.cpp), in x-heights.
MARGIN = 0.5
MARGIN_BESIDE = 0.17
USUAL_CAPITAL = 1.45
USUAL_DESCENT = 0.42
ACCENT = 0.4
DEEP_TAIL = 0.2


class Medium(enum.IntEnum):
    """Decides what damage a line gets."""

    REAL = 0
    BOOK = 1
    SCAN = 2
    FAX = 3
    RECEIPT = 4
    TYPED = 5
    DIGITAL = 6
    SCREEN = 7
    SMALL = 8  # a page that was shrunk for the web
    HEADING = 9  # of a poster, a slide or a cover


class Place(NamedTuple):
    """Of the text on a canvas, without margins."""

    left: float
    right: float
    top: float
    bottom: float
    x_height: float
    capital: float
    stretch: float = 1  # to be applied to its width

    def steps(self, height: int) -> int:
        pitch = (self.bottom - self.top + 2 * MARGIN * self.x_height) / height
        width = self.right - self.left + 2 * MARGIN_BESIDE * self.x_height
        return max(round(width * self.stretch / pitch / POOL), 1)


@dataclass(frozen=True)
class Line:
    canvas: Ink
    place: Place
    labels: Sequence[int]
    medium: Medium
    is_legible: bool = True  # if not, only the number of its labels counts


class Batch(NamedTuple):
    canvases: Tensor  # by line, row and column
    places: Tensor  # the fields of a Place
    media: Tensor
    labels: Tensor  # padded
    counts: Tensor  # of labels
    least_steps: Tensor
    are_legible: Tensor

    def to(self, device: torch.device) -> "Batch":
        return Batch(*(array.to(device, non_blocking=True) for array in self))

    def select(self, lines: Tensor | slice) -> "Batch":
        return Batch(*(array[lines] for array in self))


class SizedBatch(NamedTuple):
    batch: Batch
    steps: int  # that no line may exceed
    damaged: int  # how many of the lines are to get damage


def batch_of(lines: Sequence[Line], width: int, most_labels: int) -> Batch:
    canvases = np.zeros((len(lines), ROWS, width), np.uint8)
    labels = np.zeros((len(lines), most_labels), np.int64)
    for index, line in enumerate(lines):
        canvases[index, :, : line.canvas.shape[1]] = line.canvas
        labels[index, : len(line.labels)] = line.labels
    return Batch(
        torch.from_numpy(canvases),
        torch.from_numpy(np.array([line.place for line in lines], np.float32)),
        torch.tensor([int(line.medium) for line in lines]),
        torch.from_numpy(labels),
        torch.tensor([len(line.labels) for line in lines]),
        torch.tensor([max(least_steps(line.labels), 1) for line in lines]),
        torch.tensor([line.is_legible for line in lines]),
    )
