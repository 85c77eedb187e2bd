import os
from pathlib import Path

import numpy as np
import pytest

import gpuimg


def pytest_generate_tests(metafunc):
    if "device" in metafunc.fixturenames:
        metafunc.parametrize("device", [device.id for device in gpuimg.devices()])


@pytest.fixture
def data():
    if not os.environ.get("GPUIMG_TEST_DATA"):
        pytest.skip("GPUIMG_TEST_DATA is not set")
    return Path(os.environ["GPUIMG_TEST_DATA"])


@pytest.fixture
def page_file():
    return Path(__file__).parents[2] / "testdata/page.png"


@pytest.fixture
def noise():
    """Makes seeded arrays of samples from 0 to 255."""
    random = np.random.default_rng(1)
    return lambda *shape, dtype=np.uint8: random.integers(0, 256, shape).astype(dtype)


@pytest.fixture
def scene():
    """Seeded discs of many shades, with soft rims and a little noise, as float32 from 0 to 1."""
    random = np.random.default_rng(3)
    y, x = np.mgrid[:400, :400]
    image = np.full(x.shape, 0.5)
    for centre_x, centre_y, radius, shade in random.uniform((0, 0, 10, 0.1), (400, 400, 60, 0.9), (60, 4)):
        image += (shade - image) * np.clip(radius - np.hypot(x - centre_x, y - centre_y), 0, 1)
    return (image + random.normal(0, 0.01, x.shape)).astype(np.float32)


@pytest.fixture(scope="session")
def cv2():
    module = pytest.importorskip("cv2")
    module.ipp.setUseIPP(False)  # whose Canny gives other edges
    return module
