"""The filter of gabor at sizes near 2048^2, with the default boundary, each over its time at 2048^2."""

import functools
from typing import Any

import gpuimg
import numpy as np

from harness.checks import check_close
from harness.denoising import ITERATIONS, SIDE, STRIPES, striped_photo, time_gpuimg
from harness.run import Row, Run

_CASES = (  # width, height and boundary; the first two are what the others are set against
    (SIDE, SIDE, "periodic"),
    (SIDE, SIDE, "reflect"),
    (2039, 2039, "reflect"),
    (2000, 2111, "reflect"),
    (2111, 2000, "reflect"),
)


def measure(run: Run) -> None:
    photo = np.pad(striped_photo(run), (0, SIDE // 8), "symmetric")
    squares: list[Row] = []
    for width, height, boundary in _CASES:
        image = photo[:height, :width]
        options: dict[str, Any] = {"filters": [STRIPES], "iterations": ITERATIONS, "boundary": boundary}
        expected = gpuimg.denoise(image, device="cpu", precision="f64", **options)
        for row in time_gpuimg(run, image, functools.partial(check_close, expected=expected), options):
            row.case = f"{width}x{height} {boundary}"
            for square in squares:
                if (square.device, square.threads, square.memory) == (row.device, row.threads, row.memory):
                    row.ratios[f"time / {square.case}"] = row.ms / square.ms
            if width == SIDE:
                squares.append(row)
