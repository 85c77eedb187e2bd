"""Blurred edges against scikit-image's, which thins and treats borders in its own way."""

import numpy as np
import pytest

import gpuimg

feature = pytest.importorskip("skimage.feature")
ndimage = pytest.importorskip("scipy.ndimage")

LEAST_PERCENT = 99
pytestmark = [
    pytest.mark.parametrize("sigma", [1, 2, 3]),
    pytest.mark.parametrize(("low", "high", "quantiles"), [(0.1, 0.2, False), (0.8, 0.9, True)]),
]


def percent_near(edges, others):
    """How many of `edges` are one of `others`, or among the eight neighbours of one."""
    return 100 * ndimage.binary_dilation(others, np.ones((3, 3), bool))[edges].mean()


def agreement(image, sigma, low, high, quantiles):
    """For each device, our edge pixels that lie near theirs, and theirs near ours."""
    theirs = feature.canny(image, sigma, low, high, use_quantiles=quantiles)
    percents = {}
    for device in gpuimg.devices():
        ours = (
            gpuimg.canny(image, low, high, sigma=sigma, l2=True, quantiles=quantiles, device=device.id) != 0
        )
        percents[device.id] = percent_near(ours, theirs), percent_near(theirs, ours)
        print(f"{device.id}: {percents[device.id][0]:.2f}% of ours, {percents[device.id][1]:.2f}% of theirs")
    return percents


def falls_short(percents):
    return not np.min(list(percents.values())) >= LEAST_PERCENT


def test_a_scene_has_nearly_skimages_edges(scene, sigma, low, high, quantiles):
    percents = agreement(scene, sigma, low, high, quantiles)
    assert not falls_short(percents), percents


def test_photos_have_nearly_skimages_edges(data, sigma, low, high, quantiles):
    photos = {}
    for path in sorted((data / "photos").glob("*.*g")):
        print(path.name, end=" ")
        photos[path.name] = agreement(
            gpuimg.read(path, grey=True) / np.float32(255), sigma, low, high, quantiles
        )
    assert photos
    assert {name: percents for name, percents in photos.items() if falls_short(percents)} == {}
