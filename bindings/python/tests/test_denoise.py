import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

STRIPES = [gpuimg.Gabor(10, (0.5, 100))]
PUBLISHED = {"relaxation": 1, "boundary": "periodic"}
CASES = {
    "lightsheet_pystripe": {"filters": [gpuimg.Gabor(10, (100, 0.5))], "iterations": 20, "scaling": "max"},
    "sinogram_even": {"filters": [gpuimg.Gabor(10, (0.1, 1000))], "iterations": 20, "scaling": "max"},
    "disk256": {"iterations": 50, "scaling": "none"},
}


@pytest.mark.parametrize("name", CASES)
def test_results_are_those_of_the_original_programs(data, device, name):
    psi = data / "vsnr/psi_line20.tif" if name == "disk256" else None
    image, expected = (gpuimg.read(data / f"vsnr/{name}_{part}.tif") for part in ("in", "out"))
    result = gpuimg.denoise(image, psi=psi, dtype=np.float32, device=device, **PUBLISHED, **CASES[name])
    assert_allclose(result, expected, rtol=0, atol=1e-4 * np.ptp(expected))


def test_stripes_go(noise, device):
    clean = np.repeat(np.linspace(0, 1000, 96, dtype=np.float32)[:, None], 128, axis=1)
    striped = clean + noise(128, dtype=np.float32)
    result = gpuimg.denoise(striped, STRIPES, device=device)
    assert result.dtype == np.float32 and np.std(result - clean) < 0.2 * np.std(striped - clean)


@pytest.mark.parametrize(
    "change",
    [
        {"filters": [gpuimg.Gabor(10, (0.5, 100), 30)]},
        {"filters": [*STRIPES, gpuimg.Dirac(1)]},
        {"filters": None, "psi": np.ones((9, 1))},
        {"filters": [gpuimg.Gabor(10, (0.5, 100), frequency=1)]},
        {"filters": None, "noise_sample": np.tile([9.0, -4, -7, 2], (16, 4))},
        {"iterations": 3},
        {"tolerance": 0.01},
        {"log": True},
        {"beta": 3},
        {"relaxation": 1},
        {"boundary": "periodic"},
        {"scaling": "none"},
        {"range": (-500, 500)},
        {"rms": 0.01},
        {"precision": "f64"},
    ],
    ids=str,
)
def test_each_option_reaches_the_solver(noise, change):
    image, usual = noise(40, 50, dtype=np.float64), {"filters": STRIPES, "device": "cpu"}
    assert not np.array_equal(gpuimg.denoise(image, **usual), gpuimg.denoise(image, **usual | change))


@pytest.mark.parametrize(
    "dtype", ["uint8", "int8", "uint16", "int16", "uint32", "int32", "float32", "float64"]
)
def test_each_sample_type_is_kept(noise, dtype):
    image = noise(40, 50) // 2
    exact = gpuimg.denoise(image, STRIPES, dtype=np.float64)
    result = gpuimg.denoise(image.astype(dtype), STRIPES)
    assert result.dtype == dtype
    if result.dtype.kind != "f":
        exact = np.clip(exact, np.iinfo(dtype).min, np.iinfo(dtype).max)
    assert_allclose(result, exact, rtol=0, atol=0.02 if result.dtype.kind == "f" else 0.52)


def test_measured_scaling_is_reported_and_can_be_given_back(noise):
    stack, report = noise(3, 40, 50, dtype=np.float32), gpuimg.Report()
    whole = gpuimg.denoise(stack, STRIPES, report=report)
    alone = gpuimg.denoise(
        stack[1], STRIPES, range=(report["range_min"], report["range_max"]), rms=report["rms"]
    )
    assert_allclose(alone, whole[1], rtol=0, atol=255e-4)


def test_each_option_of_a_volume_reaches_the_solver(noise):
    volume, sigma = noise(8, 12, 16, dtype=np.float32), (1, 6, 3)
    settings = [
        {"filters": STRIPES},
        {"filters": STRIPES, "volume": True},
        {"filters": STRIPES, "spacing": (1, 1, 3)},
        {"filters": STRIPES, "volume": True, "spacing": (3, 1, 1)},
        {"psi": np.ones((2, 3, 1))},
        *({"filters": [gpuimg.Gabor3(10, sigma, turn)]} for turn in [(0, 0, 0), *(30 * np.eye(3))]),
    ]
    results = {gpuimg.denoise(volume, boundary="periodic", device="cpu", **one).tobytes() for one in settings}
    assert len(results) == len(settings)


def test_given_filters_are_reported_as_they_were(noise):
    filters = [
        gpuimg.Gabor(3, (1, 5), 10, 0.5, 20),
        gpuimg.Gabor3(2, (1, 2, 3), (4, 5, 6)),
        gpuimg.Dirac(0.1),
    ]
    report = gpuimg.Report()
    gpuimg.denoise(noise(6, 12, 16), filters, boundary="periodic", iterations=2, report=report)
    assert report.filters == filters


