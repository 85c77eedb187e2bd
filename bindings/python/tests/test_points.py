"""Sub-pixel edge points."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

CENTRE_X, CENTRE_Y, RADIUS = 63.3, 60.8, 41.6
MOST_OFFSET = 1.5  # without a blur: an edge may cross the next pixel, and lies within half a pixel of that


@pytest.fixture(scope="module")
def disc():
    """The share of each pixel that the disc covers, from 16 x 16 samples."""
    size, samples = 128, 16
    places = (np.arange(size * samples) + 0.5) / samples - 0.5
    inside = np.hypot(places - CENTRE_X, places[:, None] - CENTRE_Y) < RADIUS
    return inside.reshape(size, samples, size, samples).mean((1, 3))


def rms(errors):
    return np.sqrt(np.mean(np.square(errors)))


@pytest.mark.parametrize("l2", [False, True])
@pytest.mark.parametrize("sigma", [0, 1, 2])
@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
def test_points_lie_on_a_circle_and_face_its_centre(disc, device, dtype, sigma, l2):
    image = (disc * 255).round().astype(dtype)
    _, points = gpuimg.canny(image, 100, 200, sigma=sigma, l2=l2, points=True, device=device)
    inwards = (CENTRE_X - points["x"]) + 1j * (CENTRE_Y - points["y"])
    off_circle = np.abs(inwards) - RADIUS
    off_radius = np.angle(np.exp(1j * np.radians(points["degrees"])) / inwards, deg=True)
    print(f"{rms(off_circle):.3f} pixels RMS, at most {np.abs(off_radius).max():.2f} degrees")
    assert len(points) > 5 * RADIUS
    assert rms(off_circle) < 0.1
    assert np.abs(off_radius).max() < 5


def test_a_step_has_its_place_direction_and_strength(device):
    image = np.zeros((20, 9), np.uint8)
    image[10:] = 50
    _, points = gpuimg.canny(image, 50, 150, points=True, device=device)
    assert points.dtype.names == ("frame", "x", "y", "degrees", "strength")
    assert_allclose(points.tolist(), [(0, x, 9.5, 90, 200) for x in range(9)], rtol=0, atol=1e-9)


def test_each_edge_pixel_of_each_frame_has_its_point(noise, device):
    stack, seen = noise(3, 40, 50), []
    stack[1] = 0
    edges, points = gpuimg.canny(
        stack, 200, 500, points=True, on_points=lambda *a: seen.append(a), device=device
    )
    assert_array_equal(edges, gpuimg.canny(stack, 200, 500))
    frame, y, x = np.nonzero(edges)
    assert_array_equal(points["frame"], frame)
    assert_allclose([points["x"], points["y"]], [x, y], rtol=0, atol=MOST_OFFSET)
    assert [index for index, _ in seen] == [0, 1, 2]
    for index, of_frame in seen:
        assert_array_equal(of_frame, points[frame == index])


def test_on_points_cancels_by_returning_true_or_raising(noise):
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.canny(noise(3, 40, 50), 200, 500, on_points=lambda *_: True)
    with pytest.raises(ZeroDivisionError):
        gpuimg.canny(noise(3, 40, 50), 200, 500, on_points=lambda frame, _: 1 / frame)


def test_points_takes_no_path(noise):
    with pytest.raises(TypeError, match="pass True"):
        gpuimg.canny(noise(8, 8), points="points.csv")
