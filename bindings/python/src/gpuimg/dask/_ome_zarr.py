"""OME-Zarr images, versions 0.1 to 0.5: their metadata, and a copy with other samples."""

import copy
from collections.abc import Iterator
from typing import Any

import dask.array
import numpy as np
import zarr

from .._errors import ArgumentError, FormatError, UnsupportedError
from ._pyramid import shrunk


def _ome_part(attributes: Any) -> Any:
    """From version 0.5 on, the metadata is under the key "ome"."""
    return attributes.get("ome", attributes)


def _images_in(group: Any) -> Iterator[Any]:
    if "multiscales" in _ome_part(group.attrs):
        yield group
    else:
        for _, member in sorted(group.groups(), key=lambda named: named[0]):
            yield from _images_in(member)


class OmeImage:
    """The image in a Zarr group, or the only one below it, as bioformats2raw writes it."""

    def __init__(self, root: Any) -> None:
        images = list(_images_in(root))
        if len(images) != 1:
            members = [image.path for image in images] or sorted(root.array_keys())
            raise ArgumentError(
                f"the Zarr group holds {len(images)} OME-Zarr images; pass the path of one of its members "
                f"({', '.join(members[:8])})"
            )
        self._root, self._group = root, images[0]
        try:
            self._multiscale = _ome_part(self._group.attrs)["multiscales"][0]
            self.levels = [self._group[dataset["path"]] for dataset in self._multiscale["datasets"]]
            self._axes = self._multiscale.get("axes", "tczyx"[-self.levels[0].ndim :])
        except (LookupError, TypeError) as error:
            raise FormatError(
                f"the OME-Zarr image lacks a level or a part of its metadata: {error!r}"
            ) from None

    @property
    def axes(self) -> str:
        """Axes in space come last, in the order z, y, x, whatever their names."""
        described = [{"name": axis} if isinstance(axis, str) else axis for axis in self._axes]
        names = [str(axis.get("name")).lower() for axis in described]
        if set(names) <= set("tczyx"):
            return "".join(names)
        types = [axis.get("type") for axis in described]
        others = "".join("t" if kind == "time" else "c" for kind in types if kind != "space")
        return others + "zyx"[-types.count("space") :]

    def spacing(self, axes: str) -> tuple[float, float, float] | None:
        """A voxel's size along x, y and z, if it is given in one unit."""
        if "z" not in axes or not isinstance(self._axes[0], dict):
            return None
        places = [axes.index(axis) for axis in "xyz"]
        if len({self._axes[place].get("unit") for place in places}) > 1:
            return None
        x, y, z = map(float, self._scale(0)[places])
        return x, y, z

    def _scale(self, level: int) -> Any:
        """A sample's size along each axis; 1 before version 0.4."""
        scale = np.ones(self.levels[0].ndim)
        for owner in (self._multiscale["datasets"][level], self._multiscale):
            for transformation in owner.get("coordinateTransformations") or ():
                scale *= transformation.get("scale", 1)
        return scale

    def check_can_be_copied(self) -> None:
        if int(zarr.__version__.split(".")[0]) < 3:
            raise UnsupportedError(
                f"writing OME-Zarr needs zarr 3, and this is {zarr.__version__}; upgrade it"
            )
        if len(_ome_part(self._group.attrs)["multiscales"]) > 1:
            raise UnsupportedError(
                "the image has several pyramids (multiscales), and only one can be written"
            )
        for larger, smaller in zip(self.levels, self.levels[1:], strict=False):
            if smaller.ndim != larger.ndim or any(
                m > n for m, n in zip(smaller.shape, larger.shape, strict=True)
            ):
                raise FormatError(f"the pyramid's level {smaller.path} is larger than level {larger.path}")

    def write_copy(self, folder: str, samples: Any, is_changed: bool) -> str:
        """Copies the store with `samples` as the largest level, and returns that level's path within it."""
        self._copy_other_files(folder)
        root = zarr.open_group(folder, zarr_format=self._root.metadata.zarr_format, use_consolidated=False)
        for index, level in enumerate(self.levels):
            target = _create_like(root, self._within_root(level), level, samples.dtype)
            chunks = dask.array.core.normalize_chunks(target.shards or target.chunks, target.shape)
            if not is_changed:
                samples = dask.array.from_zarr(level)
            elif index > 0:
                samples = shrunk(samples, chunks, self._scale(index) / self._scale(index - 1))
            dask.array.store(samples.rechunk(chunks), target, lock=False)
            samples = dask.array.from_zarr(target)
        path = self._within_root(self._group)
        (root[path] if path else root).attrs.put(self._attributes(is_changed))
        if self._root.metadata.consolidated_metadata is not None:
            zarr.consolidate_metadata(folder)
        return self._within_root(self.levels[0])

    def _within_root(self, node: Any) -> str:
        return str(node.path).removeprefix(self._root.path).strip("/")

    def _attributes(self, is_changed: bool) -> Any:
        """The same, except where they tell how the pyramid was made."""
        attributes = copy.deepcopy(self._group.attrs.asdict())
        multiscale = _ome_part(attributes)["multiscales"][0]
        if is_changed and len(self.levels) > 1 and multiscale.keys() & {"type", "metadata"}:
            multiscale |= {"type": "mean", "metadata": {"method": "gpuimg.dask.denoise"}}
        return attributes

    def _copy_other_files(self, folder: str) -> None:
        """All but the pyramid: labels, tables, OME-XML and the groups' attributes."""
        from zarr.core.buffer import default_buffer_prototype
        from zarr.core.sync import sync

        source, target = self._root.store, zarr.storage.LocalStore(folder)
        prefix = f"{self._root.path}/".lstrip("/")
        levels = tuple(f"{level.path}/" for level in self.levels)

        async def copy_all() -> None:
            async for key in source.list_prefix(prefix):
                if not key.startswith(levels):
                    await target.set(
                        key.removeprefix(prefix), await source.get(key, default_buffer_prototype())
                    )

        sync(copy_all())


def _create_like(root: Any, path: str, level: Any, dtype: Any) -> Any:
    """An empty array with the level's shape, chunks, shards, compression and attributes."""
    return root.create_array(
        path,
        shape=level.shape,
        dtype=dtype,
        chunks=level.chunks,
        shards=level.shards,
        compressors=level.compressors or None,
        fill_value=level.fill_value if dtype == level.dtype else 0,
        attributes=level.attrs.asdict(),
        chunk_key_encoding=getattr(level.metadata, "chunk_key_encoding", None)
        or {"name": "v2", "separator": level.metadata.dimension_separator},
        dimension_names=getattr(level.metadata, "dimension_names", None),
    )
