"""Files that ask too much, and runs that are cut off."""

import os
import resource
import signal
import struct
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
import tifffile
from abi import COMMAND, Reader, noise, run, write
from PIL import Image


def patched(name: str, mark: bytes, distance: int, values: bytes) -> bytes:
    contents = bytearray(Path(name).read_bytes())
    place = contents.index(mark) + distance
    contents[place : place + len(values)] = values
    return bytes(contents)


def lying_files() -> list[bytes]:
    for name in ["a.bmp", "a.j2k"]:
        Image.new("L", (8, 8)).save(name)
    for name in ["a.npy", "a.mrc"]:
        write(name, noise(2, 8, 9, dtype="u2"))
    return [
        b"P5 40000 40000 255\n" + bytes(100),
        b"P1 40000 40000\n0",
        patched("a.bmp", b"BM", 18, struct.pack("<II", 40000, 40000)),
        patched("a.bmp", b"BM", 18, struct.pack("<IIHHI", 40000, 40000, 1, 8, 1)),
        patched("a.j2k", b"\xff\x51", 6, struct.pack(">6I", 40000, 40000, 0, 0, 40000, 40000)),
        patched("a.j2k", b"\xff\x51", 6, struct.pack(">6I", 255, 255, 0, 0, 1, 1)),  # 65,025 tiles
        patched("a.npy", b"(2, ", 0, b"(2, 40000, 40000), }"),
        patched("a.npy", b"(2, ", 0, b"(99999999999, 99999999999, 99999999999, 8, 9), }"),
        patched("a.mrc", b"", 0, struct.pack("=3i", 40000, 40000, 2)),
        patched("a.mrc", b"", 8, struct.pack("=i", 2**31 - 1)),
        patched("a.mrc", b"", 92, struct.pack("=i", -1024)),
    ]


def test_a_header_that_lies_is_refused_without_memory_or_time() -> None:
    def confine() -> None:
        if "GPUIMG_TEST_SANITIZER" in os.environ:  # which cannot start within these limits
            return
        resource.setrlimit(resource.RLIMIT_DATA, (200 << 20, 200 << 20))
        resource.setrlimit(resource.RLIMIT_CPU, (1, 1))

    for contents in lying_files():
        Path("liar").write_bytes(contents)
        command = [COMMAND, "canny", "liar", "b.tif", "--device", "cpu", "--threads", "1"]
        result = subprocess.run(command, preexec_fn=confine, capture_output=True, text=True, check=False)
        assert result.returncode == 1 and "liar: the header claims" in result.stderr, result.stderr


@pytest.mark.parametrize(
    "name", ["a.tif", "a.png", "a.jpg", "a.jp2", "a.webp", "a.bmp", "a.pgm", "a.npy", "a.mrc"]
)
def test_the_pixel_limit_holds_for_every_format(name: str) -> None:
    if name.endswith((".npy", ".mrc")):
        write(name, noise(1, 20, 30))
    else:
        Image.new("L", (30, 20)).save(name)
    run("canny", name, "b.tif", "--pixel-limit", "599", status=1, says="the pixel limit is 599")
    run("canny", name, "b.tif", "--pixel-limit", "600")


@pytest.mark.parametrize("name", ["a.tif", "a.npy", "a.mrc", "a/"])
def test_the_page_limit_holds_for_every_container(name: str) -> None:
    write(name, noise(5, 8, 9))
    run("canny", name, "b.tif", "--page-limit", "4", status=1, says="the page limit of 4")
    run("canny", name, "b.tif", "--page-limit", "5")


def test_a_page_far_beyond_the_memory_limit_is_not_decoded() -> None:
    Image.new("1", (12000, 12000)).save("a.tif", compression="group4")
    run("canny", "a.tif", "b.tif", "--memory-limit", "10M", status=1, says="the memory limit is 10 MiB")


def test_the_defaults_allow_a_mosaic_and_a_long_run() -> None:
    np.lib.format.open_memmap("a.npy", "w+", "u1", (40000, 40000))  # a hole in the file
    assert len(Reader("a.npy")) == 1
    os.remove("a.npy")
    write("a.tif", pages := noise(100_000, 1, 5))
    reader = Reader("a.tif")
    assert len(reader) == 100_000 and np.array_equal(reader.page(99_999), pages[-1])


def wait_until(child: subprocess.Popen[bytes], file_starts: str) -> None:
    """Until it has such a file open."""
    for _ in range(30_000):
        if any(
            os.path.realpath(link).startswith(file_starts) for link in Path(f"/proc/{child.pid}/fd").iterdir()
        ):
            return
        time.sleep(0.001)
    pytest.fail(f"the command never opened {file_starts}")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it looks into /proc")


@linux_only
def test_a_kill_in_place_leaves_the_input_and_nothing_else(tmp_path: Path) -> None:
    tifffile.imwrite("a.tif", noise(50, 64, 64))
    before = Path("a.tif").read_bytes()
    command = [
        COMMAND,
        "denoise",
        "a.tif",
        "a.tif",
        "--dirac",
        "1",
        "--iterations",
        "100000",
        "--device",
        "cpu",
    ]
    with subprocess.Popen(command) as child:
        try:
            wait_until(child, f"{tmp_path}/#")
        finally:
            child.kill()
    assert os.listdir() == ["a.tif"] and Path("a.tif").read_bytes() == before


@linux_only
def test_waiting_for_standard_input_can_be_interrupted(tmp_path: Path) -> None:
    environment = {**os.environ, "TMPDIR": str(tmp_path)}
    with subprocess.Popen([COMMAND, "canny", "-", "b.tif"], stdin=subprocess.PIPE, env=environment) as child:
        wait_until(child, f"{tmp_path}/gpuimg-")
        child.send_signal(signal.SIGTERM)
        assert child.wait(30) == 1
    assert os.listdir() == []


@pytest.mark.parametrize("output", ["b.npy", "b.mrc", "a.tif", "new/", "old/"])
def test_a_full_disk_leaves_all_as_it_was(output: str) -> None:
    def fill_the_disk() -> None:
        resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))

    write("a.tif", noise(3, 100, 100))
    os.mkdir("old")
    Path("old/a_0000.tif").write_text("old")
    before = {path: path.is_dir() or path.read_bytes() for path in Path().rglob("*")}
    command = [COMMAND, "canny", "a.tif", output, "--device", "cpu"]
    result = subprocess.run(command, preexec_fn=fill_the_disk, capture_output=True, text=True, check=False)
    assert result.returncode == 1 and "cannot be written: File too large" in result.stderr
    assert {path: path.is_dir() or path.read_bytes() for path in Path().rglob("*")} == before