def test_estimated_filters_remove_the_stripes_and_repeat_the_run(scene, noise):
    striped, report = scene + noise(400, dtype=np.float32) / 2000, gpuimg.Report()
    result = gpuimg.denoise(striped, device="cpu", report=report)
    assert np.std(result - scene) < 0.5 * np.std(striped - scene)
    found = gpuimg.estimate(striped)
    assert found.filters == report.filters and found.samples == striped.size
    assert found.range == (striped.min(), striped.max())
    again = gpuimg.denoise(
        striped, found.filters, range=found.range, rms=found.rms, log=found.log, device="cpu"
    )
    assert_array_equal(again, result)
    assert gpuimg.estimate(scene).filters == []


@pytest.mark.parametrize(
    ("kind", "along", "words"),
    [
        ("lines", "y", "lines"),
        ("shadows", "x", "shadows,degrees=90"),
        ("streaks", 30, "streaks,degrees=30"),
        ("lines", "z", "lines,along_z=1"),
    ],
)
def test_kind_and_direction_choose_a_treatment_whose_text_repeats_the_run(scene, noise, kind, along, words):
    stack = np.stack([scene[z : z + 64, :80] for z in range(32)]) + noise(80, dtype=np.float32) / 2000
    report = gpuimg.Report()
    result = gpuimg.denoise(stack, kind=kind, along=along, device="cpu", report=report)
    assert report["kind"] == kind and any(one.text.startswith(words) for one in report.filters)
    filters = [gpuimg.Treatment(one.text) for one in report.filters]
    assert_array_equal(gpuimg.denoise(stack, filters, device="cpu"), result)


def test_clip_keeps_the_result_within_the_inputs_range(noise):
    image = (noise(40, 50) > 128).astype(np.float32)
    free, clipped = (gpuimg.denoise(image, STRIPES, clip=clip, device="cpu") for clip in (False, True))
    assert free.min() < 0
    assert_array_equal(clipped, free.clip(0, 1))


def test_an_unknown_keyword_is_named(noise):
    with pytest.raises(TypeError, match="'iteration'.* iterations"):
        gpuimg.denoise(noise(8, 8), iteration=None)


def test_estimate_reads_a_lazy_array_in_parts_and_passes_its_errors_on(scene, noise):
    class Lazy:
        def __init__(self, samples):
            self.shape, self.dtype, self.samples = samples.shape, samples.dtype, samples

        def __getitem__(self, window):
            return self.samples[window]

    colour = np.stack([scene, scene.T]) + noise(400, dtype=np.float32) / 2000
    lazy = Lazy(colour)
    assert gpuimg.estimate(lazy, axes="cyx") == gpuimg.estimate(colour, axes="cyx")
    lazy.samples = None
    with pytest.raises(TypeError, match="subscriptable"):
        gpuimg.estimate(lazy, axes="cyx")


def test_noise_and_preview_are_written_only_on_success(noise, tmp_path):
    image, pictures = (
        noise(2, 40, 50, dtype=np.float32),
        {"noise": tmp_path / "n.tif", "preview": tmp_path / "p.png"},
    )
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.denoise(image, STRIPES, progress=lambda *_: True, **pictures)
    assert list(tmp_path.iterdir()) == []
    result = gpuimg.denoise(image, STRIPES, **pictures)
    assert_allclose(gpuimg.read(pictures["noise"]), image - result, rtol=0, atol=1e-3)
    assert gpuimg.read(pictures["preview"]).size > 3 * image[0].size


def test_alpha_stays_on_request(noise):
    image = noise(40, 50, 4)
    assert_array_equal(gpuimg.denoise(image, STRIPES, alpha=True)[..., 3], image[..., 3])
    assert not np.array_equal(gpuimg.denoise(image, STRIPES)[..., 3], image[..., 3])


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"boundary": "wrap"}, "'reflect', 'periodic'"),
        ({"iterations": 2**32 + 5}, "iterations"),
        ({"beta": float("nan")}, "beta"),
        ({"filters": []}, "empty"),
        ({"spacing": (1, 2)}, "spacing.*x, y, z"),
        ({"log": "yes"}, "log"),
        ({"kind": "mend"}, "'lines', 'shadows', 'streaks'"),
        ({"along": "up"}, "along.*degrees"),
        ({"filters": [gpuimg.Treatment("lines,angle=3")]}, "angle"),
        ({"filters": [gpuimg.Gabor(10, 3)]}, "sigma.*x, y"),
        ({"origin": (0, 0)}, "whole_shape"),
        ({"out": np.empty((8, 8)), "dtype": float}, "both"),
        ({"dtype": np.float16}, "float16"),
    ],
)
def test_wrong_options_are_named(noise, options, words):
    with pytest.raises(gpuimg.ArgumentError, match=words):
        gpuimg.denoise(noise(8, 8), **{"filters": STRIPES} | options)


def test_the_pages_of_a_kernels_file_are_slices_however_narrow(noise, tmp_path):
    volume, kernel = noise(4, 12, 16, dtype=np.float32), noise(2, 5, 3)
    gpuimg.write(tmp_path / "slices.tif", kernel, axes="zyx")
    from_file = gpuimg.denoise(volume, psi=tmp_path / "slices.tif", device="cpu")
    assert from_file.tobytes() == gpuimg.denoise(volume, psi=kernel, device="cpu").tobytes()
    gpuimg.write(tmp_path / "colour.tif", kernel, axes="yxc")
    with pytest.raises(gpuimg.ArgumentError, match="one channel"):
        gpuimg.denoise(volume, psi=tmp_path / "colour.tif")
