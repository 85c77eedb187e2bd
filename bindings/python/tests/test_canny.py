import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuimg

# Thresholds that leave weak and strong edges at each aperture's gain.
GAINS = {3: 1, 5: 12, 7: 150, "scharr": 4}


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


def test_thresholds_that_the_library_picks_are_reported(noise):
    image, report = noise(40, 50), gpuimg.Report()
    assert_array_equal(gpuimg.canny(image, report=report), gpuimg.canny(image, report["low"], report["high"]))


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
    with pytest.raises(gpuimg.Error, match="8-bit"):
        gpuimg.canny(noise(8, 8, dtype=np.float32), 1, 2)
