"""JPEG, PNG and MRC keep what they held, and a file in which nothing changes keeps its bytes."""

import os
import struct
from pathlib import Path

import mrcfile
import numpy as np
import pytest
import tifffile
from abi import Array, Reader, denoise, denoised, expect_refusal_in_place, noise, run, same
from PIL import Image, ImageCms, JpegImagePlugin, PngImagePlugin

PROFILE = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
XMP = b"<x:xmpmeta>rating 5</x:xmpmeta>"


def blob() -> Array:
    """A picture without stripes."""
    y, x = np.mgrid[:96, :128]
    return (200 * np.exp(-((x - 60) ** 2 + (y - 50) ** 2) / 900) + noise(96, 128) % 32).astype("u1")


def save_photo(name: str, orientation: int = 1) -> None:
    exif = Image.Exif()
    exif.update({271: "Maker", 274: orientation})
    text = PngImagePlugin.PngInfo()
    text.add_itxt("XML:com.adobe.xmp", XMP.decode())
    text.add_text("Comment", "kept", zip=True)
    Image.fromarray(blob()).convert("RGB").save(
        name,
        exif=exif,
        icc_profile=PROFILE,
        xmp=XMP,
        pnginfo=text,
        comment="kept",
        dpi=(100, 200),
        subsampling="4:4:4",
    )


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
@pytest.mark.parametrize("orientation", [1, 6])
def test_exif_xmp_and_the_profile_are_kept(name: str, orientation: int) -> None:
    save_photo(name, orientation)
    wanted = denoised(Reader(name).page())
    with Image.open(name) as given:
        info, size = dict(given.info), given.size
    assert denoise(name, name) == ""
    with Image.open(name) as kept:
        assert kept.info == info and kept.size == size and {"exif", "xmp", "icc_profile"} <= set(info)
        assert name == "a.png" or JpegImagePlugin.get_sampling(kept) == 0
    assert np.abs(Reader(name).page().astype(int) - wanted).mean() <= (2 if name == "a.jpg" else 0)


@pytest.mark.parametrize("name", ["a.jpg", "a.png", "a.webp", "a.avif"])
def test_another_format_names_what_it_lacks(name: str) -> None:
    save_photo(name)
    warning = denoise(name, "b.tif")
    assert "Exif" in warning and "XMP" in warning and "ICC profile" in warning
    assert "warning" not in run("canny", name, "edges.tif")


def test_edges_have_no_profile() -> None:
    save_photo("a.png")
    run("canny", "a.png", "b.png")
    with Image.open("b.png") as edges:
        assert "icc_profile" not in edges.info and edges.info["Comment"] == "kept"


@pytest.mark.parametrize("name", ["a.jpg", "a.png"])
def test_edges_do_not_carry_a_thumbnail_of_the_photo(name: str) -> None:
    thumbnail = b"a small picture"
    first = struct.pack("<H HHI4s I", 1, 271, 2, 4, b"Zoe", 26)
    second = struct.pack("<H HHII HHII I", 2, 513, 4, 1, 56, 514, 4, 1, len(thumbnail), 0)
    Image.fromarray(blob()).save(name, exif=b"Exif\0\0II*\0\x08\0\0\0" + first + second + thumbnail)
    denoise(name, "clean-" + name)
    run("canny", name, "edges-" + name)
    assert thumbnail in Path("clean-" + name).read_bytes()
    assert thumbnail not in Path("edges-" + name).read_bytes()
    with Image.open("edges-" + name) as edges:
        assert edges.getexif()[271] == "Zoe" and edges.info["exif"][28:32] == bytes(4)


def test_the_images_behind_a_photo_are_still_found() -> None:
    second = Image.fromarray(noise(16, 16, 3))
    Image.fromarray(noise(40, 60, 3)).save("a.jpg", "MPO", save_all=True, append_images=[second])
    with Image.open("a.jpg") as given:
        given.seek(1)
        wanted = np.asarray(given)
    assert "follow the picture" in denoise("a.jpg", "b.png")
    denoise("a.jpg", "a.jpg")
    with Image.open("a.jpg") as kept:
        kept.seek(1)
        assert same(np.asarray(kept), wanted)


