"""Narrows the stock network, and trains it on drawn lines."""

import sys
from pathlib import Path

from gpuimg.train._command import _open_device
from gpuimg.train._material import Material
from gpuimg.train._model import Model
from gpuimg.train._options import parse_options
from gpuimg.train._sources import DrawnSource
from gpuimg.train._training import Training

from .drawing import Drawing, typefaces
from .narrowing import HEIGHT, narrow
from .text import compose

_STEPS = 40_000
_SEED = 0
_BATCH = 512
_TEXT = 6_000_000  # characters
_HELD_BACK = 100_000
_WORKERS = 8


def train(work: Path) -> None:
    inputs, output = work / "inputs/chi_sim", work / "tuned/chi_sim.traineddata"
    output.parent.mkdir(exist_ok=True)
    model = Model(work / "inputs/chi_sim.traineddata")
    narrow(model)
    text, faces = compose(inputs, model.alphabet, _TEXT, _SEED), typefaces(inputs / "fonts", model.alphabet)
    drawing, held = (
        Drawing(part, faces, model.alphabet, HEIGHT, _BATCH)
        for part in (text[_HELD_BACK:], text[:_HELD_BACK])
    )
    device = _open_device("auto")
    material = Material({"drawn": DrawnSource(drawing, held, HEIGHT, _WORKERS, device)}, _BATCH, 0, 0)
    options = parse_options(["--from", "chi_sim", "-o", str(output), "--steps", str(_STEPS), str(inputs)])
    Training(options, model, material, device, lambda message: print(message, file=sys.stderr)).run()
