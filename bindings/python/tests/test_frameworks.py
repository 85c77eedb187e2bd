"""CuPy and PyTorch arrays."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg
from gpuimg._views import Input

FILTERS = [gpuimg.Gabor(10, (1, 20))]
# With these given, a solve need not wait to measure its input.
SOLVE = {"filters": FILTERS, "range": (0, 255), "rms": 0.5, "iterations": 5}
BUSY_CYCLES = 200_000_000  # far longer than enqueuing a call takes


def need_cuda():
    if not any(device.backend == "cuda" for device in gpuimg.devices()):
        pytest.skip("there is no CUDA device")


class CuPy:
    def __init__(self):
        need_cuda()
        self.cupy = pytest.importorskip("cupy")
        self.upload = self.cupy.asarray
        self.download = self.cupy.asnumpy
        self.broadcast = self.cupy.broadcast_to
        self.wait = self.cupy.cuda.runtime.deviceSynchronize
        code = 'extern "C" __global__ void spin(long long n) { n += clock64(); while (clock64() < n) {} }'
        self.spin = self.cupy.RawKernel(code, "spin")

    def side_stream(self):
        return self.cupy.cuda.Stream(non_blocking=True)

    def copy_late(self, target, source):
        self.spin((1,), (1,), (np.int64(BUSY_CYCLES),))
        target.data.copy_from_device_async(source.data, source.nbytes, self.cupy.cuda.get_current_stream())

    def captured(self, work):
        with self.side_stream() as stream:
            work()
            stream.synchronize()
            stream.begin_capture()
            try:
                work()
            finally:
                graph = stream.end_capture()
        return lambda: graph.launch(stream)


class PyTorch:
    def __init__(self, place):
        if place == "cuda":
            need_cuda()
        self.torch, self.place = pytest.importorskip("torch"), place
        if place == "cuda" and not self.torch.cuda.is_available():
            pytest.skip("this PyTorch has no CUDA")
        self.broadcast = self.torch.broadcast_to
        self.wait = self.torch.cuda.synchronize

    def upload(self, array):
        return self.torch.tensor(array, device=self.place)

    def download(self, tensor):
        assert tensor.device.type == self.place
        return tensor.cpu().numpy()

    def side_stream(self):
        return self.torch.cuda.stream(self.torch.cuda.Stream())

    def copy_late(self, target, source):
        self.torch.cuda._sleep(BUSY_CYCLES)
        target.copy_(source)

    def captured(self, work):
        graph, stream = self.torch.cuda.CUDAGraph(), self.torch.cuda.Stream()
        with self.torch.cuda.stream(stream):
            work()
        with self.torch.cuda.graph(graph, stream=stream):
            work()
        return graph.replay


FRAMEWORKS = {"cupy": CuPy, "torch-cuda": lambda: PyTorch("cuda"), "torch-cpu": lambda: PyTorch("cpu")}
on_cards = pytest.mark.parametrize("framework", ["cupy", "torch-cuda"], indirect=True)


@pytest.fixture(params=FRAMEWORKS)
def framework(request):
    return FRAMEWORKS[request.param]()


@pytest.fixture(params=["canny", "blurred-canny", "denoise"])
def operation(request):
    """A call with its options, and a sample type that it takes."""
    if request.param == "canny":
        return (lambda image, **rest: gpuimg.canny(image, 200, 500, **rest)), np.uint8
    if request.param == "blurred-canny":
        return (lambda image, **rest: gpuimg.canny(image, 40, 80, sigma=1.5, **rest)), np.uint8
    return (lambda image, **rest: gpuimg.denoise(image, **SOLVE, **rest)), np.float32


def assert_same(result, expected):
    assert result.dtype == expected.dtype
    assert_allclose(result, expected, rtol=0, atol=255e-4)


@pytest.mark.parametrize(
    "view",
    [lambda a: a, lambda a: a[1], lambda a: a[:, 3:40:2, 5:47], lambda a: a[0].T],
    ids=["stack", "frame", "region", "turned"],
)
def test_views_are_not_copied_and_give_the_same_kind_of_array(noise, framework, operation, view):
    call, dtype = operation
    stack = noise(3, 48, 60, dtype=dtype)
    array = view(framework.upload(stack))
    assert Input("image", array, None, False).array is array
    result = call(array)
    assert type(result) is type(array)
    assert_same(framework.download(result), call(view(stack), device="cpu"))


def test_channels_first_and_broadcast_arrays_work(noise, framework, operation):
    call, dtype = operation
    planes = noise(3, 48, 60, dtype=dtype)
    result = call(framework.broadcast(framework.upload(planes), (2, 3, 48, 60)), axes="zcyx")
    assert_same(framework.download(result)[1], call(planes, axes="cyx", device="cpu"))


def test_out_may_be_the_image(noise, framework, operation):
    call, dtype = operation
    image = noise(48, 60, dtype=dtype)
    array = framework.upload(image)
    assert call(array, out=array) is array
    assert_same(framework.download(array), call(image, device="cpu"))


@pytest.mark.parametrize("mask_type", [bool, np.uint8])
def test_a_mask_lies_where_the_image_is(noise, framework, mask_type):
    image, mask = noise(2, 48, 60, dtype=np.float32), (noise(60, 48) > 30).astype(mask_type)
    result = gpuimg.canny(framework.upload(image), 200, 500, mask=framework.upload(mask).T)
    assert_array_equal(framework.download(result), gpuimg.canny(image, 200, 500, mask=mask.T, device="cpu"))


@pytest.mark.parametrize(
    "options",
    [{}, {"low": 0.5, "high": 0.9, "quantiles": True, "sigma": 2}, {"gradients": True}],
    ids=["automatic", "quantiles", "gradients"],
)
def test_thresholds_are_picked_where_the_array_is(noise, framework, options):
    stack = noise(3, 48, 60, 2, dtype=np.int16) - 128
    result = gpuimg.canny(framework.upload(stack), **options)
    assert_array_equal(framework.download(result), gpuimg.canny(stack, device="cpu", **options))


def test_scaling_is_measured_where_the_array_is(noise, framework):
    image = noise(48, 60)
    result = gpuimg.denoise(framework.upload(image), FILTERS, dtype=np.float32)
    assert_same(framework.download(result), gpuimg.denoise(image, FILTERS, dtype=np.float32, device="cpu"))


@on_cards
def test_work_is_ordered_on_the_current_stream(noise, framework, operation):
    call, dtype = operation
    image, report = noise(200, 300, dtype=dtype), gpuimg.Report()
    source, late, out = (framework.upload(a) for a in (image, np.zeros_like(image), np.zeros_like(image)))
    framework.wait()
    with framework.side_stream():
        call(late, out=out)  # allocating scratch may wait for the card, which would hide a wrong stream
        framework.copy_late(late, source)
        call(late, out=out, report=report)
        framework.wait()
    assert report.device.startswith("cuda") and "total_ms" not in report
    assert_same(framework.download(out), call(image, device="cpu"))


@on_cards
def test_a_call_can_be_captured_in_a_graph(noise, framework, operation):
    call, dtype = operation
    image = noise(200, 300, dtype=dtype)
    source, later, out = (framework.upload(a) for a in (image, np.zeros_like(image), np.zeros_like(image)))
    framework.wait()
    replay = framework.captured(lambda: call(later, out=out))
    later[...] = source
    framework.wait()
    replay()
    framework.wait()
    assert_same(framework.download(out), call(image, device="cpu"))


@on_cards
def test_card_and_host_memory_are_not_mixed(noise, framework):
    image = noise(8, 8)
    with pytest.raises(gpuimg.ArgumentError, match="kind of memory"):
        gpuimg.canny(framework.upload(image), 1, 2, out=image)
    with pytest.raises(gpuimg.ArgumentError, match="kind of memory"):
        gpuimg.canny(framework.upload(image), 1, 2, mask=image)
    with pytest.raises(gpuimg.Error, match="host"):
        gpuimg.canny(framework.upload(image), 1, 2, points=True)
    with pytest.raises(gpuimg.UnsupportedError, match="host"):
        gpuimg.ocr(framework.upload(image))


def test_cupy_views_may_be_reversed(noise):
    cupy, image = CuPy(), noise(48, 60)
    result = gpuimg.canny(cupy.upload(image)[::-1, ::-1], 200, 500)
    assert_array_equal(cupy.download(result), gpuimg.canny(image[::-1, ::-1], 200, 500, device="cpu"))


def test_tensors_with_gradients_are_read_but_not_written(noise):
    torch, image = pytest.importorskip("torch"), noise(48, 60, dtype=np.float32)
    tensor = torch.tensor(image, requires_grad=True)
    result = gpuimg.denoise(tensor, **SOLVE)
    assert_same(result.numpy(), gpuimg.denoise(image, **SOLVE))
    with pytest.raises(gpuimg.ArgumentError, match="gradient"):
        gpuimg.denoise(tensor, **SOLVE, out=tensor)
    with pytest.raises(gpuimg.ArgumentError, match="bfloat16"):
        gpuimg.denoise(tensor.bfloat16(), **SOLVE)
    with pytest.raises(gpuimg.UnsupportedError, match="meta"):
        gpuimg.denoise(tensor.to("meta"), **SOLVE)
