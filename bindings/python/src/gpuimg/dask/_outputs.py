"""Where `denoise` writes its result: a new Zarr store, or an HDF5 dataset."""

import os
import pathlib
import tempfile
from typing import Any

import dask.array

from .._errors import ArgumentError, FileError
from . import _hdf5
from ._sources import Chunked


def check_output(out: Any, given: Any, source: Chunked) -> None:
    """Refuses, before any work, what could not be written or would replace data that is still needed."""
    if _hdf5.is_dataset(out):
        if out.shape != source.array.shape:
            raise ArgumentError(f"out has shape {out.shape}, but the result has {source.array.shape}")
        if out.file.mode == "r" or (_hdf5.is_dataset(given) and out == given):
            raise ArgumentError("out is read-only, or is the input; pass a new dataset")
        return
    if not isinstance(out, (str, os.PathLike)) or "://" in os.fsdecode(out):
        raise ArgumentError(f"out is {out!r}; pass the path of a new folder, or an h5py dataset")
    path = pathlib.Path(os.fsdecode(out))
    if path.suffix.lower() in (".h5", ".hdf5", ".hdf"):
        raise ArgumentError(f"out is {path}, but a path gets a Zarr store; for HDF5, pass an h5py dataset")
    if os.path.lexists(path):
        raise FileError(f"{path} exists, and a store is never replaced; remove it, or choose another name")
    if source.image is not None:
        source.image.check_can_be_copied()


def write_output(out: Any, source: Chunked, result: Any) -> Any:
    """Computes the result, and returns an array that reads it back. A store appears whole or not at all."""
    if _hdf5.is_dataset(out):
        _hdf5.store(result, out)
        return _hdf5.as_dask_array(out)
    path = pathlib.Path(os.fsdecode(out)).absolute()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".gpuimg-", suffix=".tmp", dir=path.parent) as hidden:
        folder, largest = os.path.join(hidden, path.name), ""
        if source.image is None:
            result.rechunk(source.array.chunksize).to_zarr(folder)
        else:
            largest = source.image.write_copy(folder, result, is_changed=result is not source.array)
        os.rename(folder, path)
    return dask.array.from_zarr(str(path / largest))
