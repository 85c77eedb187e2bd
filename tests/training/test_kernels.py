"""The Triton kernels against PyTorch: on a GPU, or with TRITON_INTERPRET=1 on the CPU."""

import os

import pytest

torch = pytest.importorskip("torch")
pytest.importorskip("triton")
DEVICE = "cuda" if torch.cuda.is_available() else "cpu"
if DEVICE == "cpu" and not os.environ.get("TRITON_INTERPRET"):
    pytest.skip("there is no GPU", allow_module_level=True)

from gpuimg.train import _kernels, _network

if DEVICE == "cpu":
    _kernels._OPERAND = torch.float16  # the interpreter has no bfloat16


def plain_lstm(inputs, weights, only_last):
    output = state = inputs.new_zeros(inputs.shape[1], len(weights) // 4)
    outputs = []
    for step in inputs:
        sums = torch.cat([step, output], 1) @ weights[:, :-1].T + weights[:, -1]
        candidate, admit, forget, emit = (sums[:, gate::4] for gate in range(4))
        state = forget.sigmoid() * state + admit.sigmoid() * candidate.tanh()
        output = emit.sigmoid() * state.tanh()
        output = output + ((output * 127).round() / 127 - output).detach()
        outputs.append(output)
    return torch.stack(outputs[-1:] if only_last else outputs)


def distance(ours, expected):
    return float((ours.cpu().double() - expected).norm() / expected.norm())


@pytest.mark.parametrize(
    ("steps", "count", "width", "cells"),
    [(5, 19, 48, 96), (4, 3, 9, 25), (3, 33, 96, 192), (2, 2050, 16, 48)],
)
def test_lstm_has_the_outputs_and_gradients_of_the_plain_one(steps, count, width, cells):
    torch.manual_seed(1)
    weights = _network.rounded_weights(torch.randn(4 * cells, width + cells + 1) / 5)
    arrays, only_last = (torch.randint(-127, 128, (steps, count, width)) / 127, weights), count > 1000
    from_above = torch.randn(1 if only_last else steps, count, cells)
    results = []
    for function, place in (_kernels.Lstm.apply, DEVICE), (plain_lstm, torch.float64):
        leaves = [array.to(place, copy=True).requires_grad_() for array in arrays]
        outputs = function(*leaves, only_last)
        results.append([outputs.detach(), *torch.autograd.grad(outputs, leaves, from_above.to(place))])
    for ours, expected in zip(*results, strict=True):
        assert distance(ours, expected) < 0.01


def test_ctc_has_the_loss_and_gradient_of_pytorch():
    torch.manual_seed(2)
    logits, labels = torch.randn(90, 5, 7) * 3, torch.randint(0, 6, (5, 66))
    labels[0], labels[3, :2] = torch.arange(66) % 6, 4
    steps, counts = torch.tensor([90, 41, 12, 3, 1]), torch.tensor([66, 17, 0, 2, 1])
    ours, plain = logits.to(DEVICE, copy=True).requires_grad_(), logits.double().requires_grad_()
    losses = _kernels.ctc(ours.log_softmax(2), *(array.to(DEVICE) for array in (labels, steps, counts)), 6)
    expected = torch.nn.functional.ctc_loss(plain.log_softmax(2), labels, steps, counts, 6, reduction="none")
    losses.sum().backward()
    expected.sum().backward()
    assert distance(losses.detach(), expected.detach()) < 1e-4
    assert distance(ours.grad, plain.grad) < 2e-3
