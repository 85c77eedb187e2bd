"""HDF5 datasets under Dask. An open dataset cannot be sent to another process, so tasks open the file."""

import os
import sys
from typing import Any

import dask
import dask.array
from dask.array.core import slices_from_chunks

from .._errors import ArgumentError

_CHUNKS_AT_ONCE = 16  # how many finished chunks the client holds while it writes


def is_dataset(thing: object) -> bool:
    h5py = sys.modules.get("h5py")
    return h5py is not None and isinstance(thing, h5py.Dataset)


class _DatasetByName:
    def __init__(self, dataset: Any) -> None:
        self.shape, self.dtype, self.ndim, self.chunks = (
            dataset.shape,
            dataset.dtype,
            dataset.ndim,
            dataset.chunks,
        )
        self._path, self._name = os.path.abspath(dataset.file.filename), dataset.name
        self._client = os.uname().nodename, os.getpid()

    def __getitem__(self, window: tuple[slice, ...]) -> Any:
        import h5py

        # The client may hold the file's lock. In its own process, all opens must ask for the same locking.
        locking = None if self._client == (os.uname().nodename, os.getpid()) else False
        with h5py.File(self._path, "r", locking=locking) as file:
            return file[self._name][window]


def as_dask_array(dataset: Any) -> Any:
    if dataset.file.driver in ("core", "fileobj"):  # it has no path that a worker could open
        return dask.array.from_array(dataset, name=False)
    dataset.file.flush()
    return dask.array.from_array(_DatasetByName(dataset), name=False, fancy=False)


def labelled_axes(dataset: Any) -> str | None:
    """The axes' names, if the dimensions' labels are such."""
    labels = [dimension.label.lower() for dimension in dataset.dims]
    return "".join(labels) if {"y", "x"} <= set(labels) <= set("tczyx") else None


def only_dataset(path: str) -> Any:
    """The one dataset of a file that has at least two dimensions."""
    import h5py

    if not h5py.is_hdf5(path):
        raise ArgumentError(f"{path} is neither a Zarr store nor an HDF5 file; try gpuimg's _file calls")
    file = h5py.File(path, "r")
    names: list[str] = []
    file.visititems(lambda name, item: names.append(name) if getattr(item, "ndim", 0) >= 2 else None)
    if len(names) != 1:
        raise ArgumentError(
            f"{path} has {len(names)} datasets that could be images ({', '.join(names[:8])}); "
            "pass one as h5py.File(path)[name]"
        )
    return file[names[0]]


def store(array: Any, dataset: Any) -> None:
    """The workers compute and the client writes, because HDF5 allows only one writer."""
    windows, chunks = slices_from_chunks(array.chunks), list(array.to_delayed().flat)
    for first in range(0, len(chunks), _CHUNKS_AT_ONCE):
        batch = slice(first, first + _CHUNKS_AT_ONCE)
        for window, samples in zip(windows[batch], dask.compute(*chunks[batch]), strict=True):
            dataset[window] = samples
        dataset.file.flush()  # the workers may be reading another dataset of this file
