"""Strides, axes and `out`."""

import numpy as np
import pytest
from numpy.lib.stride_tricks import as_strided, sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg
from gpuimg._views import Input

FILTERS = [gpuimg.Gabor(10, (1, 20))]


def read_only(array):
    view = array.view()
    view.flags.writeable = False
    return view


def misaligned(array):
    result = np.empty(array.nbytes + 1, np.uint8)[1:].view(array.dtype).reshape(array.shape)
    result[...] = array
    return result


def record_field(array):
    records = np.empty(array.shape, [("value", array.dtype), ("flag", np.uint8)])
    records["value"] = array
    return records["value"]


TAKEN_AS_THEY_ARE = {
    "packed": lambda a: a,
    "region": lambda a: a[3:40, 5:47],
    "steps": lambda a: a[::2, ::3],
    "reversed": lambda a: a[::-1, ::-1],
    "transposed": lambda a: a.T,
    "one channel": lambda a: np.dstack([a, a, a])[..., 1],
    "new axis": lambda a: a[None],
    "read-only": read_only,
}
COPIED = {
    "broadcast": lambda a: np.broadcast_to(a[0], a.shape),
    "windows": lambda a: sliding_window_view(a.ravel()[:90], 40),
    "byte-swapped": lambda a: a.astype(a.dtype.newbyteorder()),
    "misaligned": misaligned,
    "record field": record_field,
}
VIEWS = TAKEN_AS_THEY_ARE | COPIED


@pytest.mark.parametrize("kind", VIEWS)
def test_a_view_gives_the_result_of_its_packed_copy(noise, device, kind):
    view = VIEWS[kind](noise(48, 60))
    assert_array_equal(gpuimg.canny(view, 200, 500, device=device), gpuimg.canny(view.copy(), 200, 500))
    view = VIEWS[kind](noise(48, 60, dtype=np.float32))
    options = {"iterations": 3, "boundary": "periodic"}
    expected = gpuimg.denoise(np.array(view, np.float32, order="C"), FILTERS, **options)
    assert_allclose(gpuimg.denoise(view, FILTERS, device=device, **options), expected, rtol=0, atol=255e-4)


@pytest.mark.parametrize("kind", VIEWS)
def test_only_what_the_library_refuses_is_copied(noise, kind):
    view = VIEWS[kind](noise(48, 60, dtype=np.float32))
    assert (Input("image", view, None, False).array is view) == (kind in TAKEN_AS_THEY_ARE)


def test_out_may_be_a_view_and_nothing_around_it_changes(noise, device):
    image, canvas = noise(20, 30), np.full((50, 70), 7, np.uint8)
    expected = canvas.copy()
    expected[44:4:-2, 5:65:2] = gpuimg.canny(image, 200, 500)
    gpuimg.canny(image, 200, 500, out=canvas[44:4:-2, 5:65:2], device=device)
    assert_array_equal(canvas, expected)


@pytest.mark.parametrize(
    ("shape", "axes", "result"),
    [
        ((9, 8, 4), None, (9, 8)),
        ((9, 8, 5), None, (9, 8, 5)),
        ((9, 8, 3), "zyx", (9, 8, 3)),
        ((9, 8, 7), "yxc", (9, 8)),
        ((3, 9, 8), "cyx", (9, 8)),
        ((2, 9, 8, 3), None, (2, 9, 8)),
        ((2, 3, 9, 8), "ZCYX", (2, 9, 8)),
    ],
)
def test_axes_tell_a_stack_from_colour(noise, shape, axes, result):
    assert gpuimg.canny(noise(*shape), 1, 2, axes=axes).shape == result


def test_axes_may_come_in_any_order(noise):
    stack = noise(2, 30, 40, 3)
    turned = gpuimg.canny(stack.transpose(3, 2, 0, 1).copy(), 200, 500, axes="cxzy")
    assert_array_equal(turned.transpose(1, 2, 0), gpuimg.canny(stack, 200, 500))


@pytest.mark.parametrize(
    ("image", "options", "words"),
    [
        (np.zeros(8, np.uint8), {}, "2, 3 or 4"),
        (np.zeros((2, 3, 8, 8), np.uint8), {}, "zcyx"),
        (np.zeros((0, 8), np.uint8), {}, "no pixel"),
        (np.zeros((8, 8), bool), {}, "type bool"),
        (np.zeros((8, 8), "datetime64[s]"), {}, "datetime64"),
        (np.zeros((8, 8), np.uint8), {"axes": "yy"}, "axes is"),
        (np.zeros((8, 8), np.uint8), {"axes": "zyx"}, "its axes"),
        (np.zeros((8, 8), np.uint8), {"out": np.zeros((8, 9), np.uint8)}, "shape"),
        (np.zeros((8, 8), np.uint8), {"out": [[0] * 8] * 8}, "must be an array"),
        (np.zeros((8, 8), np.uint8), {"out": read_only(np.zeros((8, 8), np.uint8))}, "read-only"),
        (np.zeros((8, 8), np.uint8), {"out": as_strided(np.zeros(8, np.uint8), (8, 8), (0, 1))}, "overlaps"),
        (gpuimg.OpenCLArray(1, (8, 8), np.uint8), {}, "as out"),
    ],
)
def test_wrong_arrays_are_named(image, options, words):
    with pytest.raises(gpuimg.ArgumentError, match=words):
        gpuimg.canny(image, 1, 2, **options)


def test_a_path_is_pointed_to_the_file_calls():
    with pytest.raises(TypeError, match="_file"):
        gpuimg.canny("photo.png", 1, 2)
