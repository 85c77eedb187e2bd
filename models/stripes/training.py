"""Fits the network to shards of examples."""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import shards
import torch
from network import CHOICES, DOES_GOOD, IS_BEST, SIZES, Tensor, answers
from torch.nn import functional
from torch.nn.utils import parameters_to_vector, vector_to_parameters

Batch = dict[str, Tensor]

_RATE = 0.006
_LEAST_GAIN = 0.3  # dB, for which a change is worth making
_COST_OF_HARM = 2  # over that of a miss
# In dB. The treatment that is made for the stripes is safer on real ones than the trials show.
_LEAD_OF_OWN_KIND = 3.5


class Store:
    """The newest examples of a folder that is still being drawn. Its first shards are held back."""

    _HELD_SHARDS = 16

    def __init__(self, folder: Path, capacity: int, device: str) -> None:
        self._folder, self._capacity, self._device = folder, capacity, device
        self._known: set[Path] = set()
        self._examples: Batch = {}
        self.held: list[Batch] = []
        self.count = 0

    def refresh(self) -> None:
        for path in sorted(set(self._folder.glob("*.npz")) - self._known):
            self._known.add(path)
            shard = {name: torch.from_numpy(one).to(self._device) for name, one in np.load(path).items()}
            if len(self.held) < self._HELD_SHARDS:
                self.held.append(shard)
                continue
            self._examples = self._examples or {
                name: values.new_empty(self._capacity, *values.shape[1:]) for name, values in shard.items()
            }
            places = torch.arange(self.count, self.count + len(shard["labels"]), device=self._device)
            for name, values in shard.items():
                self._examples[name][places % self._capacity] = values
            self.count += len(places)

    def batch(self, size: int) -> Batch:
        chosen = torch.randint(min(self.count, self._capacity), (size,), device=self._device)
        return {name: values[chosen] for name, values in self._examples.items()}


def _answers_to(network: Any, batch: Batch, varies: bool) -> tuple[Tensor, Tensor]:
    """And the labels. The sights may be mirrored, and lose a little at their borders."""
    count, device = len(batch["sizes"]), batch["sizes"].device
    is_mirrored = torch.rand(count, 1, 2, device=device) < 0.5 * varies
    sizes = (batch["sizes"] * (1 - 0.2 * varies * torch.rand_like(batch["scales"]) ** 2)).ceil().long()
    sizes[:, shards.SPECTRA :] = batch["sizes"][:, shards.SPECTRA :]
    firsts = ((batch["sizes"] - sizes + 0.999) * torch.rand_like(batch["scales"])).long()
    sights = []
    for i in range(len(shards.SIGHTS)):
        codes = batch[f"sight{i}"]
        if i >= shards.SPECTRA:
            is_turned_over = is_mirrored[:, :, :1] ^ is_mirrored[:, :, 1:]
            codes = torch.where(is_turned_over, codes.flip(1).roll(1, 1), codes)
        for axis in (0, 1) if i < shards.SPECTRA else ():
            places = torch.arange(codes.shape[axis + 1], device=device)
            size = sizes[:, i, axis, None]
            index = firsts[:, i, axis, None] + torch.where(is_mirrored[:, :, axis], size - 1 - places, places)
            index, is_outside = (one.unsqueeze(2 - axis) for one in (index, places >= size))
            codes = codes.gather(axis + 1, index.masked_fill(is_outside, 0).expand_as(codes))
            codes = codes.masked_fill(is_outside, shards.MISSING)
        middle, step = batch["scales"][:, i, :, None, None].unbind(1)
        sights.append((middle + step * codes).masked_fill(codes == shards.MISSING, torch.nan))
    labels = batch["labels"].clone()
    labels[:, shards.REVERSED] = (labels[:, shards.REVERSED] - is_mirrored[:, 0, 0].float()).abs()
    return answers(network, sights, sizes, batch["numbers"], 0.1 * varies), labels


def _mean(losses: Tensor, weights: Tensor) -> Tensor:
    return (losses * weights).sum() / len(losses)


