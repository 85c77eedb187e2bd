"""Pillow's images give what their files give."""

import io

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

Image = pytest.importorskip("PIL.Image")
ImageSequence = pytest.importorskip("PIL.ImageSequence")


def saved(picture, format, **options):
    file = io.BytesIO()
    picture.save(file, format, **options)
    return file.getvalue()


def as_taken(picture):
    """What gpuimg makes of an image, by way of a format that holds any samples."""
    file = io.BytesIO()
    gpuimg.write(file, picture, format="tif")
    return gpuimg.Reader(file.getvalue())[0]


def assert_gives_what_its_file_gives(content, tolerance=0):
    ours, theirs = as_taken(Image.open(io.BytesIO(content))), gpuimg.Reader(content)[0]
    assert (ours.pixels.shape, ours.pixels.dtype) == (theirs.pixels.shape, theirs.pixels.dtype)
    assert_allclose(ours.pixels, theirs.pixels, rtol=0, atol=tolerance)
    assert ours.alpha == theirs.alpha and ours.dpi == pytest.approx(theirs.dpi, abs=0.01)


@pytest.fixture
def colours(noise):
    return Image.fromarray(noise(20, 30, 3))


@pytest.mark.parametrize(
    ("format", "modes"),
    [
        ("png", "1 L LA P RGB RGBA"),
        ("tiff", "1 L LA P RGB RGBA CMYK I F"),
        ("bmp", "1 L P RGB"),
    ],
)
def test_each_mode(colours, format, modes):
    for mode in modes.split():
        assert_gives_what_its_file_gives(saved(colours.convert(mode), format, dpi=(300, 200)))


@pytest.mark.parametrize("format", ["png", "tiff", "bmp"])
def test_a_palette_of_greys(noise, format):
    picture = Image.fromarray(noise(20, 30))
    picture.putpalette(np.repeat(np.arange(256) * 7 % 256, 3).astype(np.uint8).tobytes())
    assert_gives_what_its_file_gives(saved(picture, format))


@pytest.mark.parametrize(("format", "order"), [("png", "<"), ("tiff", "<"), ("tiff", ">")])
def test_sixteen_bits(noise, format, order):
    samples = (noise(20, 30, dtype=np.uint16) * 200).astype(f"{order}u2")
    assert_gives_what_its_file_gives(saved(Image.fromarray(samples), format))


@pytest.mark.parametrize("mode", ["1", "L", "P", "RGB"])
def test_a_transparent_colour_is_alpha(colours, mode):
    picture = colours.convert(mode)
    assert_gives_what_its_file_gives(saved(picture, "png", transparency=picture.getpixel((0, 0))))


@pytest.mark.parametrize("format", ["jpeg", "tiff", "png"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_a_turned_photo_is_upright(colours, format, orientation):
    exif = Image.Exif()
    exif[0x0112] = orientation
    assert_gives_what_its_file_gives(saved(colours.convert("L"), format, exif=exif, dpi=(300, 200)), 1)
    assert_gives_what_its_file_gives(saved(colours.convert("L"), format, exif=exif), 1)


@pytest.mark.parametrize("mode", ["YCbCr", "HSV", "LAB", "RGBX", "RGBa", "PA", "La"])
def test_other_modes_give_their_picture(mode):
    plain = Image.new("RGB", (4, 3), (102, 102, 102) if mode == "La" else (204, 102, 51))
    step = {"RGBa": "RGBA", "La": "LA", "PA": "P"}.get(mode, "RGB")
    pixels = as_taken(plain.convert(step).convert(mode)).pixels
    colours = pixels[..., :-1] if mode[-1] in "Aa" else pixels
    assert_allclose(colours, np.asarray(plain)[..., : 1 if mode == "La" else 3], rtol=0, atol=3)


def test_every_call_takes_a_palette_or_bilevel_image(page_file):
    page = Image.open(page_file).convert("L")
    shuffled = page.convert("RGB").quantize(8).remap_palette([1, 0, 2, 3, 4, 5, 6, 7])
    for picture in shuffled, page.convert("1", dither=Image.Dither.NONE):
        pixels = gpuimg.read(saved(picture, "png"))
        assert "quick brown fox" in gpuimg.ocr(picture).text
        assert_array_equal(gpuimg.canny(picture, 50, 150), gpuimg.canny(pixels, 50, 150))
        filters = [gpuimg.Dirac(1)]
        assert_array_equal(*(gpuimg.denoise(one, filters, iterations=2) for one in (picture, pixels)))


def test_denoising_keeps_an_images_alpha(noise):
    pixels = noise(20, 30, 4)
    for image in Image.fromarray(pixels), gpuimg.Image(pixels, alpha=True):
        assert_array_equal(gpuimg.denoise(image, [gpuimg.Dirac(10)])[..., 3], pixels[..., 3])


def test_each_frame_of_a_sequence_is_a_page(page_file):
    page = Image.open(page_file).convert("L")
    content = saved(page, "tiff", save_all=True, append_images=[Image.new("L", page.size, 255)])
    document = gpuimg.ocr(ImageSequence.Iterator(Image.open(io.BytesIO(content))))
    assert [bool(one.words) for one in document.pages] == [True, False]
