"""The napari widget, and the work behind it, which needs no napari."""

import os
import time

import numpy as np
import pytest

import gpuimg
from gpuimg.napari._cleaning import clean, clean_slice

LINES = {"kind": "lines", "along": "y"}


@pytest.fixture
def stacks(scene):
    """Two stacks of three slices, with an offset in each column."""
    offsets = np.random.default_rng(1).normal(0, 0.05, (2, 3, 1, 96))
    return (1000 * (scene[:96, :96] + offsets + 1)).astype(np.uint16)


def test_each_stack_is_cleaned_as_by_denoise(stacks):
    shares = []
    result = clean(stacks, False, LINES, shares.append)
    assert np.array_equal(result.image[1], gpuimg.denoise(stacks[1], axes="zyx", **LINES))
    assert np.array_equal(result.image + result.removed, stacks) and result.removed.std() > 30
    assert shares == sorted(shares) and shares[-1] == 1
    with pytest.raises(gpuimg.CancelledError):
        clean(stacks, False, LINES, lambda _: True)


def test_a_slice_may_have_colour_and_alpha(stacks):
    photos = np.stack([stacks[0]] * 4, axis=-1)
    result = clean_slice(photos, (2,), True, LINES)
    assert result.image.shape == (96, 96, 4) and result.removed[..., 0].any()
    assert not result.removed[..., 3].any()


def test_widget_tries_a_slice_and_then_applies(stacks):
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    napari = pytest.importorskip("napari")
    from magicgui.application import use_app

    from gpuimg.napari._widget import StripesWidget

    def press(button):
        button.native.click()
        deadline = time.monotonic() + 60
        while not button.enabled and time.monotonic() < deadline:
            use_app().process_events()
            time.sleep(0.01)
        return [layer.name for layer in viewer.layers]

    viewer = napari.components.ViewerModel()
    widget = StripesWidget(viewer)
    assert press(widget.apply) == [] and "Open an image" in widget.status.value
    viewer.add_image(stacks, name="a", scale=(1, 5, 2, 2))
    viewer.dims.current_step = (1, 2, 0, 0)
    widget.kind.value, widget.direction.value = "lines", "y"
    for _ in range(2):
        assert press(widget.try_slice) == ["a", "a removed (trial)", "a clean (trial)"]
    assert np.array_equal(viewer.layers[-1].data, gpuimg.denoise(stacks[1, 2], **LINES))
    assert press(widget.apply) == ["a", "a removed", "a clean"]
    assert np.array_equal(viewer.layers[-1].data, clean(stacks, False, LINES).image)
    assert list(viewer.layers[-1].scale) == [1, 5, 2, 2] and widget.layer.value.name == "a"