def losses_of(network: Any, batch: Batch, varies: bool) -> Tensor:
    """For doing good, the kind, the other choices, and the sizes."""
    out, labels = _answers_to(network, batch, varies)
    is_known, labels = ~labels.isnan(), labels.nan_to_num()
    gains, has_pattern = labels[:, shards.GAINS], is_known[:, shards.KIND]
    is_scenes = has_pattern & (labels[:, shards.IS_STRIPES] == 0)
    worth = (gains.masked_fill(is_scenes[:, None], -2) - _LEAST_GAIN).clamp(-3, 3) / 3
    stakes = worth.abs() * torch.where(
        (worth < 0) & (labels[:, shards.IS_STRIPES, None] == 0), _COST_OF_HARM, 1
    )
    binary = functional.binary_cross_entropy_with_logits
    good = _mean(binary(out[:, DOES_GOOD], (worth > 0).float(), reduction="none"), stakes) / 2

    is_own = (torch.arange(4, device=out.device) - 1).clamp(min=0) == labels[:, shards.KIND, None]
    merits = gains + _LEAD_OF_OWN_KIND * (is_own & (gains > _LEAST_GAIN))
    merits[:, 0] += 0.3  # which also removes strong single lines
    best = gains.amax(1).clamp(0.3, 3) / 3 * has_pattern
    kind = _mean(functional.cross_entropy(out[:, IS_BEST], (2 * merits).softmax(1), reduction="none"), best)

    chosen = slice(shards.LOG_LEAD, shards.LIT + 1)
    weights = is_known[:, chosen] * best[:, None] / 2
    weights[:, 0] *= labels[:, shards.LOG_LEAD].abs().clamp(max=3)
    weights[:, 1] *= 4  # or the few shadows would not teach it
    choices = _mean(binary(out[:, CHOICES], (labels[:, chosen] > 0).float(), reduction="none"), weights)

    errors = functional.smooth_l1_loss(out[:, SIZES], labels[:, shards.WIDTH :], reduction="none", beta=0.3)
    errors = errors * is_known[:, shards.WIDTH :]
    uses = best * (0.2 + merits.softmax(1)[:, 3])
    sizes = _mean(2 * errors[:, 0] + errors[:, 1] + 0.6 * errors[:, 2:].sum(1), uses)
    return torch.stack([good, kind, choices, sizes])


def _orthogonal(update: Tensor) -> Tensor:
    """Brings all singular values near 1, by the Newton-Schulz steps of the Muon optimiser."""
    update = update / (update.norm(dim=(-2, -1), keepdim=True) + 1e-12)
    for _ in range(5):
        square = update @ update.mT
        update = 3.4445 * update + (2.0315 * square @ square - 4.775 * square) @ update
    return update


class _Optimiser:
    """Muon for the hidden layers' weights, and Adam for the rest."""

    _DECAY = 0.1

    def __init__(self, network: Any) -> None:
        matrices = [layer.weight for layer in network[:-1]]
        shapes = dict.fromkeys(one.shape for one in matrices)
        self._groups = [[one for one in matrices if one.shape == shape] for shape in shapes]
        self._momenta = [torch.stack(group).detach().flatten(2).zero_() for group in self._groups]
        self._adam = torch.optim.Adam([network[-1].weight, *(layer.bias for layer in network)])

    def step(self, rate: float) -> None:
        self._adam.param_groups[0]["lr"] = rate / 4
        self._adam.step()
        with torch.no_grad():
            for group, momentum in zip(self._groups, self._momenta, strict=True):
                gradient = torch.stack([one.grad.flatten(1) for one in group])
                updates = _orthogonal(gradient.lerp(momentum.lerp_(gradient, 0.05), 0.95))
                for one, update in zip(group, updates, strict=True):
                    one.mul_(1 - rate * self._DECAY).sub_(update.view(one.shape), alpha=rate)


def train(network: Any, store: Store, seconds: float, batch_size: int) -> Iterator[str]:
    """Gives the losses, on recent batches and on those held back, after each twentieth of the time.

    The network ends as the mean of its last five states, which does better on real images than the last.
    """
    start, optimiser, step = time.monotonic(), _Optimiser(network), 0
    while store.count == 0:
        time.sleep(1)
        store.refresh()
    device = network[0].weight.device
    fast_losses_of = torch.compile(losses_of, mode="reduce-overhead", disable=device.type == "cpu")
    recent = torch.zeros(4, device=device)
    states = []
    for part in range(1, 21):
        while (done := (time.monotonic() - start) / seconds) < part / 20:
            step += 1
            if step % 200 == 0:
                store.refresh()
            network.zero_grad()
            losses = fast_losses_of(network, store.batch(batch_size), True)
            losses.sum().backward()
            optimiser.step(_RATE * min(step / 100, 1, 1.25 * (1 - done)))
            recent.lerp_(losses.detach(), 0.005)
        with torch.no_grad():
            states.append(parameters_to_vector(network.parameters()))
            if part == 20:
                vector_to_parameters(torch.stack(states[-5:]).mean(0), network.parameters())
            unseen = torch.stack([losses_of(network, shard, False) for shard in store.held]).mean(0)
        yield f"{step} steps, {store.count} examples: " + " ".join(f"{one:.4f}" for one in (*recent, *unseen))
