"""The twin of lib/denoise/automatic/network.cpp, for batches of sights of different sizes."""

from pathlib import Path
from typing import Any

import torch
from shards import NUMBERS, SIGHTS, SPECTRA
from torch.nn import functional

Tensor = Any

# As Answers in network.hpp.
IS_BEST, DOES_GOOD, CHOICES, SIZES = slice(0, 4), slice(4, 8), slice(8, 11), slice(11, 15)
_LAYERS, _INPUTS, _CHANNELS, _HIDDEN = 5, 8, 32, 96
_SCALE_OF_NUMBERS = 0.25


def new_network() -> Any:
    """The convolutions of one sight after the other, and then the dense layers."""
    layers = [
        torch.nn.Conv2d(_CHANNELS if i % _LAYERS else _INPUTS, _CHANNELS, (2, 4), 2, (0, 1))
        for i in range(len(SIGHTS) * _LAYERS)
    ]
    widths = (2 * len(SIGHTS) * _LAYERS * _CHANNELS + NUMBERS, _HIDDEN, _HIDDEN, SIZES.stop)
    layers += map(torch.nn.Linear, widths, widths[1:])
    for layer in layers[:-1]:
        torch.nn.init.kaiming_normal_(layer.weight)
    layers[-1].bias.data[SIZES] = torch.tensor([0, 4.5, 7, 7.5])
    return torch.nn.ModuleList(layers)


def _squashed(values: Tensor, half: Tensor) -> Tensor:
    return torch.nan_to_num(values / (values.abs() + half))


def _inputs(bins: Tensor, rows: Tensor, step: Tensor, light: Tensor) -> Tensor:
    across = functional.pad(bins.diff(dim=2), (0, 1))
    along = functional.pad(bins.diff(dim=1), (0, 0, 0, 1))
    fine = _squashed(across, 0.3 * step)
    channels = [
        fine,
        _squashed(across, 3 * step),
        _squashed(along, 0.3 * step),
        _squashed(along, 3 * step),
        _squashed(bins, light),
        _squashed(across, 2 * step * (bins.clamp(min=0) + 0.03) / light),
        (fine.sum(1, keepdim=True) / rows).expand_as(fine),
        ~bins.isnan() * (0.5 + torch.arange(bins.shape[1], device=bins.device)[:, None] / rows),
    ]
    return torch.stack(channels, 3).permute(0, 3, 1, 2)


def _within(values: Tensor, rows: Tensor, columns: Tensor) -> Tensor:
    y, x = (torch.arange(side, device=values.device) for side in values.shape[2:])
    return values * ((y[:, None] < rows) & (x < columns))[:, None]


def _pooled(network: Any, sights: list[Tensor], sizes: Tensor, numbers: Tensor) -> Tensor:
    """The sights are padded with NaN, and `sizes` holds the rows and columns of each."""
    pooled = []
    for i, bins in enumerate(sights):
        rows, columns = sizes[:, i, 0, None, None], sizes[:, i, 1, None, None]
        step, light = (
            (1, 3) if i >= SPECTRA else numbers[:, 5 + 6 * i : 7 + 6 * i, None, None].exp().unbind(1)
        )
        values = _within(_inputs(bins, rows, step, light), rows, columns)
        means, maxima = [], []
        for k in range(_LAYERS):
            rows, columns = (rows + 1) // 2, (columns + 1) // 2
            with torch.autocast(bins.device.type, torch.bfloat16, enabled=bins.is_cuda):
                values = _within(network[i * _LAYERS + k](values).relu(), rows, columns)
            means.append(values.sum((2, 3), dtype=torch.float32) / (rows * columns)[:, 0])
            maxima.append(values.amax((2, 3)).float())
        pooled += means + maxima
    return torch.cat(pooled, 1)


def answers(network: Any, sights: list[Tensor], sizes: Tensor, numbers: Tensor, dropout: float = 0) -> Tensor:
    values = torch.cat(
        [functional.dropout(_pooled(network, sights, sizes, numbers), dropout), _SCALE_OF_NUMBERS * numbers],
        1,
    )
    return network[-1](network[-2](network[-3](values).relu()).relu())


def export(network: Any, path: Path) -> None:
    """Each layer's biases and then its weights, whose output varies fastest."""
    parts = []
    for layer in network:
        weights = layer.weight.permute(2, 3, 1, 0) if layer.weight.ndim == 4 else layer.weight.T.clone()
        if layer is network[-3]:
            weights[-NUMBERS:] *= _SCALE_OF_NUMBERS
        parts += [layer.bias, weights.flatten()]
    halves = torch.cat(parts).detach().cpu().bfloat16().view(torch.int16)
    path.write_bytes(halves.numpy().astype("<i2").tobytes())
