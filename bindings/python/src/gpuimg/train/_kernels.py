"""An LSTM and CTC in Triton, for NVIDIA GPUs. Unlike PyTorch's own, they round as the engine does and take
lengths from the device, so that a whole step of training can be one CUDA graph.

An LSTM takes a launch for each time step, which fuses the recurrent product with the gates. A program has a
tile of sequences by cells, and is bound by the latency of reading its weights from L2.
"""

from typing import Any

import torch
import triton
import triton.language as tl
from torch import Tensor

_IMPOSSIBLE = -1e30  # as a log probability; finite, so that differences of two are numbers
_CELLS_A_TILE = 16
_MAny_SEQUENCES = 2048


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


@triton.jit(do_not_specialize=["count"])
def _step_forward(
    gates: tl.tensor,
    weights: tl.tensor,
    outputs: tl.tensor,
    states: tl.tensor,
    count: tl.tensor,
    CELLS: tl.constexpr,
    ROWS: tl.constexpr,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    """`gates` holds the inputs' share, and gets the activations. The others point at the step before."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    cells = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    columns = tl.program_id(1) * 4 * TILE + tl.arange(0, 4 * TILE)[None, :]
    gate_at, has_gate = gates + rows * 4 * CELLS + columns, (rows < count) & (columns < 4 * CELLS)
    cell_at, has_cell = rows * CELLS + cells, (rows < count) & (cells < CELLS)
    sums = tl.load(gate_at, has_gate, 0.0)
    state = tl.load(states + cell_at, has_cell, 0.0)
    for first in range(0, CELLS, DEPTH):
        k = first + tl.arange(0, DEPTH)
        last = tl.load(outputs + rows * CELLS + k[None, :], (rows < count) & (k[None, :] < CELLS), 0.0)
        part = tl.load(
            weights + columns * CELLS + k[:, None], (columns < 4 * CELLS) & (k[:, None] < CELLS), 0.0
        )
        sums = tl.dot(last, part, sums)
    active = tl.where(columns % 4 == 0, _tanh(sums), tl.sigmoid(sums))
    tl.store(gate_at, active, has_gate)
    candidate, admit, forget, emit = _split_gates(active, ROWS, TILE)
    state = tl.minimum(tl.maximum(forget * state + admit * candidate, -100.0), 100.0)
    tl.store(states + count * CELLS + cell_at, state, has_cell)
    tl.store(outputs + count * CELLS + cell_at, tl.floor(emit * _tanh(state) * 127 + 0.5) / 127, has_cell)


@triton.jit(do_not_specialize=["count"])
def _step_backward(
    gates: tl.tensor,
    transposed: tl.tensor,
    from_above: tl.tensor,
    states: tl.tensor,
    carried: tl.tensor,
    count: tl.tensor,
    CELLS: tl.constexpr,
    ROWS: tl.constexpr,
    TILE: tl.constexpr,
    DEPTH: tl.constexpr,
) -> None:
    """Replaces this step's activations by gradients, from those of the next step, which follow in `gates`."""
    rows = tl.program_id(0) * ROWS + tl.arange(0, ROWS)[:, None]
    cells = tl.program_id(1) * TILE + tl.arange(0, TILE)[None, :]
    columns = tl.program_id(1) * 4 * TILE + tl.arange(0, 4 * TILE)[None, :]
    gate_at, has_gate = gates + rows * 4 * CELLS + columns, (rows < count) & (columns < 4 * CELLS)
    cell_at, has_cell = rows * CELLS + cells, (rows < count) & (cells < CELLS)
    by_output = tl.load(from_above + cell_at, has_cell, 0.0)
    active = tl.load(gate_at, has_gate, 0.0)
    before = tl.load(states + cell_at, has_cell, 0.0)
    squashed = _tanh(tl.load(states + count * CELLS + cell_at, has_cell, 0.0))
    by_state = tl.load(carried + cell_at, has_cell, 0.0)
    later_rows = gates + (count + rows) * 4 * CELLS
    for first in range(0, 4 * CELLS, DEPTH):
        k = first + tl.arange(0, DEPTH)
        later = tl.load(later_rows + k[None, :], (rows < count) & (k[None, :] < 4 * CELLS), 0.0)
        part = tl.load(
            transposed + cells * 4 * CELLS + k[:, None], (cells < CELLS) & (k[:, None] < 4 * CELLS), 0.0
        )
        by_output = tl.dot(later, part, by_output)
    candidate, admit, forget, emit = _split_gates(active, ROWS, TILE)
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
    tl.store(gate_at, gradients, has_gate)


def _tiling(count: int, cells: int, depth: int) -> tuple[tuple[int, int], dict[str, int]]:
    rows, deepest = (64, 64) if count >= _MAny_SEQUENCES else (16, depth)
    grid = triton.cdiv(count, rows), triton.cdiv(cells, _CELLS_A_TILE)
    return grid, {"CELLS": cells, "ROWS": rows, "TILE": _CELLS_A_TILE, "DEPTH": deepest}


class Lstm(torch.autograd.Function):
    """Of inputs by time, sequence and feature, and a matrix as Model.weights gives it."""

    @staticmethod
    def forward(context: Any, inputs: Tensor, weights: Tensor) -> Tensor:
        (steps, count, width), cells = inputs.shape, len(weights) // 4
        flat = inputs.reshape(-1, width)
        incoming, recurrent = weights[:, :width].contiguous(), weights[:, width:-1].contiguous()
        gates = inputs.new_empty(steps + 1, count, 4 * cells)
        outputs, states = (inputs.new_empty(steps + 1, count, cells) for _ in range(2))
        for unwritten in gates[steps], outputs[0], states[0]:
            unwritten.zero_()
        torch.addmm(weights[:, -1].contiguous(), flat, incoming.T, out=gates[:steps].view(-1, 4 * cells))
        grid, sizes = _tiling(count, cells, 64)
        for step in range(steps):
            _step_forward[grid](gates[step], recurrent, outputs[step], states[step], count, **sizes)
        context.save_for_backward(flat, incoming, recurrent, gates, outputs, states)
        return outputs[1:]

    @staticmethod
    def backward(context: Any, from_above: Tensor) -> tuple[Tensor, Tensor]:
        flat, incoming, recurrent, gates, outputs, states = context.saved_tensors
        steps, count, cells = from_above.shape
        from_above, transposed = from_above.contiguous(), recurrent.T.contiguous()
        carried = torch.zeros_like(states[0])
        grid, sizes = _tiling(count, cells, 128)
        for step in reversed(range(steps)):
            _step_backward[grid](
                gates[step], transposed, from_above[step], states[step], carried, count, **sizes
            )
        by_sum = gates[:steps].view(-1, 4 * cells)
        by_weight = by_sum.T @ flat, by_sum.T @ outputs[:steps].view(-1, cells), by_sum.sum(0)[:, None]
        return (by_sum @ incoming).view(steps, count, -1), torch.cat(by_weight, 1)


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
