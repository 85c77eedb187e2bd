"""Runs the examples of the README and the manual against the installed library, and checks the links.

A page's blocks of one language run in their order, as one script. `tests/manual/test` sets up the paths.
"""

import importlib.util
import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import gpuimg
import h5py
import numpy as np
import PIL.Image
import pytest
import zarr

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
FENCE = re.compile(r"^```(.*?)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
# The bindings' own tests run these, each from the page of that name.
BINDINGS = {"rust", "go", "matlab"}
KNOWN = {"", "sh", "sh setup", "sh train", "python", "python cuda", "c", "cmake", "cmake setup", "json"}


def blocks(page, *kinds):
    return [code for kind, code in FENCE.findall(page.read_text("utf-8")) if kind in kinds]


def on_pages_with(*kinds):
    return pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, *kinds)], ids=lambda p: p.name)


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, check=False, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def inputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("inputs")
    shutil.copytree(ROOT / "bindings/testdata", folder, dirs_exist_ok=True)
    page, table = (gpuimg.read(folder / name, grey=True) for name in ("page.png", "table.png"))
    random = np.random.default_rng(1)
    stack = (random.normal(1000, 10, (4, 128, 128)) + random.normal(0, 50, 128)).astype(np.uint16)
    (folder / "scans").mkdir()
    images = {"stack.tif": stack, "cells.tif": stack, "projections.tif": np.tile(stack, (8, 1, 1))}
    images |= {"photo.jpg": np.dstack([page] * 3), "book.tif": np.stack([page, page])}
    images |= dict.fromkeys(["scan.tif", "meter.jpg", "scans/1.tif", "scans/2.tif"], page)
    for name, image in images.items():
        gpuimg.write(folder / name, image, dpi=(300, 300))
    page.tofile(folder / "page.raw")
    (folder / "size.h").write_text(f"enum {{ width = {page.shape[1]}, height = {page.shape[0]} }};\n")
    gpuimg.ocr(table, output=folder / "report.pdf", format="pdf")
    PIL.Image.fromarray(page).save(folder / "scan.pdf", resolution=300)
    run("ffmpeg", "-f", "lavfi", "-i", "testsrc=duration=0.2:size=64x48", folder / "in.mp4")
    zarr.save(folder / "stack.zarr", stack)
    group = zarr.open_group(folder / "cells.ome.zarr", mode="w", zarr_format=2)
    group.create_array("0", data=stack)
    level = {"path": "0", "coordinateTransformations": [{"type": "scale", "scale": [1, 1, 1]}]}
    axes = [{"name": name, "type": "space"} for name in "zyx"]
    group.attrs["multiscales"] = [{"version": "0.4", "axes": axes, "datasets": [level]}]
    with h5py.File(folder / "scan.h5", "w") as file:
        file["exchange/data"] = images["projections.tif"]
    return folder


@pytest.fixture
def here(inputs, tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(inputs, tmp_path / "here"))
    # Examples write to the home folder, and look for the library there.
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / ".local").mkdir()
    (tmp_path / ".local/lib").symlink_to(Path(os.environ["PKG_CONFIG_PATH"]).parent)
    (tmp_path / ".local/include").symlink_to(run("pkg-config", "--variable=includedir", "gpuimg").strip())
    Path("program.c").write_text(blocks(ROOT / "docs/c-api.md", "c")[0])


@on_pages_with("sh")
def test_shell_examples_run(page, here):
    script = "".join(blocks(page, "sh"))
    if "--device opencl" in script and not any(one.backend == "opencl" for one in gpuimg.devices()):
        pytest.skip("there is no OpenCL device")
    run("bash", "-euo", "pipefail", "-c", script, stdin=subprocess.DEVNULL)


@on_pages_with("sh setup")
def test_commands_for_installing_are_valid_shell(page):
    run("bash", "-n", "-c", "".join(blocks(page, "sh setup")))


@on_pages_with("python")
def test_python_examples_run(page, here):
    run(sys.executable, "-c", "".join(blocks(page, "python")))


@on_pages_with("python cuda")
def test_python_examples_run_on_a_card(page, here):
    if not importlib.util.find_spec("torch") or not any(one.backend == "cuda" for one in gpuimg.devices()):
        pytest.skip("it needs PyTorch and a CUDA device")
    run(sys.executable, "-c", "".join(blocks(page, "python", "python cuda")))


@on_pages_with("c")
def test_c_examples_run(page, here):
    flags = run("pkg-config", "--cflags", "--libs", "gpuimg").split()
    for code in blocks(page, "c"):
        source = "example.c" if "int main(" in code else Path(__file__).with_name("around_example.c")
        if "cl_mem" in code:
            if not any(one.backend == "opencl" for one in gpuimg.devices()):
                pytest.skip("there is no OpenCL device")
            flags += ["-DUSES_OPENCL", "-lOpenCL"]
        Path("example.c").write_text(code)
        run("cc", "-std=c99", "-Wall", "-Werror", "-I.", source, *flags)
        printed = run("./a.out")
        if "gpuimg_status_text" in code:
            assert printed == "success\n"
        elif "gpuimg_ocr(" in code and "cell" not in code:
            assert "quick" in printed


@on_pages_with("cmake")
def test_cmake_examples_build(page, here):
    start = "cmake_minimum_required(VERSION 3.22)\nproject(example C)\nadd_executable(program program.c)\n"
    Path("CMakeLists.txt").write_text(start + "".join(blocks(page, "cmake")))
    run("cmake", "-S.", "-Bbuild", f"-DCMAKE_PREFIX_PATH={os.environ['TEST_PREFIX']}")
    run("cmake", "--build", "build")
    assert run("build/program") == "success\n"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_no_example_is_overlooked(page):
    kinds = {kind for kind, _ in FENCE.findall(page.read_text("utf-8"))}
    assert kinds <= KNOWN | BINDINGS & {page.stem}
    assert all(json.loads(code) for code in blocks(page, "json"))


def anchors(page):
    headings = re.findall(r"^#+ (.*)", FENCE.sub("", page.read_text("utf-8")), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_every_link_has_its_target():
    broken = []
    for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md"), *ROOT.glob("[be]*/README.md")]:
        for path, anchor in re.findall(r"\]\((?!http)([^)#\s]*)#?([^)\s]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []
