"""gpuimg.dask on a real cluster of local processes, against one process."""

import dataclasses
import os
import signal

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

dask = pytest.importorskip("dask")
da = pytest.importorskip("dask.array")
distributed = pytest.importorskip("distributed")
zarr = pytest.importorskip("zarr")
on_dask = pytest.importorskip("gpuimg.dask")

SHORT = [gpuimg.Gabor(10, (0.5, 4))]
CPU = {"device": "cpu"}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    settings = {"n_workers": 2, "threads_per_worker": 1, "host": "127.0.0.1", "dashboard_address": None}
    settings["env"] = {"TMPDIR": str(tmp_path_factory.mktemp("host"))}  # apart from other clusters' locks
    with distributed.LocalCluster(**settings) as local, distributed.Client(local) as client:
        yield client


pytestmark = pytest.mark.usefixtures("cluster")


@pytest.fixture
def stack(scene, noise):
    """Slices that differ in brightness, so that a scale for each would show."""
    slices = [scene[20 * z :][:128, :160] * (1000 + 200 * z) + noise(160) for z in range(8)]
    return np.stack(slices).astype(np.float32)


def stored(path, array, chunks):
    zarr.array(array, store=str(path), chunks=chunks)
    return path


def assert_near(result, expected, share_of_range):
    assert result.dtype == expected.dtype
    assert_allclose(result, expected, rtol=0, atol=share_of_range * np.ptp(expected[np.isfinite(expected)]))


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"log": True},
        {"filters": SHORT, "scaling": "max"},
        {"noise_sample": np.tile([9.0, -4, -7, 2], (8, 4))},
    ],
    ids=["automatic", "log", "given", "sample"],
)
def test_estimate_is_that_of_one_process(stack, settings):
    stack[:3, :64, :64] = np.nan  # a whole chunk
    ours, whole = (
        on_dask.estimate(da.from_array(stack, (3, 64, 64)), **settings),
        gpuimg.estimate(stack, **settings),
    )
    assert any(whole.overlap) and ours.rms == pytest.approx(whole.rms, rel=1e-6)
    assert dataclasses.replace(ours, rms=whole.rms) == whole


def test_zarr_is_denoised_with_one_scale_and_one_estimate(stack, tmp_path):
    on_dask.denoise(stored(tmp_path / "in.zarr", stack, (3, 64, 64)), **CPU).to_zarr(
        str(tmp_path / "out.zarr")
    )
    result = zarr.open(str(tmp_path / "out.zarr"))
    assert result.chunks == (3, 64, 64) and not np.array_equal(result[:], stack)
    assert_near(result[:], gpuimg.denoise(stack, **CPU), 1e-5)


@pytest.mark.parametrize(
    "settings",
    [
        {"filters": SHORT},
        {"filters": SHORT, "boundary": "periodic", "log": True},
        {"filters": [gpuimg.Gabor(10, (0.1, 1000))]},
        {"psi": np.full((5, 1), 0.2), "scaling": "range"},
    ],
    ids=["short", "periodic log", "full length", "kernel"],
)
def test_mosaic_in_blocks_has_no_seams(scene, noise, settings):
    mosaic = 100 + 1000 * np.tile(scene, (2, 2)) + noise(800)
    with dask.config.set({"array.chunk-size": "100KiB"}):
        result = on_dask.denoise(da.from_array(mosaic, 200), iterations=10, **settings, **CPU)
    assert sum(key[0].startswith("gpuimg-denoise") for key in dict(result.dask)) > 1
    assert_near(result.compute(), gpuimg.denoise(mosaic, iterations=10, **settings, **CPU), 0.01)


