"""An LSTM and CTC in Triton, for NVIDIA GPUs. Unlike PyTorch's own, they round as the engine does and take
lengths from the device, so that a whole step of training can be one CUDA graph.

An LSTM takes a launch for each time step, which fuses the product with the gates. A program has a
tile of sequences by cells, and is bound by the latency of reading its weights from L2.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

_IMPOSSIBLE = -1e30  # as a log probability; finite, so that differences of two are numbers
_OPERAND = torch.bfloat16
_CELLS_A_TILE = 16
_MANY_SEQUENCES = 2048


@triton.jit
def _tanh(x: tl.tensor) -> tl.tensor:
    return 2 * tl.sigmoid(2 * x) - 1


@triton.jit
def _split_gates(tile: tl.tensor, ROWS: tl.constexpr, TILE: tl.constexpr) -> tuple[tl.tensor, ...]:
    even, odd = tl.split(tl.reshape(tile, (ROWS, TILE, 2, 2)))
    candidate, forget = tl.split(even)
    admit, emit = tl.split(odd)
    return candidate, admit, forget, emit


@triton.jit
def _join_gates(
    candidate: tl.tensor,
    admit: tl.tensor,
    forget: tl.tensor,
    emit: tl.tensor,
    ROWS: tl.constexpr,
    TILE: tl.constexpr,
) -> tl.tensor:
    return tl.reshape(tl.join(tl.join(candidate, forget), tl.join(admit, emit)), (ROWS, 4 * TILE))


@triton.jit
def _activated(sums: tl.tensor, columns: tl.tensor) -> tl.tensor:
    gain = tl.where(columns % 4 == 0, 2.0, 1.0)  # tanh(x) is 2 sigmoid(2 x) - 1
    return gain * tl.sigmoid(gain * sums) + (1 - gain)


@triton.jit(do_not_specialize=["count"])
def _step_forward(
    operands: tl.tensor,
    weights: tl.tensor,
    scales: tl.tensor,
    sums: tl.tensor,
    states: tl.tensor,
    count: tl.tensor,
    WIDTH: tl.constexpr,
    CELLS: tl.constexpr,
    ROWS: tl.constexpr,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    """Writes the outputs to the start of the next step's operands, and the states after the last ones."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    cells = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    columns = tl.program_id(1) * 4 * TILE + tl.arange(0, 4 * TILE)[None, :]
    has_row, has_column = rows < count, columns < 4 * CELLS
    has_cell = has_row & (cells < CELLS)
    state = tl.load(states + rows * CELLS + cells, has_cell, 0.0)
    scale = tl.load(scales + columns, has_column, 0.0)
    total = tl.zeros((ROWS, 4 * TILE), tl.float32)
    for first in range(0, WIDTH, DEPTH):
        k = first + tl.arange(0, DEPTH)
        left = tl.load(operands + rows * WIDTH + k[None, :], has_row & (k[None, :] < WIDTH), 0.0)
        right = tl.load(weights + columns * WIDTH + k[:, None], has_column & (k[:, None] < WIDTH), 0.0)
        total = tl.dot(left, right, total)
    total *= scale
    tl.store(sums + rows * 4 * CELLS + columns, total, has_row & has_column)
    candidate, admit, forget, emit = _split_gates(_activated(total, columns), ROWS, TILE)
    state = tl.minimum(tl.maximum(forget * state + admit * candidate, -100.0), 100.0)
    tl.store(states + (count + rows) * CELLS + cells, state, has_cell)
    tl.store(operands + (count + rows) * WIDTH + cells, tl.floor(emit * _tanh(state) * 127 + 0.5), has_cell)


