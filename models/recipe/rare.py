"""Teaches a tuned network the characters that its text hardly has, such as braces and accented capitals.

Only their rows of the last layer change, so the rest reads as before, and a CPU does it in a minute.
"""

import random
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import torch
from gpuimg.train._drawing import Drawing
from gpuimg.train._fonts import find_fonts
from gpuimg.train._model import Model
from gpuimg.train._network import ctc_losses, last_outputs, log_probabilities_of
from gpuimg.train._strips import cut_strips
from gpuimg.train._text import tidy

_RARE = 4e-5  # of the text's characters
_SHARE_OF_WORDS = 0.012  # that get each of them
_SPOILT = 2  # lines of a batch; no rare character may show in what is illegible
_BATCHES, _LINES, _EPOCHS, _RATE = 54, 32, 8, 0.12
# In nats, for being far commoner here than on pages. The second is for letters that the language hardly has.
_HANDICAP, _HANDICAP_OF_FOREIGN = 3, 5.5
_OPENING, _CLOSING = "([{«‹<“‘„‚¿¡$£€¥#@§№~©", ")]}»›>”’®™%°º¢…;!?"


def _with(character: str, word: str, spelt: Sequence[str], dice: random.Random) -> str:
    """`spelt` are real words that have the character."""
    if character.isalpha() and character not in _CLOSING:
        at = dice.randrange(len(word))
        word = dice.choice(spelt) if spelt and dice.random() < 0.7 else word[:at] + character + word[at + 1 :]
        if character.isupper():
            return word.upper() if dice.random() < 0.7 else character + word[1:]
        return word.lower()
    forms: dict[str, float] = {
        character + word: 5 * (character in _OPENING),
        word + character: 5 * (character in _CLOSING),
    }
    forms |= {f"{word} {character}": 1, f"{word[:3]}{character}{word[-3:]}": 0.7}
    forms[f"{character}{dice.choice(('', ' '))}{dice.randint(1, 999)}"] = 2 * (character in _OPENING)
    forms[f"{dice.randint(1, 99)}{character}"] = 2 * (character in _CLOSING)
    return dice.choices(list(forms), list(forms.values()))[0]


def _enriched(text: str, rare: Sequence[str], dictionary: Sequence[str]) -> str:
    dice, words = random.Random(0), text[:400_000].split()
    spelt = {character: [word for word in dictionary if character.lower() in word] for character in rare}
    for index, word in enumerate(words):
        if dice.random() < _SHARE_OF_WORDS * len(rare):
            character = dice.choice(rare)
            words[index] = _with(character, word, spelt[character], dice)
    return tidy(" ".join(words))


def teach_rare_characters(model: Model, text: str, dictionary: Sequence[str], fonts: Sequence[Path]) -> None:
    counts, alphabet, shape = Counter(text), model.alphabet, model.shape
    rare = [character for character in alphabet.characters() if counts[character] < _RARE * len(text)]
    if not rare:
        return
    needed = "".join(character for character, _ in counts.most_common(8)).replace(" ", "")
    drawing = Drawing(
        _enriched(text, rare, dictionary), find_fonts(fonts, needed), alphabet, shape.height, _LINES, 0
    )
    weights, batches = [torch.tensor(matrix) for matrix in model.weights()], []
    torch.manual_seed(0)
    with torch.no_grad():
        for batch, most_steps, _ in map(drawing.__getitem__, range(_BATCHES)):
            spoilt = (torch.arange(len(batch.counts)) < _SPOILT) & (batch.counts >= 8)
            strips, steps = cut_strips(batch, shape.height, most_steps, len(batch.counts), spoilt)
            outputs = last_outputs(shape, weights, strips, steps)
            batches.append((outputs, batch.labels, steps, batch.counts, batch.are_legible & ~spoilt))

    labels = weights[-1]
    rows = torch.tensor([label for character in rare for label in alphabet.spell(character) or ()])
    learnt = labels[rows].requires_grad_()
    optimiser, steps_in_all = torch.optim.Adam([learnt], betas=(0.9, 0.98)), _EPOCHS * _BATCHES
    for step, (outputs, truth, steps, lengths, are_legible) in enumerate(batches * _EPOCHS):
        optimiser.param_groups[0]["lr"] = _RATE * (1 - step / steps_in_all)
        log_probabilities = log_probabilities_of(outputs, labels.index_copy(0, rows, learnt))
        optimiser.zero_grad()
        losses = ctc_losses(log_probabilities, truth, steps, lengths, alphabet.blank)
        shown = log_probabilities[:, :, rows].exp().sum((0, 2))
        torch.where(are_legible, losses, shown).sum().backward()
        optimiser.step()
    labels[rows] = learnt.detach()
    for character in rare:
        is_foreign = character.isalpha() and counts[character] < _RARE / 20 * len(text)
        labels[alphabet.spell(character), -1] -= _HANDICAP_OF_FOREIGN if is_foreign else _HANDICAP
    model.set_weights([matrix.numpy() for matrix in weights])
