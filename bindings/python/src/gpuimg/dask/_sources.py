"""What the calls take as an array: a Dask, Zarr or NumPy array, an OME-Zarr image, or an HDF5 dataset."""

import os
from types import SimpleNamespace
from typing import Any, NamedTuple

import dask.array
import zarr

from .._errors import ArgumentError, FileError
from .._sources import is_content
from .._views import shape_only
from . import _hdf5
from ._ome_zarr import OmeImage


class Chunked(NamedTuple):
    array: Any  # a Dask array
    axes: str  # as for the calls in one process, and "t" for time points that each have a stack along z
    image: OmeImage | None


def _opened(path: str) -> Any:
    if os.path.isfile(path):
        return _hdf5.only_dataset(path)
    try:
        return zarr.open(path, mode="r")
    except (FileNotFoundError, ValueError) as error:
        raise FileError(f"{path} is no Zarr store or HDF5 file: {error}") from None


def _checked_axes(array: Any, axes: str | None, alpha: bool) -> str:
    if axes is None and array.ndim == 5:
        axes = "tzyxc" if array.shape[-1] <= 4 else "tczyx"
    if axes is None or "t" not in axes.lower():
        return shape_only("the array", array, axes, alpha)[1]
    axes = axes.lower()
    if len(axes) != array.ndim or axes.count("t") > 1:
        raise ArgumentError(f"the array has shape {array.shape}, but its axes are {axes!r}")
    if "z" not in axes:
        return shape_only("the array", array, axes.replace("t", "z"), alpha)[1]
    shape = [length for axis, length in zip(axes, array.shape, strict=True) if axis != "t"]
    shape_only("a time point", SimpleNamespace(shape=shape, dtype=array.dtype), axes.replace("t", ""), alpha)
    return axes


def chunked(source: Any, axes: str | None, alpha: bool) -> Chunked:
    """Without `axes`, they come from OME-Zarr's metadata, HDF5's labels, or else the shape."""
    if is_content(source):
        raise TypeError("bytes and file objects are not taken here; pass an array, or a path as str or Path")
    if isinstance(source, (str, os.PathLike)):
        source = _opened(os.fsdecode(source))
    image = None
    if isinstance(source, zarr.Group):
        image = OmeImage(source)
        array, axes = dask.array.from_zarr(image.levels[0]), axes or image.axes
    elif isinstance(source, zarr.Array):
        array = dask.array.from_zarr(source)
    elif _hdf5.is_dataset(source):
        array, axes = _hdf5.as_dask_array(source), axes or _hdf5.labelled_axes(source)
    else:
        array = source if isinstance(source, dask.array.Array) else dask.array.from_array(source)
    return Chunked(array, _checked_axes(array, axes, alpha), image)
