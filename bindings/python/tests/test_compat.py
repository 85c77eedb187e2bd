"""gpuimg.compat against the real OpenCV and pyvsnr."""

import inspect

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg
from gpuimg.compat import Canny, vsnr2d

STRIPES = [{"name": "Gabor", "noise_level": 10, "sigma": (0.5, 30), "theta": 0}]
MIXED = [
    {"name": "Gabor", "noise_level": 20, "sigma": [2, 12], "theta": 30},
    {"name": "Dirac", "noise_level": 0.3},
]


@pytest.fixture
def pyvsnr(monkeypatch):
    monkeypatch.setattr(np, "fft", np.fft)  # which pyvsnr replaces
    return pytest.importorskip("pyvsnr")


@pytest.fixture
def photo(scene):
    return (scene[:200, :300].clip(0, 1) * 255).astype(np.uint8)


@pytest.fixture
def striped(scene, noise):
    return 200 + 1000 * scene[:96, :128] + noise(128, dtype=np.float32)


@pytest.mark.parametrize(
    ("arguments", "keywords"),
    [
        ((50, 150), {}),
        ((150.5, np.float32(50)), {"L2gradient": True}),
        ((400, 900, None, 5, True), {}),
        ((), {"threshold1": 4000, "threshold2": 9000, "apertureSize": 7}),
        ((200,), {"threshold2": 60}),
    ],
)
@pytest.mark.parametrize("channels", [None, 1, 3, 6])
def test_canny_of_an_image_is_opencvs(cv2, photo, channels, arguments, keywords):
    image = np.dstack([np.roll(photo, 7 * i, 1) for i in range(channels)]) if channels else photo[::-1, ::2]
    expected = cv2.Canny(image, *arguments, **keywords)
    assert expected.any()
    assert_array_equal(Canny(image, *arguments, **keywords), expected, strict=True)


@pytest.mark.parametrize("l2", [False, True])
@pytest.mark.parametrize("colour", [False, True])
def test_canny_of_gradients_is_opencvs(cv2, photo, colour, l2):
    image = np.dstack([photo, photo[::-1], photo[:, ::-1]]) if colour else photo
    dx, dy = (cv2.Sobel(image, cv2.CV_16S, *order) for order in ((1, 0), (0, 1)))
    expected = cv2.Canny(dx, dy, 50, 150, None, l2)
    assert expected.any()
    assert_array_equal(Canny(dx, dy, 50, 150, None, l2), expected, strict=True)
    assert_array_equal(Canny(dx=dx, dy=dy, threshold1=50, threshold2=150, L2gradient=l2), expected)


def test_canny_with_scharr_is_opencvs_on_its_scharr_gradients(cv2, photo):
    dx, dy = (
        cv2.Scharr(photo, cv2.CV_16S, *axis, borderType=cv2.BORDER_REPLICATE) for axis in ((1, 0), (0, 1))
    )
    assert_array_equal(Canny(photo, 200, 600, apertureSize=-1), cv2.Canny(dx, dy, 200, 600))


def test_canny_writes_into_edges_only_where_opencv_does(cv2, photo):
    for edges in (np.zeros_like(photo), np.zeros((3, 3), np.uint8), np.zeros(photo.shape, np.float32)):
        ours, theirs = edges.copy(), edges.copy()
        assert (Canny(photo, 50, 150, ours) is ours) == (cv2.Canny(photo, 50, 150, theirs) is theirs)
        assert_array_equal(ours, theirs)
    expected = cv2.Canny(photo, 50, 150)
    assert_array_equal(Canny(photo, 50, 150, edges=photo), expected)


def test_canny_names_what_is_wrong(photo):
    with pytest.raises(gpuimg.ArgumentError, match="apertureSize"):
        Canny(photo, 50, 150, apertureSize=4)
    with pytest.raises(gpuimg.ArgumentError, match="alike"):
        Canny(photo, photo[1:], 50, 150)
    with pytest.raises(gpuimg.ArgumentError, match="one image"):
        Canny(photo[None, ..., None], 50, 150)


def test_vsnr2d_has_pyvsnrs_signature(pyvsnr):
    ours, theirs = (inspect.signature(function).parameters.values() for function in (vsnr2d, pyvsnr.vsnr2d))
    assert [(p.name, p.default, p.kind) for p in ours] == [(p.name, p.default, p.kind) for p in theirs]


@pytest.mark.parametrize("filters", [STRIPES, MIXED])
def test_vsnr2d_without_norm_is_pyvsnrs(pyvsnr, striped, filters):
    for image in (striped, striped[None], np.stack([striped, 3 * striped[::-1]]).astype(np.float64)):
        expected = pyvsnr.vsnr2d(image, filters, 12, "numpy", 5.0, False)
        result = vsnr2d(image, filters, 12, "numpy", 5.0, False)
        assert (result.shape, result.dtype) == (expected.shape, expected.dtype)
        assert_allclose(result, expected, rtol=0, atol=1e-4 * np.ptp(striped))


def test_vsnr2d_with_norm_is_pyvsnrs_before_its_clip_and_stretch(pyvsnr, striped):
    low, high = striped.min(), striped.max()
    clipped = vsnr2d(striped, STRIPES).clip(low, high)
    stretched = low + (clipped - clipped.min()) * (high - low) / np.ptp(clipped)
    assert np.ptp(clipped) < 0.95 * (high - low)
    assert_allclose(
        stretched, pyvsnr.vsnr2d(striped, STRIPES, algo="numpy"), rtol=0, atol=1e-4 * (high - low)
    )


@pytest.mark.parametrize("dtype", ["uint16", "int64", ">i2"])
def test_vsnr2d_rounds_integers(striped, dtype):
    image = striped.astype(dtype)
    result = vsnr2d(image, STRIPES)
    assert result.dtype == dtype
    assert_allclose(result, vsnr2d(image.astype(np.float32), STRIPES), rtol=0, atol=0.51)


def test_vsnr2d_leaves_a_constant_image_and_a_nan_alone(striped):
    assert_array_equal(vsnr2d(np.full((8, 8), 5.0), STRIPES, cvg_threshold=0.1), 5)
    striped[3, 4] = np.nan
    assert_array_equal(np.isnan(vsnr2d(striped, STRIPES, cvg_threshold=0.1)), np.isnan(striped))


@pytest.mark.parametrize("norm", [False, True])
def test_vsnr2d_converges_and_stops_about_as_pyvsnr_does(pyvsnr, striped, norm):
    options = {"maxit": 100, "algo": "numpy", "norm": norm, "cvg_threshold": 0.005, "return_cvg": True}
    ours, theirs = (function(striped, STRIPES, **options)[1] for function in (vsnr2d, pyvsnr.vsnr2d))
    assert len(theirs) / 2 < len(ours) < 2 * len(theirs) < 99
    assert all(0.2 < mine / other < 5 for mine, other in zip(ours, theirs, strict=False))
    assert len(vsnr2d(striped, STRIPES, 5, return_cvg=True)[1]) == 4


def test_vsnr2d_tells_its_device_and_names_what_is_wrong(striped, capsys):
    vsnr2d(striped, STRIPES, algo="numpy", verbose=True)
    assert "cpu" in capsys.readouterr().out
    for words, arguments in {
        "algo": (striped, STRIPES, 5, "fortran"),
        "lacks 'sigma'": (striped, [{"name": "Gabor", "noise_level": 1}]),
        "'Gabor' or 'Dirac'": (striped, [{"name": "Gauss"}]),
        "shape": (striped[0], STRIPES),
    }.items():
        with pytest.raises(ValueError, match=words):
            vsnr2d(*arguments)
