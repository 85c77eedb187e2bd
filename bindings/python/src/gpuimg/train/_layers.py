"""The network's part of a .traineddata file, as docs/internals/recognition.md describes it."""

import struct
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float32]  # a row for each output, with the bias last

LARGEST_WEIGHT = 127
_INT8, _ADAM, _DOUBLE = 1, 4, 128  # bits of a matrix's mode
_HAS_RATES = 64
_SIZE_COUNTS = {"Input": 5, "Convolve": 2, "Maxpool": 2}
_RECURRENT = ("LSTM", "SummLSTM")
_CONTAINERS = ("Series", "RTLReversed", "XYTranspose")


class Cursor:
    """Little-endian values, read in order. Raises ValueError at the end."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.position = 0

    def take(self, size: int) -> bytes:
        if not 0 <= size <= len(self._data) - self.position:
            raise ValueError("a part of it is cut short")
        self.position += size
        return self._data[self.position - size : self.position]

    def read(self, form: str) -> tuple[Any, ...]:
        return struct.unpack("<" + form, self.take(struct.calcsize("<" + form)))

    def integer(self) -> int:
        return int(self.read("i")[0])

    def text(self) -> bytes:
        return self.take(self.integer())

    def line(self) -> str:
        return self.take(self._data.index(b"\n", self.position) + 1 - self.position)[:-1].decode()


def counted(data: bytes) -> bytes:
    return struct.pack("<i", len(data)) + data


@dataclass
class Layer:
    type: str
    name: bytes
    needs_gradient: int
    flags: int
    inputs: int
    outputs: int
    sizes: tuple[int, ...] = ()
    matrices: list[Matrix] = field(default_factory=list)  # of an LSTM: candidate, input, forget, output
    children: list["Layer"] = field(default_factory=list)
    rates: bytes = b""

    def in_series(self) -> list["Layer"]:
        if self.type != "Series":
            return [self]
        return [layer for child in self.children for layer in child.in_series()]

    def weighted(self) -> list["Layer"]:
        return [self] if self.matrices else [layer for child in self.children for layer in child.weighted()]


def _read_array(cursor: Cursor, kind: str) -> NDArray[Any]:
    rows, columns = cursor.read("ii")
    size = np.dtype(kind).itemsize
    cursor.take(size)  # a filler
    return np.frombuffer(cursor.take(rows * columns * size), kind).reshape(rows, columns)


def _read_matrix(cursor: Cursor, in_training: bool) -> Matrix:
    (mode,) = cursor.read("B")
    if not mode & _DOUBLE:
        raise ValueError("its weights are in an unknown form")
    if mode & _INT8:
        weights = _read_array(cursor, "i1") * np.frombuffer(cursor.take(8 * cursor.integer()), "<f8")[:, None]
    else:
        weights = _read_array(cursor, "<f8")
        for _ in range(in_training * (2 if mode & _ADAM else 1)):
            _read_array(cursor, "<f8")
    if not np.isfinite(weights).all():
        raise ValueError("a weight of its network is no number")
    return np.asarray(weights, np.float32)


def read_layer(cursor: Cursor) -> Layer:
    cursor.take(1)
    kind = cursor.text().decode()
    state, needs_gradient, flags, inputs, outputs, _ = cursor.read("BBiiii")
    layer = Layer(kind, cursor.text(), needs_gradient, flags, inputs, outputs)
    if kind in _SIZE_COUNTS:
        layer.sizes = cursor.read("i" * _SIZE_COUNTS[kind])
    elif kind in _RECURRENT:
        cursor.integer()
        layer.matrices = [_read_matrix(cursor, state == 1) for _ in range(4)]
    elif kind in ("Tanh", "Softmax"):
        layer.matrices = [_read_matrix(cursor, state == 1)]
    elif kind in _CONTAINERS:
        layer.children = [read_layer(cursor) for _ in range(cursor.integer())]
        if flags & _HAS_RATES:
            layer.rates = cursor.take(4 * cursor.integer())
    else:
        raise ValueError(f"it has a layer of the type {kind[:30]!r}, which is not supported")
    return layer


def _int8_matrix(weights: Matrix) -> bytes:
    scales = np.maximum(np.abs(weights).max(axis=1), 1e-8).astype("<f8") / LARGEST_WEIGHT
    rounded = np.rint(weights / scales[:, None]).astype(np.int8)
    head = struct.pack("<Biib", _INT8 | _DOUBLE, *weights.shape, 0)
    return bytes(head + rounded.tobytes() + struct.pack("<i", len(scales)) + scales.tobytes())


def _outputs_of(layer: Layer) -> int:
    if layer.children:
        return _outputs_of(layer.children[-1])
    return len(layer.matrices[0]) if layer.matrices else layer.outputs


def _inputs_of(layer: Layer) -> int:
    if layer.children:
        return _inputs_of(layer.children[0])
    if not layer.matrices:
        return layer.inputs
    outputs, columns = layer.matrices[0].shape
    return int(columns - 1 - outputs * (layer.type in _RECURRENT))


def layer_bytes(layer: Layer) -> bytes:
    """With int8 weights."""
    body = struct.pack(f"<{len(layer.sizes)}i", *layer.sizes)
    if layer.type in _RECURRENT:
        body += struct.pack("<i", layer.matrices[0].shape[1] - 1)
    body += b"".join(map(_int8_matrix, layer.matrices))
    if layer.children:
        body += struct.pack("<i", len(layer.children)) + b"".join(map(layer_bytes, layer.children))
        if layer.flags & _HAS_RATES:
            body += struct.pack("<i", len(layer.rates) // 4) + layer.rates
    count = sum(matrix.size for part in layer.weighted() for matrix in part.matrices)
    head = struct.pack(
        "<BBiiii", 0, layer.needs_gradient, layer.flags, _inputs_of(layer), _outputs_of(layer), count
    )
    return b"\0" + counted(layer.type.encode()) + head + counted(layer.name) + body
