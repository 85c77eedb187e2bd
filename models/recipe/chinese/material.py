"""The drawn lines to learn from, in place of those that the trainer would draw."""

from pathlib import Path

import torch
from gpuimg.train._material import Material
from gpuimg.train._model import Model
from gpuimg.train._sources import DrawnSource

from .drawing import Drawing, typefaces
from .text import compose

_SEED = 0
_TEXT = 6_000_000  # characters
_HELD_BACK = 100_000


def gather(inputs: Path, model: Model, batch: int, workers: int, device: torch.device) -> Material:
    alphabet, height = model.alphabet, model.shape.height
    text, faces = compose(inputs, alphabet, _TEXT, _SEED), typefaces(inputs / "fonts", alphabet)
    drawing, held = (
        Drawing(part, faces, alphabet, height, batch) for part in (text[_HELD_BACK:], text[:_HELD_BACK])
    )
    return Material({"drawn": DrawnSource(drawing, held, height, workers, device)}, batch, 0, 0)
