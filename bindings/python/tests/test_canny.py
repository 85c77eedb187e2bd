import itertools

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuimg

# Thresholds that leave weak and strong edges at each aperture's gain.
GAINS = {3: 1, 5: 12, 7: 150, "scharr": 4}
OPENCV_GX_LIMIT = 27146  # from which its test of the direction overflows


def opencv_edges(cv2, image, low, high, aperture, l2):
    if aperture != "scharr":
        return cv2.Canny(image, low, high, apertureSize=aperture, L2gradient=l2)
    border = cv2.BORDER_REPLICATE
    dx, dy = (cv2.Scharr(image, cv2.CV_16S, *order, borderType=border) for order in ((1, 0), (0, 1)))
    return cv2.Canny(dx, dy, low, high, L2gradient=l2)


def assert_as_opencv(cv2, image, low, high, aperture, l2, device):
    low, high = low * GAINS[aperture], high * GAINS[aperture]
    edges = gpuimg.canny(image, low, high, aperture=aperture, l2=l2, device=device)
    expected = opencv_edges(cv2, image, low, high, aperture, l2)
    assert edges.shape == expected.shape and np.count_nonzero(edges != expected) == 0, (
        image.shape,
        low,
        high,
    )


@pytest.mark.parametrize("l2", [False, True])
@pytest.mark.parametrize("aperture", GAINS)
def test_noise_has_opencvs_edges(cv2, noise, device, aperture, l2):
    shapes = [(1, 1), (1, 70), (70, 1), (67, 131), (300, 517), (67, 131, 3)]
    if aperture != "scharr":  # for which OpenCV takes only 1 or 3 channels
        shapes += [(40, 33, 2), (40, 33, 4)]
    for shape in shapes:
        for low, high in [(0, 50), (250.5, 520), (400, 100)]:
            assert_as_opencv(cv2, noise(*shape), low, high, aperture, l2, device)


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("aperture", GAINS)
def test_photos_have_opencvs_edges(cv2, data, device, aperture, colour):
    paths = sorted((data / "photos").glob("*.*g"))
    assert paths
    for path in paths:
        image = cv2.imread(str(path), cv2.IMREAD_COLOR if colour else cv2.IMREAD_GRAYSCALE)
        for low, high, l2 in [(0, 50, False), (50, 150, False), (50, 150, True)]:
            assert_as_opencv(cv2, image, low, high, aperture, l2, device)


def test_each_frame_of_a_stack_stands_alone(cv2, noise, device):
    for stack in (noise(3, 40, 50), noise(3, 40, 50, 3)):
        assert_array_equal(
            gpuimg.canny(stack, 200, 500, device=device), [cv2.Canny(f, 200, 500) for f in stack]
        )


def test_thresholds_of_zero_are_not_taken_for_none(cv2, noise):
    image = noise(40, 50)
    assert_array_equal(gpuimg.canny(image, 0, 0), cv2.Canny(image, 0, 0))


@pytest.mark.parametrize("l2", [False, True])
def test_int16_gradients_have_opencvs_edges(cv2, device, l2):
    random = np.random.default_rng(2)
    for shape in [(1, 1), (1, 70), (70, 1), (67, 131), (300, 517)]:
        for most in (3, 1000, OPENCV_GX_LIMIT - 1):
            dx, dy = random.integers(-most, most + 1, (2, *shape), np.int16)
            for low, high in [(0, 0), (0.4 * most, 1.2 * most), (1.5 * most, 0.9 * most)]:
                edges = gpuimg.canny(np.dstack([dx, dy]), low, high, gradients=True, l2=l2, device=device)
                assert_array_equal(edges, cv2.Canny(dx, dy, low, high, L2gradient=l2), (shape, low, high))


@pytest.mark.parametrize("aperture", [3, 5])
@pytest.mark.parametrize("dtype", ["uint16", "int16", "uint32", "int32", "float32", "float64"])
def test_8_bit_data_in_a_wider_type_has_the_same_edges(noise, device, dtype, aperture):
    for shape in [(1, 70), (70, 1), (67, 131), (300, 517), (67, 131, 3), (3, 40, 50)]:
        image = noise(*shape)
        for low, high in np.array([(0, 50), (250.5, 520), (400, 100)]) * GAINS[aperture]:
            edges = gpuimg.canny(image.astype(dtype), low, high, aperture=aperture, device=device)
            assert_array_equal(edges, gpuimg.canny(image, low, high, aperture=aperture, device="cpu"))


