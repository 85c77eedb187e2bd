"""Filters on a stack of images, by line, row and column. Each line has its own parameters, shaped (n, 1, 1).

Nothing here waits for the device or, after a first call, copies to it, so all of it fits in a CUDA graph.
"""

import functools
import math

import torch
from torch import Tensor
from torch.nn import functional

_BLOCK = 8


@functools.cache
def constant(values: tuple[float, ...], device: torch.device) -> Tensor:
    return torch.tensor(values, dtype=torch.float32, device=device)


class Dice:
    """Gives a random number for each line."""

    def __init__(self, media: Tensor) -> None:
        self._media = media[:, None, None]

    def uniform(self, least: float = 0, most: float = 1) -> Tensor:
        return torch.empty_like(self._media, dtype=torch.float32).uniform_(least, most)

    def normal(self, mean: float, deviation: float) -> Tensor:
        return torch.empty_like(self._media, dtype=torch.float32).normal_(mean, deviation)

    def by_medium(self, values: tuple[float, ...]) -> Tensor:
        return constant(values, self._media.device)[self._media]

    def chance(self, probability: float | tuple[float, ...]) -> Tensor:
        return self.uniform() < (
            self.by_medium(probability) if isinstance(probability, tuple) else probability
        )


def indices(count: int, like: Tensor) -> Tensor:
    return torch.arange(count, dtype=torch.float32, device=like.device)


def smooth_noise(like: Tensor, across: float, down: float) -> Tensor:
    """With a deviation of about 1, and features of about that many pixels."""
    lines, rows, columns = like.shape
    coarse = like.new_empty(1, 1, math.ceil(lines * rows / down), math.ceil(columns / across)).normal_(0, 1.5)
    return functional.interpolate(coarse, (lines * rows, columns), mode="bilinear").view_as(like)


def _gaussian(distances: Tensor, sigma: Tensor) -> Tensor:
    return (-0.5 * (distances / sigma.clamp_min(0.05)) ** 2).softmax(-1)


def blur(images: Tensor, across: Tensor, down: Tensor, reach: int) -> Tensor:
    """Gaussian, with these deviations."""
    lines, rows, _ = images.shape
    taps = _gaussian(indices(2 * reach + 1, images) - reach, across)
    images = functional.conv2d(images[None], taps[:, None], padding=(0, reach), groups=lines)[0]
    places = indices(rows, images)
    return _gaussian(places[:, None] - places, down) @ images


def sample(images: Tensor, x: Tensor, y: Tensor) -> Tensor:
    """Bilinear; the middle of the first pixel is at 0.5. The coordinates broadcast against each other."""
    _, rows, columns = images.shape
    grid = torch.stack(torch.broadcast_tensors(x * (2 / columns) - 1, y * (2 / rows) - 1), 3)
    return functional.grid_sample(images[:, None], grid, padding_mode="border", align_corners=False)[:, 0]


def jpeg(images: Tensor, coarseness: Tensor) -> Tensor:
    """Rounds the cosine transform of each block. Greys are from 0 to 1; a coarseness of 1 is quality 50."""
    lines, rows, columns = images.shape
    order = indices(_BLOCK, images)
    cosines = functional.normalize(torch.cos(order[:, None] * (order + 0.5) * (math.pi / _BLOCK)))
    transform = torch.kron(cosines, cosines)
    quanta = (11 + 2.2 * (order[:, None] + order) ** 1.6).clamp_max(110).flatten() / 255 * coarseness
    blocks = images.view(lines, rows // _BLOCK, _BLOCK, columns // _BLOCK, _BLOCK).transpose(2, 3)
    spectra = blocks.reshape(lines, -1, _BLOCK**2) @ transform.T
    decoded = ((spectra / quanta).round() * quanta) @ transform
    return decoded.view(blocks.shape).transpose(2, 3).reshape_as(images)
