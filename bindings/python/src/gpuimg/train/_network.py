"""Tesseract's network in PyTorch, with the engine's rounding to int8."""

import functools
import math
import os
import shutil
from collections.abc import Sequence
from importlib.util import find_spec

import torch
from torch import Tensor
from torch.nn import functional

from ._alphabet import UNKNOWN
from ._layers import LARGEST_WEIGHT
from ._model import POOL, Shape

_GUESSES = 4  # for an unknown character


@functools.cache
def has_kernels(device: torch.device) -> bool:
    """They need an NVIDIA GPU with bfloat16, and a C compiler for Triton to start them with."""
    if device.type != "cuda" or torch.version.hip or not find_spec("triton") or torch.__version__ < (2, 4):
        return False
    has_compiler = "CC" in os.environ or any(map(shutil.which, ("gcc", "clang")))
    return has_compiler and torch.cuda.get_device_capability(device) >= (8, 0)


def rounded_weights(weights: Tensor) -> Tensor:
    scales = weights.abs().amax(1, keepdim=True).clamp_min(1e-8) / LARGEST_WEIGHT
    return (weights / scales).round() * scales


def _rounded(values: Tensor) -> Tensor:
    """The gradient passes as if nothing had been rounded."""
    return values + ((values * 127).round() / 127 - values).detach()


def _lstm(inputs: Tensor, weights: Tensor, only_last: bool = False) -> Tensor:
    if has_kernels(inputs.device):
        from ._kernels import Lstm

        return Lstm.apply(inputs, weights, only_last)
    _, count, width = inputs.shape
    matrix = torch.cat([weights[gate::4] for gate in (1, 2, 0, 3)])  # PyTorch has the candidate third
    parts = matrix[:, :width], matrix[:, width:-1], matrix[:, -1], torch.zeros_like(matrix[:, -1])
    zeros = inputs.new_zeros(1, count, len(weights) // 4)
    arrays = [part.contiguous() for part in parts]
    learns = torch.is_grad_enabled()
    outputs, last, _ = torch.lstm(inputs, (zeros, zeros), arrays, True, 1, 0.0, learns, False, False)
    return _rounded(last if only_last else outputs)


def _features(strips: Tensor, steps: Tensor, weights: Tensor, window: int) -> Tensor:
    """By row, step and line, and feature. One product gives the convolution at all places of a pool."""
    lines, height, width = strips.shape
    reach, side = window // 2, window + POOL - 1
    framed = strips.new_empty(lines, height + 2 * reach, width + 2 * reach).uniform_(-1, 1)
    inner = framed[:, reach : reach + height, reach : reach + width]
    is_line = torch.arange(width, device=strips.device) < POOL * steps[:, None, None]
    inner.copy_(torch.where(is_line, strips, inner))
    patches = framed.unfold(1, side, POOL).unfold(2, side, POOL).permute(1, 2, 0, 3, 4).reshape(-1, side**2)
    taps = weights[:, :-1].reshape(-1, window, window).transpose(1, 2)  # stored column by column
    placed = [
        functional.pad(taps, (x, POOL - 1 - x, y, POOL - 1 - y)) for y in range(POOL) for x in range(POOL)
    ]
    aligned = (0, -(side**2) % 8)  # for the tensor cores
    sums = functional.pad(patches, aligned) @ functional.pad(torch.cat(placed).flatten(1), aligned).T
    pooled = sums.view(-1, POOL**2, len(weights)).max(1).values
    return _rounded(torch.tanh(pooled + weights[:, -1])).view(height // POOL, -1, len(weights))


def run_network(shape: Shape, weights: Sequence[Tensor], strips: Tensor, steps: Tensor) -> Tensor:
    """Log probabilities by step, line and label. `strips` is by line, row and column, from -1 for black."""
    convolution, down, *along, labels = weights
    longest = strips.shape[2] // POOL
    values = _lstm(_features(strips, steps, convolution, shape.window), down, only_last=True).view(
        longest, len(strips), -1
    )
    times = torch.arange(longest, device=strips.device)[:, None]
    mirror = torch.where(times < steps, steps - 1 - times, times)[:, :, None]

    def reverse(values: Tensor) -> Tensor:
        return values.gather(0, mirror.expand_as(values))

    for matrix, backwards in zip(along, shape.backwards, strict=True):
        values = reverse(_lstm(reverse(values), matrix)) if backwards else _lstm(values, matrix)
    return functional.linear(values, labels[:, :-1].contiguous(), labels[:, -1]).log_softmax(2)


def _plain_ctc(
    log_probabilities: Tensor, labels: Tensor, steps: Tensor, counts: Tensor, blank: int
) -> Tensor:
    if has_kernels(steps.device):
        from ._kernels import ctc

        return ctc(log_probabilities, labels, steps, counts, blank)
    return functional.ctc_loss(log_probabilities, labels, steps, counts, blank, reduction="none")


def ctc_losses(
    log_probabilities: Tensor, labels: Tensor, steps: Tensor, counts: Tensor, blank: int
) -> Tensor:
    """An UNKNOWN label is met by a step that is evenly split between a few labels, whichever they are.

    So the engine gives that word a low confidence, and the words around it are read as ever.
    """
    longest, _, classes = log_probabilities.shape
    is_blank = torch.arange(classes, device=steps.device) == blank
    guesses = log_probabilities.masked_fill(is_blank, -math.inf).topk(_GUESSES, 2, sorted=False).values
    doubt = guesses.mean(2, keepdim=True) + math.log(_GUESSES)
    scores = torch.cat([log_probabilities, doubt], 2)
    # PyTorch's gradient is right only for probabilities that sum to 1.
    totals, is_step = scores.logsumexp(2), torch.arange(longest, device=steps.device)[:, None] < steps
    labels = labels.masked_fill(labels == UNKNOWN, classes)
    return _plain_ctc(scores - totals[:, :, None], labels, steps, counts, blank) - (totals * is_step).sum(0)
