"""Files that ask too much, and runs that are cut off."""

import os
import resource
import signal
import struct
import subprocess
import sys
import time
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pikepdf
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


def overstate(name: str, side: int) -> None:
    """Saves a file that is large enough to hold a blank page of the size that it claims."""
    image = Image.fromarray(noise(1200, 1200))
    if name.endswith(".tif"):
        mode, compression = name[:-4].split("-")
        image.convert(mode).save(name, compression=compression, strip_size=1 << 30)
        with tifffile.TiffFile(name, mode="r+") as tiff:
            for tag in ["ImageWidth", "ImageLength", "RowsPerStrip"]:
                tiff.pages.first.tags[tag].overwrite(side, dtype=4)
        return
    image.save(name, progressive=True)
    if name == "a.jpg":
        contents = patched(name, b"\xff\xc2", 5, struct.pack(">HH", side, side))
    elif name == "a.png":
        header = b"IHDR" + struct.pack(">II5B", side, side, 8, 0, 0, 0, 0)
        contents = patched(name, b"IHDR", 0, header + struct.pack(">I", zlib.crc32(header)))
    else:  # run lengths, with an early end
        contents = patched(name, b"BM", 18, struct.pack("<IIHHI", side, side, 1, 8, 1))
    Path(name).write_bytes(contents)


def expect_a_cheap_refusal(name: str, says: str) -> None:
    # Through a fresh process, since a child starts with its parent's peak.
    measure = (
        "import os, sys; _, status, used = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0);"
        "print(status >> 8, used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", measure, COMMAND, "canny", name, "b.tif", "--device", "cpu"]
    result = subprocess.run(command, capture_output=True, text=True, check=True)
    status, seconds, peak = map(float, result.stdout.split())
    assert status == 1 and says in result.stderr, result.stderr
    if not os.environ.get("GPUIMG_TEST_SANITIZER"):
        assert seconds < 1 and peak * (1 if sys.platform == "darwin" else 1024) < 200e6


@pytest.mark.parametrize(
    "name",
    ["a.png", "a.jpg", "a.bmp", "L-tiff_lzw.tif", "L-jpeg.tif", "1-group4.tif", "YCbCr-tiff_lzw.tif"]
    + [f"{mode}-tiff_adobe_deflate.tif" for mode in ["1", "L", "YCbCr"]],
)
def test_data_that_falls_far_short_of_its_header_costs_little(name: str) -> None:
    overstate(name, 25000)
    expect_a_cheap_refusal(name, "damaged")


def test_a_pdf_that_lies_costs_little() -> None:
    pdf = pikepdf.new()
    page = pdf.add_blank_page()
    pdf.save("index.pdf", object_stream_mode=pikepdf.ObjectStreamMode.generate)
    Path("index.pdf").write_bytes(Path("index.pdf").read_bytes().replace(b"/Columns ", b"/Columns 40000000"))
    expect_a_cheap_refusal("index.pdf", "claims rows of")

    image = pdf.make_stream(bytes(9), Subtype=pikepdf.Name.Image, Width=40000, Height=40000, ImageMask=True)
    page.Resources = pikepdf.Dictionary(XObject=pikepdf.Dictionary(A=image))
    page.Contents = pdf.make_stream(b"/A Do /A Do")  # which takes a renderer
    pdf.save("drawn.pdf")
    expect_a_cheap_refusal("drawn.pdf", "claims 40000 x 40000")

    Path("pages.pdf").write_bytes(Path("drawn.pdf").read_bytes().replace(b"/Count 1", b"/Count 99999999"))
    expect_a_cheap_refusal("pages.pdf", "the page limit")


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


def test_the_memory_limit_counts_what_a_codec_needs_beside_the_page() -> None:
    Image.new("L", (7000, 7000)).save("a.jpg", progressive=True)
    Image.new("YCbCr", (4500, 4500)).save("a.tif", compression="packbits")
    for name in ["a.jpg", "a.tif"]:
        run("canny", name, "b.tif", "--memory-limit", "128M", status=1, says="decoding the page needs")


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
        for link in Path(f"/proc/{child.pid}/fd").iterdir():
            with suppress(FileNotFoundError):  # it was closed meanwhile
                if os.path.realpath(link).startswith(file_starts):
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


@pytest.mark.parametrize("side", [300, 20000])
@pytest.mark.parametrize("grows_tiles", [True, False])
def test_jpeg2000_that_cannot_fill_its_size_is_refused_quickly(side: int, grows_tiles: bool) -> None:
    Image.fromarray(noise(200, 200)).save("a.j2k")
    tile = side if grows_tiles else 200
    Path("a.j2k").write_bytes(
        patched("a.j2k", b"\xff\x51", 6, struct.pack(">6I", side, side, 0, 0, tile, tile))
    )
    expect_a_cheap_refusal("a.j2k", "damaged")


def test_a_blank_jpeg2000_page_is_read_from_its_few_bytes() -> None:
    Image.new("L", (1700, 2200), 255).save("a.jp2")
    assert Path("a.jp2").stat().st_size < 1000 and (Reader("a.jp2").page() == 255).all()


@pytest.mark.parametrize(("marker", "offset"), [(b"GIF", 6), (b",\0\0\0\0", 5)])
def test_a_gif_whose_screen_or_frame_is_overstated_costs_little(marker: bytes, offset: int) -> None:
    Image.new("L", (20, 20)).save("a.gif")
    Path("a.gif").write_bytes(patched("a.gif", marker, offset, struct.pack("<HH", 60000, 60000)))
    expect_a_cheap_refusal("a.gif", "the header claims")