@pytest.mark.parametrize("quantiles", [(), (0.6, 0.9)], ids=["automatic", "quantiles"])
@pytest.mark.parametrize(("dtype", "scale"), [(np.uint8, 1), (np.uint16, 257), (np.float32, 1 / 255)])
def test_reported_thresholds_reproduce_a_run(scene, device, dtype, scale, quantiles):
    image, report = (scene * 255 * scale).astype(dtype), gpuimg.Report()
    for aperture, l2, sigma in itertools.product(GAINS, [False, True], [0, 1.5]):
        options = {"aperture": aperture, "l2": l2, "sigma": sigma, "device": device}
        edges = gpuimg.canny(image, *quantiles, quantiles=bool(quantiles), report=report, **options)
        assert edges.any(), options
        assert_array_equal(gpuimg.canny(image, report["low"], report["high"], **options), edges, str(options))


def test_each_frame_gets_its_own_thresholds(scene, device):
    stack, of_stack, of_first = np.stack([scene, scene.T / 16]), gpuimg.Report(), gpuimg.Report()
    edges = gpuimg.canny(stack, device=device, report=of_stack)
    assert edges[1].any()
    assert_array_equal(edges, [gpuimg.canny(stack[0], report=of_first), gpuimg.canny(stack[1])])
    assert (of_stack["low"], of_stack["high"]) == (of_first["low"], of_first["high"])


def test_edges_lie_and_join_only_inside_the_mask(device):
    # A step along y = 10, which is strong only at its left end.
    image = np.zeros((20, 100), np.uint8)
    image[10:] = np.linspace(60, 20, 100)
    mask = np.ones(image.shape, bool)
    mask[:, 50:53] = False
    expected = gpuimg.canny(image, 50, 200, device=device)
    assert expected[:, 53:].any()
    expected[:, 50:] = 0
    for form in (mask, mask * np.uint8(7), np.asfortranarray(mask), np.broadcast_to(mask[0], mask.shape)):
        assert_array_equal(gpuimg.canny(image, 50, 200, mask=form, device=device), expected)
    assert_array_equal(gpuimg.canny([image] * 2, 50, 200, mask=mask.tolist(), device=device), [expected] * 2)


@pytest.mark.parametrize(
    ("mask", "words"),
    [
        (np.ones((8, 9), bool), "mask"),
        (np.ones((2, 8, 8), bool), "one plane"),
        (np.ones((8, 8)), "mask has type float64"),
        (gpuimg.OpenCLArray(1, (8, 8), bool), "kind of memory"),
    ],
)
def test_wrong_masks_are_named(noise, mask, words):
    with pytest.raises(gpuimg.ArgumentError, match=words):
        gpuimg.canny(noise(8, 8), 1, 2, mask=mask)


def test_alpha_is_ignored_on_request(noise):
    image = noise(40, 50, 4)
    assert_array_equal(gpuimg.canny(image, 200, 500, alpha=True), gpuimg.canny(image[..., :3], 200, 500))


def test_out_may_be_the_image(noise, device):
    image = noise(40, 50)
    expected = gpuimg.canny(image, 200, 500)
    assert gpuimg.canny(image, 200, 500, out=image, device=device) is image
    assert_array_equal(image, expected)


def test_wrong_options_are_named(noise):
    with pytest.raises(ValueError, match="aperture is 4"):
        gpuimg.canny(noise(8, 8), 1, 2, aperture=4)
    with pytest.raises(ValueError, match="both low and high"):
        gpuimg.canny(noise(8, 8), 1)
    with pytest.raises(gpuimg.ArgumentError, match="sigma"):
        gpuimg.canny(noise(8, 8), 1, 2, sigma=-1)
    with pytest.raises(gpuimg.ArgumentError, match="quantile"):
        gpuimg.canny(noise(8, 8), 0.5, 2, quantiles=True)
    with pytest.raises(gpuimg.ArgumentError, match="gradients"):
        gpuimg.canny(noise(8, 8), 1, 2, gradients=True)
