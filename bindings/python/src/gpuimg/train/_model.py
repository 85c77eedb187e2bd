"""A .traineddata file with a network that can be trained."""

import struct
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ._alphabet import Alphabet, lookalike, read_codes, read_entries
from ._errors import TrainingError
from ._layers import Cursor, Layer, Matrix, counted, layer_bytes, read_layer

NETWORK, CHARACTERS, RECODER = 17, 21, 22  # places in the table of parts
_PARTS = 24
_RUNS_IN_INT8, _USES_RECODER = 1, 64
_NEW_LABEL_HANDICAP = 3  # nats: a new label starts as a similar one that never wins
POOL = 3  # a step is this many columns


@dataclass(frozen=True)
class Shape:
    height: int
    window: int  # the side of the convolution
    backwards: tuple[bool, ...]  # for each LSTM along the line


def split_parts(data: bytes) -> dict[int, bytes]:
    table = Cursor(data)
    count = table.integer()
    if not 0 < count <= 1000:
        raise ValueError("it does not begin as a .traineddata file does")
    starts = {part: start for part, start in enumerate(table.read(f"{count}q")) if start != -1}
    ends = [*starts.values(), len(data)][1:]
    return {part: data[start:end] for (part, start), end in zip(starts.items(), ends, strict=True)}


def _join_parts(parts: dict[int, bytes]) -> bytes:
    starts = [-1] * max(_PARTS, max(parts) + 1)
    at = 4 + 8 * len(starts)
    for part in sorted(parts):
        starts[part] = at
        at += len(parts[part])
    return struct.pack(f"<i{len(starts)}q", len(starts), *starts) + b"".join(
        map(parts.__getitem__, sorted(parts))
    )


def _shape_of(top: Layer) -> Shape | None:
    layers = top.in_series()
    types = [" ".join(part.type for part in (layer, *layer.children)) for layer in layers]
    if (
        types[:5] != ["Input", "Convolve", "Tanh", "Maxpool", "XYTranspose SummLSTM"]
        or types[-1] != "Softmax"
        or not set(types[5:-1]) <= {"LSTM", "RTLReversed LSTM"}
    ):
        return None
    (_, height, _, channels, _), (across, down) = layers[0].sizes, layers[1].sizes
    if height < POOL or channels != 1 or across != down or layers[3].sizes != (POOL, POOL):
        return None
    return Shape(height, 2 * across + 1, tuple(name != "LSTM" for name in types[5:-1]))


class Model:
    def __init__(self, path: Path, network: Path | None = None) -> None:
        """`network` is a file that takes the place of the network's part."""
        try:
            self._parts = split_parts(path.read_bytes())
            if network:
                self._parts[NETWORK] = network.read_bytes()
            self._parse()
        except OSError as error:
            raise TrainingError(f"{error.filename} cannot be read: {error.strerror}") from None
        except (ValueError, struct.error, RecursionError) as error:
            raise TrainingError(f"{path} is no model to start from: {error}") from None

    def _parse(self) -> None:
        if NETWORK not in self._parts:
            raise ValueError("it has no network, only a model for the legacy recogniser")
        cursor = Cursor(self._parts[NETWORK])
        self._top = read_layer(cursor)
        # Older files keep the characters and the recoder inside the network's part.
        is_split = CHARACTERS in self._parts and RECODER in self._parts
        entries = read_entries(Cursor(self._parts[CHARACTERS]) if is_split else cursor)
        self._description = cursor.text()
        self._flags, *self._iterations, blank = cursor.read("iiii")
        self._rates = cursor.take(12)
        codes: list[tuple[int, ...]] = [(index,) for index in range(len(entries))]
        if self._flags & _USES_RECODER:
            codes = read_codes(Cursor(self._parts[RECODER]) if is_split else cursor)
        shape = _shape_of(self._top)
        if not shape:
            raise ValueError(f"its network {self._description.decode()} is not of the usual shape")
        self.shape = shape
        labels = len(self.weights()[-1])
        if not all(0 <= label < labels for code in [*codes, (blank,)] for label in code):
            raise ValueError("its characters do not fit its network")
        self.alphabet = Alphabet(entries, codes, blank, labels)

    def weights(self) -> list[Matrix]:
        """A matrix for each layer. An LSTM's has four rows a cell: candidate, input, forget, output."""
        stacks = (np.stack(layer.matrices, axis=1) for layer in self._top.weighted())
        return [stack.reshape(-1, stack.shape[2]) for stack in stacks]

    def set_weights(self, weights: Sequence[Matrix]) -> None:
        for layer, matrix in zip(self._top.weighted(), weights, strict=True):
            gates = len(layer.matrices)
            layer.matrices = [matrix[gate::gates] for gate in range(gates)]

    def set_height(self, height: int) -> None:
        """Of the strips. No weight depends on it."""
        first = self._top.in_series()[0]
        first.sizes = (first.sizes[0], height, *first.sizes[2:])
        first.inputs = height
        self.shape = replace(self.shape, height=height)

    def add_characters(self, characters: Sequence[str]) -> None:
        """The model reads as before until it is trained."""
        *others, labels = self.weights()
        rows = []
        for character in characters:
            similar = self.alphabet.spell(unicodedata.normalize("NFD", lookalike(character))[0])
            row = labels[similar[0]].copy() if similar else labels.mean(axis=0)
            row[-1] -= _NEW_LABEL_HANDICAP
            rows.append(row)
        self.set_weights([*others, np.vstack([labels, *rows])])
        self.alphabet = self.alphabet.extended(characters)

    def to_bytes(self) -> bytes:
        flags = self._flags | _RUNS_IN_INT8 | _USES_RECODER
        tail = struct.pack("<iiii", flags, *self._iterations, self.alphabet.blank) + self._rates
        changed = {
            NETWORK: layer_bytes(self._top) + counted(self._description) + tail,
            CHARACTERS: self.alphabet.characters_bytes(),
            RECODER: self.alphabet.recoder_bytes(),
        }
        return _join_parts(self._parts | changed)