@triton.jit(do_not_specialize=["count"])
def _step_backward(
    by_sum: tl.tensor,
    transposed: tl.tensor,
    from_above: tl.tensor,
    sums: tl.tensor,
    states: tl.tensor,
    carried: tl.tensor,
    count: tl.tensor,
    CELLS: tl.constexpr,
    ROWS: tl.constexpr,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    """Writes this step's gradients, from those of the next step, which follow them in `by_sum`."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    cells = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    columns = tl.program_id(1) * 4 * TILE + tl.arange(0, 4 * TILE)[None, :]
    has_row = rows < count
    gate_at, has_gate = rows * 4 * CELLS + columns, has_row & (columns < 4 * CELLS)
    cell_at, has_cell = rows * CELLS + cells, has_row & (cells < CELLS)
    by_output = tl.load(from_above + cell_at, has_cell, 0.0)
    total = tl.load(sums + gate_at, has_gate, 0.0)
    before = tl.load(states + cell_at, has_cell, 0.0)
    after = tl.load(states + count * CELLS + cell_at, has_cell, 0.0)
    by_state = tl.load(carried + cell_at, has_cell, 0.0)
    for first in range(0, 4 * CELLS, DEPTH):
        k = first + tl.arange(0, DEPTH)
        has_k = k < 4 * CELLS
        left = tl.load(by_sum + (count + rows) * 4 * CELLS + k[None, :], has_row & has_k[None, :], 0.0)
        right = tl.load(transposed + cells * 4 * CELLS + k[:, None], (cells < CELLS) & has_k[:, None], 0.0)
        by_output = tl.dot(left, right, by_output)
    candidate, admit, forget, emit = _split_gates(_activated(total.to(tl.float32), columns), ROWS, TILE)
    squashed = _tanh(after)
    by_state += by_output * emit * (1 - squashed * squashed)
    gradients = _join_gates(
        by_state * admit * (1 - candidate * candidate),
        by_state * candidate * admit * (1 - admit),
        by_state * before * forget * (1 - forget),
        by_output * squashed * emit * (1 - emit),
        ROWS,
        TILE,
    )
    tl.debug_barrier()  # several threads may have read what one now overwrites
    tl.store(carried + cell_at, by_state * forget, has_cell)
    tl.store(by_sum + gate_at, gradients, has_gate)


def _tiling(count: int, cells: int, deepest: int) -> tuple[tuple[int, int], dict[str, int]]:
    rows, depth = (64, 64) if count >= _MANY_SEQUENCES else (16, deepest)
    grid = triton.cdiv(count, rows), triton.cdiv(cells, _CELLS_A_TILE)
    return grid, {"CELLS": cells, "ROWS": rows, "TILE": _CELLS_A_TILE, "DEPTH": depth}


class Lstm(torch.autograd.Function):
    """Of inputs by step, sequence and feature, and a matrix as Model.weights gives it, both rounded to int8.

    A step's operands are the last outputs, the inputs and a constant for the bias. They and the weights are
    whole numbers up to 127, which bfloat16 holds exactly, so the sums are the engine's.
    """

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Tensor, only_last: bool) -> Tensor:
        (steps, count, features), cells = inputs.shape, len(weights) // 4
        width = triton.cdiv(cells + features + 1, 16) * 16
        padding = weights.new_zeros(4 * cells, width - weights.shape[1])
        weights = torch.cat([weights[:, features:-1], weights[:, :features], weights[:, -1:], padding], 1)
        unit = weights.abs().amax(1).clamp_min(1e-8) / 127
        whole, scales = (weights / unit[:, None]).round().to(_OPERAND), unit / 127
        operands = inputs.new_empty(steps + 1, count, width, dtype=_OPERAND)
        operands[0, :, :cells].zero_()
        operands[:, :, cells + features :].fill_(127)
        torch.mul(inputs, 127, out=operands[:steps, :, cells : cells + features])
        sums = inputs.new_empty(steps, count, 4 * cells, dtype=torch.float16)
        states = inputs.new_empty(steps + 1, count, cells)
        states[0].zero_()
        grid, sizes = _tiling(count, cells, 128)
        for step in range(steps):
            _step_forward[grid](
                operands[step], whole, scales, sums[step], states[step], count, width, **sizes
            )
        context.save_for_backward(weights.to(_OPERAND), operands, sums, states)
        context.features = features
        outputs = operands[steps if only_last else 1 :, :, :cells]
        return outputs.to(torch.float32, copy=True).div_(127)

    @staticmethod
    def backward(context: Any, from_above: Tensor) -> tuple[Tensor, Tensor, None]:
        weights, operands, sums, states = context.saved_tensors
        steps, (_, count, cells), end = len(sums), states.shape, states.shape[2] + context.features
        carried, nothing = torch.zeros_like(states[0]), torch.zeros_like(states[0])
        by_output = [nothing] * (steps - len(from_above)) + list(from_above.contiguous())
        by_sum = operands.new_empty(steps + 1, count, 4 * cells)
        by_sum[steps].zero_()
        transposed = weights[:, :cells].T.contiguous()
        grid, sizes = _tiling(count, cells, 256 if cells > 96 else 128)
        for step in reversed(range(steps)):
            arrays = by_sum[step], transposed, by_output[step], sums[step], states[step], carried
            _step_backward[grid](*arrays, count, **sizes)
        by_sum = by_sum[:steps].flatten(0, 1)
        by_weight = (by_sum.T @ operands[:steps].flatten(0, 1)).float() / 127
        by_input = (by_sum @ weights[:, cells:end]).float().view(steps, count, -1)
        return (
            by_input,
            torch.cat([by_weight[:, cells:end], by_weight[:, :cells], by_weight[:, end, None]], 1),
            None,
        )


@triton.jit(do_not_specialize=["longest", "lines", "labels"])
def _sum_paths(
    log_probabilities: tl.tensor,
    spellings: tl.tensor,
    steps: tl.tensor,
    counts: tl.tensor,
    sums: tl.tensor,
    longest: tl.tensor,
    lines: tl.tensor,
    labels: tl.tensor,
    PLACES: tl.constexpr,
    IMPOSSIBLE: tl.constexpr,
) -> None:
    """CTC's forward variables of one line, or its backward ones. Both include the step's own probability."""
    line, backwards = tl.program_id(0), tl.program_id(1)
    way = 1 - 2 * backwards
    length = tl.load(steps + line).to(tl.int32)
    places = 2 * tl.load(counts + line).to(tl.int32) + 1
    order = tl.arange(0, PLACES)
    is_live = order < places
    place = backwards * (places - 1) + way * order
    label = tl.load(spellings + line * PLACES + place, is_live, 0)
    may_skip = is_live & (order >= 2)
    may_skip = may_skip & (label != tl.load(spellings + line * PLACES + place - 2 * way, may_skip, 0))
    arriving = tl.where(order < 2, 0.0, IMPOSSIBLE)
    index = 0
    while index < length:
        step = backwards * (length - 1) + way * index
        stay = arriving + tl.load(log_probabilities + (step * lines + line) * labels + label)
        row = sums + ((backwards * lines + line) * longest + step) * PLACES + place
        tl.store(row, stay, is_live)
        tl.debug_barrier()
        advance = tl.load(row - way, is_live & (order >= 1), IMPOSSIBLE)
        skip = tl.load(row - 2 * way, may_skip, IMPOSSIBLE)
        most = tl.maximum(stay, tl.maximum(advance, skip))
        arriving = most + tl.log(tl.exp(stay - most) + tl.exp(advance - most) + tl.exp(skip - most))
        index += 1


def ctc(log_probabilities: Tensor, labels: Tensor, steps: Tensor, counts: Tensor, blank: int) -> Tensor:
    """Each line's loss, as torch.nn.functional.ctc_loss gives it. Every line must have steps enough."""
    longest, lines, classes = log_probabilities.shape
    by_line = log_probabilities.transpose(0, 1)
    with torch.no_grad():
        places = max(triton.next_power_of_2(2 * labels.shape[1] + 1), 128)
        spellings = labels.new_full((lines, places), blank)
        spellings[:, 1 : 2 * labels.shape[1] : 2] = labels
        sums = by_line.new_full((2, lines, longest, places), _IMPOSSIBLE)
        arrays = (array.contiguous() for array in (log_probabilities, spellings, steps, counts))
        _sum_paths[lines, 2](*arrays, sums, longest, lines, classes, places, _IMPOSSIBLE)
        through = sums[0] + sums[1] - by_line.gather(2, spellings[:, None].expand(-1, longest, -1))
        is_step = torch.arange(longest, device=steps.device) < steps[:, None]
        is_label = spellings[:, :, None] == torch.arange(classes, device=steps.device)
        shares = (through.softmax(2) * is_step[:, :, None]) @ is_label.float()
        losses = -through[:, 0].logsumexp(1)
    # This has the loss's gradient.
    expected = -(shares * by_line).sum((1, 2))
    return losses + (expected - expected.detach())
