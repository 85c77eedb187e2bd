import weakref

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuimg


def test_pinned_arrays_serve_as_image_and_out(noise, device):
    report = gpuimg.Report()
    image = gpuimg.pinned_empty((3, 40, 50), np.float32, device, report=report)
    out = gpuimg.pinned_empty(image.shape, device=device)
    assert report.device == device
    assert (type(image), image.dtype, out.dtype) == (np.ndarray, np.float32, np.uint8)
    assert image.flags.carray and image.ctypes.data % 64 == 0
    image[...] = noise(3, 40, 50)
    gpuimg.canny(image, 200, 500, out=out, device=device)
    assert_array_equal(out, gpuimg.canny(image.copy(), 200, 500, device="cpu"))


def test_the_buffer_outlives_its_context_and_goes_with_its_last_view(device):
    with gpuimg.Context(device=device) as context:
        view = gpuimg.pinned_empty(1 << 20, context=context)[5::2]
    owner = view
    while isinstance(owner, np.ndarray):
        owner = owner.base
    owner = weakref.ref(owner)
    view[...] = 7
    assert owner() is not None and (view == 7).all()
    del view
    assert owner() is None


@pytest.mark.parametrize("shape", [5, (), (0, 3), [2, 3]])
def test_shapes_are_as_for_numpy(shape):
    assert gpuimg.pinned_empty(shape, device="cpu").shape == np.empty(shape).shape


def test_wrong_requests_are_named():
    with pytest.raises(gpuimg.ArgumentError, match="negative"):
        gpuimg.pinned_empty((-2, -3))
    with pytest.raises(gpuimg.ArgumentError, match="64 bits"):
        gpuimg.pinned_empty((1 << 32, 1 << 32))
    with pytest.raises(gpuimg.ArgumentError, match="objects"):
        gpuimg.pinned_empty(3, object)
    with pytest.raises(gpuimg.NoDeviceError):
        gpuimg.pinned_empty(3, device="cuda:99")