def test_a_png_with_a_colour_table_keeps_its_values() -> None:
    table = bytes(level for value in range(256) for level in (value, 255 - value, 0))
    image = Image.fromarray(blob())
    image.putpalette(table)
    image.save("a.png")
    denoise("a.png", "a.png")
    with Image.open("a.png") as kept:
        assert bytes(kept.getpalette() or []) == table and same(np.asarray(kept), denoised(blob()))


def test_what_cannot_be_kept_is_refused_in_place() -> None:
    colour = Image.fromarray(noise(20, 30, 3))
    colour.save("moving.png", save_all=True, append_images=[colour.rotate(180)])
    expect_refusal_in_place("moving.png", "the animation of 2 frames")
    colour.quantize(200).save("palette.png")
    expect_refusal_in_place("palette.png", "the palette")
    colour.convert("CMYK").save("inks.jpg")
    expect_refusal_in_place("inks.jpg", "the CMYK inks")
    np.save("wide.npy", noise(20, 30, dtype="i8"))
    expect_refusal_in_place("wide.npy", "the 64-bit integers")
    for name, save in [("half.npy", np.save), ("half.tif", tifffile.imwrite), ("half.mrc", mrcfile.write)]:
        save(name, noise(20, 30, dtype="f2"))
        expect_refusal_in_place(name, "the 16-bit floats")
    tifffile.imwrite("luma.tif", noise(20, 30, 3), photometric="ycbcr", subsampling=(1, 1))
    expect_refusal_in_place("luma.tif", "the YCbCr samples")


def test_a_folder_in_place_is_refused_before_any_work() -> None:
    os.mkdir("in")
    colour = Image.fromarray(noise(20, 30, 3))
    Path("in/1.png").write_bytes(b"reading this page would fail first")
    colour.save("in/2.png", save_all=True, append_images=[colour.rotate(180)])
    run("denoise", "in", "in/", "--dirac", "2", status=1, says="2.png: replacing it would lose the animation")


def test_an_unchanged_file_keeps_its_bytes() -> None:
    os.mkdir("in")
    save_photo("in/a.jpg", 6)
    save_photo("in/b.png")
    Image.fromarray(blob()).save("in/c.tif", compression="jpeg")
    for name in os.listdir("in"):
        before = Path("in", name).read_bytes()
        assert run("denoise", f"in/{name}", name, "--quiet") == "" and Path(name).read_bytes() == before
    run("denoise", "a.jpg", "a.jpg")
    assert Path("a.jpg").read_bytes() == Path("in/a.jpg").read_bytes()
    os.remove("in/a.jpg")
    assert run("denoise", "in", "out/", "--quiet") == ""
    assert all(Path("out", name).read_bytes() == Path(name).read_bytes() for name in ["b.png", "c.tif"])
    run("denoise", "c.tif", "c.btf")
    with tifffile.TiffFile("c.btf") as big:
        assert big.is_bigtiff


@pytest.mark.parametrize("has_statistics", [True, False])
@pytest.mark.parametrize("dtype", ["u1", "i1"])
def test_the_sign_of_old_mrc_bytes_is_found(dtype: str, has_statistics: bool) -> None:
    page = (
        (blob().astype(int) - (100 if dtype == "i1" else 0))
        .clip(-128, 255 if dtype == "u1" else 127)
        .astype(dtype)
    )
    mrcfile.write("a.mrc", page.view("i1"))
    contents = bytearray(Path("a.mrc").read_bytes())
    contents[76:88] = struct.pack("=3f", page.min(), page.max(), page.mean()) if has_statistics else bytes(12)
    contents[108:112] = bytes(4)  # no version
    Path("a.mrc").write_bytes(contents)
    assert same(Reader("a.mrc").page(), page)
    denoise("a.mrc", "b.mrc")
    assert same(Reader("b.mrc").page(), denoised(page)) and Path("b.mrc").stat().st_size == len(contents)
