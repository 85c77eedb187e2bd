"""gpuimg.dask on OME-Zarr images and HDF5 datasets. test_dask.py has the tests that need a cluster."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

da = pytest.importorskip("dask.array")
h5py = pytest.importorskip("h5py")
zarr = pytest.importorskip("zarr", minversion="3")
on_dask = pytest.importorskip("gpuimg.dask")

SHORT = [gpuimg.Gabor(10, (0.5, 4))]
QUICK = {"device": "cpu", "iterations": 5}
AXES = [
    {"name": "t", "type": "time", "unit": "second"},
    {"name": "c", "type": "channel"},
    *({"name": name, "type": "space", "unit": "micrometer"} for name in "zyx"),
]


@pytest.fixture
def samples(scene, noise):
    """As "tczyx". The first channel has vertical stripes, the second horizontal ones, and the third none."""
    clean = 3000 * np.stack([scene[5 * z :][:101, :122] for z in range(18)]).reshape(2, 3, 3, 101, 122)
    clean[:, 0] += noise(122)
    clean[:, 1] += noise(101, 1)
    return clean.astype(np.uint16)


def in_one_call(samples, *arguments, **settings):
    stack = np.concatenate(samples, axis=1)
    return np.stack(
        np.split(gpuimg.denoise(stack, *arguments, axes="czyx", **settings), len(samples), axis=1)
    )


def ome_zarr(path, samples, version="0.4", **storage):
    """Three levels, the first of which is rounded down and the second up."""
    group = zarr.open_group(path, mode="w", zarr_format=3 if version == "0.5" else 2)
    levels, datasets = [samples, samples[..., :-1:2, ::2]], []
    for index, level in enumerate([*levels, levels[1][..., ::2, ::2]]):
        group.create_array(f"s{index}", data=level, chunks=(1, 1, 2, 64, 64), **storage)
        scale = {"type": "scale", "scale": [60, 1, 2, 0.5 * 2**index, 0.5 * 2**index]}
        datasets.append({"path": f"s{index}", "coordinateTransformations": [scale]})
    ome = {"multiscales": [{"axes": AXES, "datasets": datasets}], "omero": {"name": "cells"}}
    ome["multiscales"][0] |= {} if version == "0.5" else {"version": version}
    group.attrs.put({"ome": ome | {"version": version}} if version == "0.5" else ome)
    group.create_group("labels").create_array("nuclei", data=samples[0, 0, 0])
    return group


@pytest.mark.parametrize(
    ("version", "storage"),
    [
        ("0.4", {"chunk_key_encoding": {"name": "v2", "separator": "/"}}),
        ("0.5", {"shards": (1, 1, 4, 128, 128), "dimension_names": list("tczyx")}),
    ],
)
def test_ome_zarr_comes_back_with_its_metadata_labels_and_a_new_pyramid(samples, tmp_path, version, storage):
    before = ome_zarr(tmp_path / "in.zarr", samples, version, **storage)
    result = on_dask.denoise(tmp_path / "in.zarr", SHORT, out=tmp_path / "out.zarr", **QUICK)
    after = zarr.open_group(tmp_path / "out.zarr")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["in.zarr", "out.zarr"]
    assert after.attrs.asdict() == before.attrs.asdict()
    assert all(after[name].metadata == level.metadata for name, level in before.arrays())
    assert_array_equal(after["labels/nuclei"], before["labels/nuclei"])
    assert_allclose(after["s0"], in_one_call(samples, SHORT, **QUICK), rtol=0, atol=1)
    assert_array_equal(result, after["s0"])
    for larger, smaller in ("s0", "s1"), ("s1", "s2"):
        height, width = after[smaller].shape[-2:]
        whole_bins = np.pad(after[larger], [(0, 0)] * 3 + [(0, 1)] * 2, "edge")[
            ..., : 2 * height, : 2 * width
        ]
        means = whole_bins.reshape(2, 3, 3, height, 2, width, 2).mean(axis=(4, 6))
        assert_array_equal(after[smaller], np.rint(means))


def test_each_channel_gets_its_own_estimate(samples, tmp_path):
    result = on_dask.denoise(ome_zarr(tmp_path / "in.zarr", samples), device="cpu").compute()
    assert_allclose(result, in_one_call(samples, device="cpu"), rtol=0, atol=1)
    assert_array_equal(result[:, 2], samples[:, 2])
    for channel, across in (0, -1), (1, -2):
        steps = [np.median(np.abs(np.diff(1.0 * one[:, channel], axis=across))) for one in (result, samples)]
        assert steps[0] < 0.6 * steps[1]


def test_each_time_point_is_a_volume_with_the_images_spacing(samples, tmp_path):
    samples, settings = samples[:, :1, :, :32, :32], {"range": (0, 4000), "rms": 0.5, "boundary": "periodic"}
    result = on_dask.denoise(ome_zarr(tmp_path / "in.zarr", samples), SHORT, volume=True, **settings, **QUICK)
    expected = [
        gpuimg.denoise(one, SHORT, axes="czyx", spacing=(1, 1, 4), **settings, **QUICK) for one in samples
    ]
    assert_allclose(result, expected, rtol=0, atol=1)


def test_the_only_image_of_a_store_is_found_and_the_store_is_kept(samples, tmp_path):
    root = zarr.open_group(tmp_path / "in.zarr", zarr_format=2, attributes={"bioformats2raw.layout": 3})
    ome_zarr(tmp_path / "in.zarr/0", samples[:1, :1])
    root.create_group("OME")
    (tmp_path / "in.zarr/OME/METADATA.ome.xml").write_text("<OME/>")
    zarr.consolidate_metadata(tmp_path / "in.zarr")
    on_dask.denoise(tmp_path / "in.zarr", SHORT, dtype=np.float32, out=tmp_path / "out.zarr", **QUICK)
    after = zarr.open_group(tmp_path / "out.zarr")
    assert after.attrs.asdict() == root.attrs.asdict() and after["0/s2"].dtype == np.float32
    assert (tmp_path / "out.zarr/OME/METADATA.ome.xml").read_text() == "<OME/>"
    (tmp_path / "in.zarr/.zmetadata").unlink()
    ome_zarr(tmp_path / "in.zarr/1", samples[:1, :1])
    with pytest.raises(gpuimg.ArgumentError, match=r"2 OME-Zarr images.*\(0, 1\)"):
        on_dask.denoise(tmp_path / "in.zarr")


def test_an_image_without_stripes_keeps_its_pyramid(samples, tmp_path):
    before = ome_zarr(tmp_path / "in.zarr", samples[:1, 2:])
    on_dask.denoise(before, out=tmp_path / "out.zarr", device="cpu")
    for name, level in before.arrays():
        assert_array_equal(zarr.open_array(tmp_path / "out.zarr" / name), level)


def test_a_store_is_never_replaced_and_a_failed_run_leaves_nothing(samples, tmp_path):
    ome_zarr(tmp_path / "in.zarr", samples[:1, :1])
    with pytest.raises(gpuimg.FileError, match="exists"):
        on_dask.denoise(tmp_path / "in.zarr", SHORT, out=tmp_path / "in.zarr")
    with pytest.raises(gpuimg.LimitError):
        settings = {"range": (0, 4000), "rms": 0.5, "context_options": {"memory_limit": 1000}}
        on_dask.denoise(tmp_path / "in.zarr", SHORT, out=tmp_path / "out.zarr", **settings)
    assert [path.name for path in tmp_path.iterdir()] == ["in.zarr"]
    with pytest.raises(gpuimg.FileError, match="absent.zarr"):
        on_dask.denoise(tmp_path / "absent.zarr")


def test_canny_takes_five_axes(samples):
    edges = on_dask.canny(da.from_array(samples, (2, 1, 2, 64, 64)), 500, 1500, device="cpu")
    assert_array_equal(edges, [gpuimg.canny(one, 500, 1500, axes="czyx") for one in samples])


def test_hdf5_is_read_by_its_labels_even_once_it_is_closed(samples, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        dataset = file.create_dataset("scan/raw", data=samples[0].astype(">u2"), chunks=(1, 1, 64, 64))
        file["scan/angles"] = [0, 1, 2]
        for dimension, label in zip(dataset.dims, "czyx", strict=True):
            dimension.label = label
        result = on_dask.denoise(dataset, SHORT, **QUICK)
    expected = gpuimg.denoise(samples[0], SHORT, axes="czyx", **QUICK)
    assert_allclose(result, expected, rtol=0, atol=1)
    on_dask.denoise(tmp_path / "a.h5", SHORT, out=tmp_path / "out.zarr", **QUICK)
    assert_allclose(zarr.open_array(tmp_path / "out.zarr"), expected, rtol=0, atol=1)


def test_projections_in_hdf5_are_treated_along_z(scene, noise, tmp_path):
    raw = (np.stack([3000 * scene[z:][:12, :160] for z in range(64)]) + noise(12, 160)).astype(np.uint16)
    with h5py.File(tmp_path / "a.h5", "w") as file:
        given = file.create_dataset("raw", data=raw, chunks=(8, 4, 160))
        on_dask.denoise(given, along="z", device="cpu", out=file.create_dataset_like("clean", given))
        assert not np.array_equal(file["clean"], raw)
        assert_array_equal(file["clean"], gpuimg.denoise(raw, along="z", device="cpu"))


def test_hdf5_that_is_unclear_or_would_be_overwritten_is_refused(samples, tmp_path):
    with h5py.File(tmp_path / "a.h5", "w") as file:
        file["dark"], file["raw"] = samples[0, :2]
        with pytest.raises(gpuimg.ArgumentError, match="is the input"):
            on_dask.denoise(file["raw"], SHORT, out=file["raw"])
    with pytest.raises(gpuimg.ArgumentError, match="dark, raw"):
        on_dask.denoise(tmp_path / "a.h5")
