"""Writes the seeds in corpus/traineddata: language files with a tiny network of random weights."""

import random
from pathlib import Path
from struct import pack

CHARACTERS = ["NULL 0 Common", "a 3 Latin", "b 3 0,255 Latin", "1 8 Common", ". 10 Common", "中 1 Han"]
LABELS = len(CHARACTERS) + 1


def text(words: str) -> bytes:
    return pack("<I", len(words)) + words.encode()


def layer(kind: str, inputs: int, outputs: int, payload: bytes) -> bytes:
    return b"\0" + text(kind) + pack("<2B4i", 0, 0, 0, inputs, outputs, 0) + text("") + payload


def network(int8: bool, is_rare: bool) -> bytes:
    def matrix(inputs: int, outputs: int) -> bytes:
        count, shape = (inputs + 1) * outputs + 1, pack("<2i", outputs, inputs + 1)
        if int8:
            return (
                b"\x81" + shape + random.randbytes(count) + pack("<I", outputs) + pack("<d", 0.05) * outputs
            )
        return b"\x80" + shape + pack(f"<{count}d", *(random.uniform(-4, 4) for _ in range(count)))

    def lstm(kind: str) -> bytes:
        return layer(kind, 2, 2, pack("<i", 4) + b"".join(matrix(4, 2) for _ in range(4)))

    def group(kind: str, *layers: bytes) -> bytes:
        return layer(kind, 1, 1, pack("<i", len(layers)) + b"".join(layers))

    # Layers that are parsed, and then left to Tesseract.
    gates = b"".join(matrix(6, 2) for _ in range(4))
    fed_back = layer("LSTMSoftmax", 2, 2, pack("<i", 6) + gates + layer("Softmax", 2, 2, matrix(2, 2)))
    rare = [group("Parallel", fed_back), layer("Reconfig", 2, 2, pack("<2i", 1, 1))] if is_rare else []
    layers = group(
        "Series",
        layer("Input", 1, 1, pack("<5i", 1, 6, 0, 1, 0)),
        layer("Convolve", 1, 9, pack("<2i", 1, 1)),
        layer("Tanh", 9, 2, matrix(9, 2)),
        layer("Maxpool", 2, 2, pack("<2i", 3, 3)),
        group("XYTranspose", lstm("SummLSTM")),
        group("RTLReversed", lstm("LSTM")),
        *rare,
        layer("Softmax", 2, LABELS, matrix(2, LABELS)),
    )
    return layers


def dictionary(*edges: tuple[int, int, int]) -> bytes:
    """An edge is a letter, flags (1 ends a node, 4 a word) and the next node."""
    bits = len(CHARACTERS).bit_length()
    words = (letter | flags << bits | node << bits + 3 for letter, flags, node in edges)
    return pack(f"<h2i{len(edges)}Q", 42, len(CHARACTERS), len(edges), *words)


def model(int8: bool, all_in_one: bool = False, is_rare: bool = False) -> bytes:
    spellings = [[0], [1], [2], [3], [4], [5, 2]]
    parts = {
        0: b"preserve_interword_spaces 1\n",
        17: network(int8, is_rare),
        18: dictionary((0, 5, 1), (4, 5, 0)),
        19: dictionary((1, 4, 2), (5, 5, 0), (2, 5, 2)),
        20: dictionary((0, 5, 1), (0, 5, 1)),
        21: "".join(f"{line}\n" for line in [len(CHARACTERS), *CHARACTERS]).encode(),
        22: pack("<i", len(spellings)) + b"".join(pack(f"<b{len(s) + 1}i", 1, len(s), *s) for s in spellings),
    }
    state = text("[tiny]") + pack("<4i3f", 64 + int8, 0, 0, LABELS - 1, 0, 0, 0)
    if all_in_one:  # and so it can grow without moving another part
        parts = {17: parts[17] + parts[21] + state + parts[22]}
    else:
        parts[17] += state
    offsets, end = [-1] * 24, 4 + 8 * 24
    for number, part in parts.items():
        offsets[number], end = end, end + len(part)
    return pack("<i24q", 24, *offsets) + b"".join(parts.values())


if __name__ == "__main__":
    random.seed(5)
    models = {
        "int8": model(int8=True),
        "float": model(int8=False),
        "all_in_one": model(int8=True, all_in_one=True),
        "rare_layers": model(int8=True, all_in_one=True, is_rare=True),
    }
    for name, contents in models.items():
        (Path(__file__).parent / "corpus" / "traineddata" / name).write_bytes(contents)