@pytest.mark.parametrize(
    "settings", [{}, {"kind": "shadows", "along": "y"}, {"kind": "streaks", "along": 30}, {"along": "z"}]
)
def test_treatments_are_those_of_one_process_even_for_large_slices(scene, noise, settings):
    count = 32 if settings.get("along") == "z" else 2
    stack = np.stack([100 + 1000 * np.tile(scene, 3)[z:][: 256 // count] for z in range(count)]) + noise(1200)
    stack[..., 700] = 0
    with dask.config.set({"array.chunk-size": "600KiB"}):
        result = on_dask.denoise(da.from_array(stack, 100), **settings, **CPU).compute()
    assert result[..., 700].all()
    assert_near(result, gpuimg.denoise(stack, **settings, **CPU), 1e-5)


def test_a_striped_slice_among_clean_ones_is_found(scene, noise):
    stack = np.stack([1000 * scene[5 * z :][:128, :160] for z in range(10)])
    stack[4] += noise(160)
    assert on_dask.estimate(stack).per_slice
    result = on_dask.denoise(da.from_array(stack, (3, 64, 64)), **CPU).compute()
    assert (result != stack).any(axis=(1, 2)).nonzero()[0].tolist() == [4]
    assert_near(result, gpuimg.denoise(stack, **CPU), 1e-5)


def test_volume_in_blocks_has_no_seams(scene, noise):
    volume = 1000 * np.stack([scene[z : z + 24, :32] for z in range(360)]) + noise(360, 1, 32)
    settings = {"filters": [gpuimg.Gabor3(3, (0.5, 8, 1))], "boundary": "periodic", "iterations": 10, **CPU}
    result = on_dask.denoise(da.from_array(volume, (60, 24, 32)), **settings)
    assert sum(key[0].startswith("gpuimg-denoise") for key in dict(result.dask)) > 1
    assert_near(result.compute(), gpuimg.denoise(volume, **settings), 0.01)


def test_channels_alpha_and_type_are_as_in_one_process(noise):
    image, settings = noise(4, 2, 40, 50), {"axes": "czyx", "alpha": True, "dtype": np.float32, **CPU}
    result = on_dask.denoise(da.from_array(image, (1, 1, 20, 50)), SHORT, **settings)
    assert_near(result.compute(), gpuimg.denoise(image, SHORT, **settings), 1e-5)


def test_what_has_no_stripes_stays(scene):
    for image in (scene[:200, :200] * 300, np.zeros((40, 50)), np.full((40, 50), 7.6)):
        array = da.from_array(image, 100)
        assert_array_equal(on_dask.denoise(array).compute(), image)
        assert_array_equal(on_dask.denoise(array, dtype=np.uint8).compute(), np.rint(image).clip(0, 255))


def test_canny_joins_edges_across_chunks(stack, tmp_path):
    colour = np.stack([stack, stack[::-1], stack[:, ::-1]], axis=-1)
    for image, chunks, settings in (
        (stack, (3, 50, 50), {"low": 300, "high": 3000, "mask": stack[0] > 500}),
        (colour, (3, 50, 50, 1), {"sigma": 2}),
    ):
        source = stored(tmp_path / f"{image.ndim}.zarr", image, chunks)
        edges, expected = on_dask.canny(source, **settings, **CPU), gpuimg.canny(image, **settings)
        assert expected.any() and edges.chunksize == (3, 50, 50)
        assert_array_equal(edges.compute(), expected, strict=True)


def test_documents_are_read_and_a_bad_one_costs_itself(page_file, tmp_path):
    scans, text = tmp_path / "scans", tmp_path / "text"
    scans.mkdir()
    for name in ("p2.png", "p10.png"):
        (scans / name).write_bytes(page_file.read_bytes())
    good, other, bad = on_dask.ocr([scans, tmp_path / "absent.png"]).compute()
    assert [good.path.name, other.path.name, good.error] == ["p2.png", "p10.png", None]
    assert good.document.words == gpuimg.ocr(page_file).words
    assert bad.document is None and isinstance(bad.error, gpuimg.FileError)

    on_dask.ocr(scans, out_dir=text, format="txt,hocr").compute()
    assert (text / "p10.txt").read_text().split() == good.document.text.split()
    (text / "p2.hocr").unlink()
    again = on_dask.ocr(scans, out_dir=text, format="txt,hocr", skip_existing=True).compute()
    assert [reading.path.name for reading in again] == ["p2.png"] and (text / "p2.hocr").exists()
    assert on_dask.ocr(scans, out_dir=text, skip_existing=True).compute() == []
    with pytest.raises(gpuimg.ArgumentError, match="also the output"):
        on_dask.ocr([scans, scans / "p2.png"], out_dir=text)
    with pytest.raises(gpuimg.ArgumentError, match="the input"):
        on_dask.ocr(scans / "a.pdf", out_dir=scans, format="pdf")


def test_a_file_with_a_failed_page_is_not_skipped(page_file, tmp_path):
    page, scan, text = gpuimg.read(page_file), tmp_path / "a.pdf.tif", tmp_path / "text"
    with gpuimg.Writer(scan) as writer:
        writer.write(page)
        writer.write(np.pad(page, 20, constant_values=255))
    (first,) = on_dask.ocr(scan, out_dir=text, context_options={"pixel_limit": page.size}).compute()
    assert (
        isinstance(first.error, gpuimg.PartialError) and (text / "a.pdf.txt").read_text().count("quick") == 1
    )
    on_dask.ocr(scan, out_dir=text, skip_existing=True).compute()
    assert [(path.name, path.read_text().count("quick")) for path in text.iterdir()] == [("a.pdf.txt", 2)]
    assert on_dask.ocr(scan, out_dir=text, skip_existing=True).compute() == []


def test_workers_read_an_hdf5_file_that_the_client_is_writing(stack, tmp_path):
    h5py = pytest.importorskip("h5py")
    with h5py.File(tmp_path / "a.h5", "w") as file:
        raw = file.create_dataset("raw", data=stack, chunks=(1, 64, 64))
        on_dask.denoise(raw, SHORT, out=file.create_dataset_like("clean", raw), **CPU)
        assert_near(file["clean"][:], gpuimg.denoise(stack, SHORT, **CPU), 1e-5)


def test_workers_get_their_contexts_options(stack):
    with pytest.raises(gpuimg.LimitError):
        on_dask.denoise(stack, SHORT, context_options={"memory_limit": 1000}).compute()


def assert_each_worker_has_its_own_device(cluster):
    """And one context: each is asked twice."""
    ids = ",".join(device.id for device in gpuimg.devices()[:2])
    placement = on_dask._workers.Placement(ids, None)

    def ask():
        report = gpuimg.Report()
        placement.call(gpuimg.canny, np.zeros((8, 8), np.uint8), 1, 2, report=report)
        return report.device, placement.call(lambda context: id(context))

    workers = cluster.nthreads()
    answers = [{cluster.submit(ask, workers=[w], pure=False).result() for _ in range(2)} for w in workers]
    assert [len(distinct) for distinct in answers] == [1, 1]
    assert {distinct.pop()[0] for distinct in answers} == set(ids.split(","))


def test_a_worker_killed_mid_run_changes_nothing(cluster, stack, tmp_path):
    assert_each_worker_has_its_own_device(cluster)
    corpse, before = tmp_path / "killed", set(cluster.run(os.getpid).values())

    def kill_once(block, block_id):
        if block_id[0] == 4 and not corpse.exists():
            corpse.write_text(str(os.getpid()))
            os.kill(os.getpid(), signal.SIGKILL)
        return block

    clean = on_dask.denoise(stored(tmp_path / "in.zarr", stack, (1, 64, 64)), **CPU)
    clean.rechunk((1, -1, -1)).map_blocks(kill_once, meta=clean._meta).to_zarr(str(tmp_path / "out.zarr"))
    assert int(corpse.read_text()) in before
    assert_near(zarr.open(str(tmp_path / "out.zarr"))[:], gpuimg.denoise(stack, **CPU), 1e-5)
    cluster.wait_for_workers(2, timeout=120)
    assert_each_worker_has_its_own_device(cluster)


def test_threads_of_one_process_serve_too(stack):
    with dask.config.set(scheduler="threads"):
        result = on_dask.denoise(da.from_array(stack, (3, 64, 64)), SHORT, **CPU).compute()
    assert_near(result, gpuimg.denoise(stack, SHORT, **CPU), 1e-5)
