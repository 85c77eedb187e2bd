"""How well a network reads the lines that were held back."""

import itertools
from collections.abc import Iterator, Sequence

import torch
from pylev import levenshtein
from torch import Tensor

from ._model import Model
from ._network import ctc_losses, rounded_weights, run_network
from ._sources import HeldBack
from ._stepper import seed_device

_TEMPERATURES = (1, 1.1, 1.2, 1.35, 1.5, 1.75, 2)


class Judge:
    def __init__(self, model: Model, held: Sequence[HeldBack]) -> None:
        self._shape, self._alphabet, self._held = model.shape, model.alphabet, held
        self.truths = [
            self._alphabet.read(labels[:count])
            for part in held
            for labels, count in zip(part.labels.tolist(), part.counts.tolist(), strict=True)
        ]

    def _outputs(self, weights: Sequence[Tensor]) -> Iterator[tuple[HeldBack, Tensor]]:
        rounded = [rounded_weights(matrix) for matrix in weights]
        for part in self._held:
            seed_device(part.strips.device, 0)  # the same noise around the lines each time
            with torch.no_grad():
                log_probabilities = run_network(self._shape, rounded, part.strips, part.steps)
            yield part, log_probabilities

    def read(self, weights: Sequence[Tensor]) -> list[str]:
        """The likeliest label of each step, without the dictionaries."""
        texts = []
        for part, log_probabilities in self._outputs(weights):
            for path, steps in zip(log_probabilities.argmax(2).T.tolist(), part.steps.tolist(), strict=True):
                labels = [
                    label for label, _ in itertools.groupby(path[:steps]) if label != self._alphabet.blank
                ]
                texts.append(" ".join(self._alphabet.read(labels).split()))
        return texts

    def error_rate(self, weights: Sequence[Tensor]) -> float:
        """In percent of the truth's characters."""
        errors = sum(map(levenshtein, self.truths, self.read(weights)))
        return 100 * errors / max(sum(map(len, self.truths)), 1)

    def temperature(self, weights: Sequence[Tensor]) -> float:
        """What to divide the logits by so that the network is no surer of new lines than it should be."""
        losses = torch.zeros(len(_TEMPERATURES))
        for part, log_probabilities in self._outputs(weights):
            for index, temperature in enumerate(_TEMPERATURES):
                softened = (log_probabilities / temperature).log_softmax(2)
                each = ctc_losses(softened, part.labels, part.steps, part.counts, self._alphabet.blank)
                losses[index] += each.sum().item()
        return _TEMPERATURES[int(losses.argmin())]
