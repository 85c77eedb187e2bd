"""One step of training: damage, network, loss and update. On an NVIDIA GPU it is replayed as a CUDA graph."""

import math
from collections.abc import Sequence

import torch
from torch import Tensor

from ._lines import Batch, SizedBatch
from ._model import Model
from ._network import ctc_losses, has_kernels, rounded_weights, run_network
from ._strips import cut_strips

_MOMENTUM, _SQUARES_MOMENTUM = 0.9, 0.98
_DECAY = 0.005
_RATE_OF_FIRST, _RATE_OF_LAST = 0.3, 3  # the convolution has small weights, and the softmax large ones
# The engine knows a line that is turned, mirrored or inverted by its being read with low confidence. So some
# lines are spoilt in those ways, and the network learns to give them as many labels as they have characters,
# but none with more than this probability.
_DOUBT = 0.3
_SPOILT_EVERY = 24  # lines
_LEAST_SPOILT_LABELS = 8  # a shorter line may well be legible either way


def _orthogonal(matrix: Tensor) -> Tensor:
    """Nearly the closest matrix whose singular values are 1, by Newton-Schulz steps."""
    is_tall = len(matrix) > matrix.shape[1]
    x = matrix.T if is_tall else matrix
    x = x / (x.norm() + 1e-12)
    for _ in range(5):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=-4.775, alpha=2.0315), x, beta=3.4445)
    return x.T if is_tall else x


def _lack_of_doubt(log_probabilities: Tensor, steps: Tensor, counts: Tensor, blank: int) -> Tensor:
    """For each line: by how much labels are too sure, and the blank too likely where labels should be."""
    longest, _, labels = log_probabilities.shape
    times = torch.arange(longest, device=steps.device)[:, None]
    is_blank = torch.arange(labels, device=steps.device) == blank
    surest = log_probabilities.masked_fill(is_blank, -math.inf).max(2).values
    blanks = torch.where(times < steps, log_probabilities[:, :, blank], 1).sort(0).values
    too_sure = (surest - math.log(_DOUBT)).clamp_min(0) * (times < steps)
    too_silent = (blanks - math.log(_DOUBT / 3)).clamp_min(0) * (times < counts)
    return (too_sure + too_silent).sum(0) / 4


class Stepper:
    def __init__(self, model: Model, device: torch.device) -> None:
        self._shape, self._blank, self._device = model.shape, model.alphabet.blank, device
        self.weights = [torch.tensor(matrix, device=device) for matrix in model.weights()]
        self._means = [torch.zeros_like(matrix) for matrix in self.weights]
        self._squares = [torch.zeros_like(matrix) for matrix in self.weights]
        self._rate = torch.zeros((), device=device)
        self._tally = torch.zeros(2, device=device)  # of the loss and the labels
        self._seen: set[tuple[int, ...]] = set()
        self._graphs: dict[tuple[int, ...], tuple[torch.cuda.CUDAGraph, Batch]] = {}
        self._pool = torch.cuda.graph_pool_handle() if has_kernels(device) else None

    def state(self) -> list[Tensor]:
        return [*self.weights, *self._means, *self._squares]

    def take_loss(self) -> float:
        """For a label, since the last call."""
        loss, labels = self._tally.tolist()
        self._tally.zero_()
        return float(loss / max(labels, 1))

    def _loss(self, weights: Sequence[Tensor], sized: SizedBatch) -> Tensor:
        batch, most_steps, damaged = sized
        turn = torch.arange(len(batch.counts), device=self._device) + batch.counts[0]
        spoilt = (turn % _SPOILT_EVERY == 0) & (batch.counts >= _LEAST_SPOILT_LABELS)
        strips, steps = cut_strips(batch, self._shape.height, most_steps, damaged, spoilt)
        log_probabilities = run_network(self._shape, weights, strips, steps)
        losses = ctc_losses(log_probabilities, batch.labels, steps, batch.counts, self._blank)
        boldness = _lack_of_doubt(log_probabilities, steps, batch.counts, self._blank)
        are_legible = batch.are_legible & ~spoilt
        self._tally += (torch.stack([losses.detach(), batch.counts]) * are_legible).sum(1)
        return torch.where(are_legible, losses, boldness).sum() / batch.counts.sum().clamp_min(1)

    def _update(self, gradients: Sequence[Tensor]) -> None:
        """Muon for the LSTMs, which learn faster by it, and Adam for the first and last layer."""
        norm = torch.stack([gradient.norm() for gradient in gradients]).norm().clamp_min(1)
        gains = {0: _RATE_OF_FIRST, len(gradients) - 1: _RATE_OF_LAST}
        for index, (matrix, gradient) in enumerate(zip(self.weights, gradients, strict=True)):
            gradient = (gradient / norm).nan_to_num_(0, 0, 0)
            mean = self._means[index].lerp_(gradient, 1 - _MOMENTUM)
            if index in gains:
                squares = self._squares[index].lerp_(gradient * gradient, 1 - _SQUARES_MOMENTUM)
                change = mean / (squares.sqrt() + 1e-10)
            else:
                size_of_adams = 0.2 * math.sqrt(max(matrix.shape))
                change = _orthogonal(gradient.lerp(mean, _MOMENTUM)) * size_of_adams
            matrix.addcmul_(change.add_(matrix, alpha=_DECAY), self._rate, value=-gains.get(index, 1))

    def _run(self, sized: SizedBatch) -> None:
        # The gradient is that of the rounded weights, which the file will hold.
        weights = [rounded_weights(matrix).requires_grad_() for matrix in self.weights]
        self._update(torch.autograd.grad(self._loss(weights, sized), weights))

    def step(self, sized: SizedBatch, rate: float, seed: int) -> None:
        batch = sized.batch
        self._rate.fill_(rate)
        key = (*batch.canvases.shape, batch.labels.shape[1], sized.steps, sized.damaged)
        # The first step of a size compiles its kernels.
        if self._pool and key in self._seen and key not in self._graphs:
            graph, inputs = torch.cuda.CUDAGraph(), Batch(*map(torch.clone, batch))
            with torch.cuda.graph(graph, self._pool, capture_error_mode="thread_local"):
                self._run(sized._replace(batch=inputs))
            self._graphs[key] = graph, inputs
        self._seen.add(key)
        seed_device(self._device, seed)
        if key in self._graphs:
            graph, inputs = self._graphs[key]
            for target, source in zip(inputs, batch, strict=True):
                target.copy_(source)
            graph.replay()
        else:
            self._run(sized)


def seed_device(device: torch.device, seed: int) -> None:
    (torch.cuda.manual_seed if device.type == "cuda" else torch.default_generator.manual_seed)(seed % 2**63)
