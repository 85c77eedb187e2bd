"""The smaller levels of an image pyramid."""

import functools
from typing import Any

import numpy as np
from numpy.typing import NDArray


def _bin_edges(length: int, count: int, step: float) -> NDArray[np.int64]:
    """Cuts an axis into `count` bins that are `step` wide, or evenly if those do not match its length."""
    if not (step >= 1 and (count - 1) * step + 0.5 < length < (count + 1) * step):
        step = length / count
    return np.minimum(np.arange(count + 1) * step + 0.5, length).astype(np.int64)


def _bin_means(edges: list[list[NDArray[np.int64]]], block: Any, block_id: tuple[int, ...]) -> Any:
    """`edges` has, for each axis and each block along it, the bins' edges within the block."""
    means = block
    for axis, (of_axis, index) in enumerate(zip(edges, block_id, strict=True)):
        widths = np.diff(of_axis[index])
        if len(widths) < block.shape[axis]:
            sums = np.add.reduceat(means, of_axis[index][:-1], axis, dtype=np.float64)
            means = sums / widths.reshape(-1, *[1] * (block.ndim - 1 - axis))
    return (means if block.dtype.kind == "f" else np.rint(means)).astype(block.dtype)


def shrunk(array: Any, chunks: tuple[tuple[int, ...], ...], steps: Any) -> Any:
    """A smaller Dask array with these chunks. Each sample is the mean of `steps` samples along the axes."""
    edges, covered = [], []
    for length, lengths, step in zip(array.shape, chunks, steps, strict=True):
        of_axis, starts = _bin_edges(length, sum(lengths), step), np.cumsum([0, *lengths])
        edges.append(
            [
                of_axis[start : start + n + 1] - of_axis[start]
                for start, n in zip(starts, lengths, strict=False)
            ]
        )
        covered.append(tuple(map(int, np.diff(of_axis[starts]))))
    blocks = array[tuple(slice(sum(lengths)) for lengths in covered)].rechunk(tuple(covered))
    task = functools.partial(_bin_means, edges)
    return blocks.map_blocks(task, chunks=chunks, meta=array._meta, token="gpuimg-shrink")
