"""Loading, devices, contexts, reports and errors."""

import ast
import graphlib
import json
import os
import pickle
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from importlib import metadata, resources
from pathlib import Path

import numpy as np
import pytest

import gpuimg
from gpuimg import _library


def load_with(library):
    command = [
        sys.executable,
        "-c",
        "import gpuimg; print('imported', flush=True); print(gpuimg.library_version())",
    ]
    environment = {**os.environ, "GPUIMG_LIBRARY": str(library)}
    return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)


def test_package_is_typed_and_knows_the_librarys_version():
    assert resources.files("gpuimg").joinpath("py.typed").is_file()
    assert re.fullmatch(r"\d+\.\d+\.\d+", gpuimg.library_version())
    assert gpuimg.__version__ == metadata.version("gpuimg") == gpuimg.library_version()


@pytest.mark.parametrize("folder", [".", "dask"])
def test_modules_import_each_other_without_a_cycle(folder):
    imports = {
        path.stem: {
            name
            for node in ast.walk(ast.parse(path.read_text()))
            if isinstance(node, ast.ImportFrom) and node.level == 1
            for name in ([node.module] if node.module else [alias.name for alias in node.names])
        }
        for path in (Path(gpuimg.__file__).parent / folder).glob("*.py")
    }
    assert set(graphlib.TopologicalSorter(imports).static_order()) == imports.keys()


def test_library_is_found_by_its_file_or_its_folder():
    path = _library._load()._name
    for name in filter(None, (path, os.path.dirname(path))):
        assert load_with(name).stdout.split() == ["imported", gpuimg.library_version()]


def test_missing_library_says_how_to_get_it_at_first_use(tmp_path):
    done = load_with(tmp_path / "absent.so")
    assert done.stdout == "imported\n"
    assert all(words in done.stderr for words in ("LibraryNotFoundError", "absent.so", "cmake --install"))


def test_cpu_is_listed_and_missing_backends_say_why():
    (cpu,) = (device for device in gpuimg.devices() if device.id == "cpu")
    assert cpu.name and cpu.has_f64 and not cpu.is_gpu
    assert all(entry.backend and entry.why for entry in gpuimg.unavailable())


def test_report_tells_of_the_last_call(noise, device):
    report = gpuimg.Report()
    gpuimg.canny(noise(32, 32), 50, 150, device=device, report=report)
    assert report.device == device and report.reason and report["total_ms"] > 0
    assert json.loads(report.json) == dict(report)
    with pytest.raises(gpuimg.ArgumentError) as caught:
        gpuimg.canny(noise(32, 32), float("nan"), 150, report=report)
    assert report.message == str(caught.value) and report["status"] == caught.value.status


def test_missing_device_is_an_error_that_crosses_processes(noise):
    with pytest.raises(gpuimg.NoDeviceError, match="cuda") as caught:
        gpuimg.canny(noise(8, 8), 50, 150, device="cuda:99")
    copy = pickle.loads(pickle.dumps(caught.value))
    assert type(copy) is gpuimg.NoDeviceError and copy.report.message == str(caught.value)


def test_context_gives_its_device_and_refuses_use_once_closed(noise, device):
    report = gpuimg.Report()
    with gpuimg.Context(device=device, threads=1) as context:
        gpuimg.canny(noise(32, 32), 50, 150, context=context, report=report)
    assert report.device == device
    with pytest.raises(gpuimg.ArgumentError, match="closed"):
        gpuimg.canny(noise(32, 32), 50, 150, context=context)


def test_context_may_be_closed_during_a_call(noise):
    image, context = noise(64, 64), gpuimg.Context(device="cpu")
    result = gpuimg.denoise(image, [gpuimg.Dirac(1)], context=context, progress=lambda *_: context.close())
    assert np.array_equal(result, gpuimg.denoise(image, [gpuimg.Dirac(1)], device="cpu"))


def test_a_probe_keeps_out_the_backends_that_a_process_has_not_loaded():
    program = """
import gpuimg
context = gpuimg.Context(probe=lambda backend: "not today" if backend == "cuda" else 1 / 0)
print(len(gpuimg.devices(context=context)), *(missing.why for missing in gpuimg.unavailable(context=context)))
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True)
    assert done.stdout.startswith("1 not today the probe raised ZeroDivisionError")


def test_memory_limit_is_kept(noise):
    with pytest.raises(gpuimg.LimitError):
        gpuimg.denoise(noise(512, 512), [gpuimg.Dirac(1)], context=gpuimg.Context(memory_limit=1000))


@pytest.mark.parametrize(
    "settings",
    [
        {"threads": -1},
        {"threads": 2**32 + 1},
        {"device": "cpu\0"},
        {"device": "?"},
        {"nesting_limit": -1},
        {"child_time_limit": -1},
    ],
)
def test_wrong_context_settings_are_refused(settings):
    with pytest.raises(gpuimg.ArgumentError):
        gpuimg.Context(**settings)


def test_many_threads_get_their_own_results(noise, device):
    images = [noise(100 + i, 150) for i in range(20)]

    def edges(image):
        return gpuimg.canny(image, 200, 500, device=device)

    with ThreadPoolExecutor(10) as pool:
        assert all(map(np.array_equal, pool.map(edges, images), map(edges, images)))


def test_tuning_saves_a_profile_in_the_contexts_cache(tmp_path):
    context = gpuimg.Context(cache_dir=tmp_path)
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.tune("cpu", context=context, progress=lambda *_: True)
    assert "cpu" in gpuimg.tune("cpu", context=context)["summary"]
    assert any(path.is_file() for path in tmp_path.rglob("*"))
