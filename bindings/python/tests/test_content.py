"""Files in memory: bytes and file objects."""

import io
import os

import numpy as np
import pytest
from numpy.testing import assert_array_equal

import gpuimg

FORMS = [bytes, bytearray, memoryview, io.BytesIO]
FILTERS = [gpuimg.Gabor(10, (1, 20))]


@pytest.mark.parametrize("form", FORMS)
def test_content_reads_as_its_file(page_file, form):
    assert_array_equal(gpuimg.read(form(page_file.read_bytes())), gpuimg.read(page_file))


def test_content_has_its_files_text(page_file):
    assert gpuimg.ocr(io.BytesIO(page_file.read_bytes())).text == gpuimg.ocr(page_file).text != ""


@pytest.mark.parametrize("form", FORMS)
def test_content_that_spells_a_path_opens_nothing(page_file, tmp_path, form):
    for call in (
        gpuimg.ocr,
        lambda source: gpuimg.ocr([source], follow_lists=True),
        lambda source: gpuimg.read(source, follow_lists=True),
        lambda source: gpuimg.Reader([source, page_file])[0],
        lambda source: gpuimg.denoise_file(source, tmp_path / "out.png"),
        lambda source: gpuimg.denoise(np.ones((8, 8)), psi=source),
        lambda source: gpuimg.canny(np.ones((8, 8)), mask=source),
    ):
        with pytest.raises(gpuimg.FormatError):
            call(form(os.fsencode(page_file)))
    with pytest.raises(gpuimg.ArgumentError, match="never read as lists"):
        gpuimg.read([form(os.fsencode(page_file)), page_file], follow_lists=True)
    with pytest.raises(TypeError, match="content"):
        gpuimg.list_files(form(os.fsencode(page_file)))


def test_several_contents_are_one_sequence_and_leave_no_copy(page_file):
    with page_file.open("rb") as file, gpuimg.Reader([page_file.read_bytes(), page_file, file]) as reader:
        assert [np.array_equal(page, gpuimg.read(page_file)) for page in reader] == [True] * 3
        copy = reader.path_of(0)
    assert not copy.parent.exists()


def test_a_file_object_that_gives_no_content_says_why(page_file):
    with page_file.open() as text, pytest.raises(TypeError, match="page.png is open as text"):
        gpuimg.ocr(text)
    written = io.BytesIO()
    written.write(page_file.read_bytes())
    with pytest.raises(gpuimg.ArgumentError, match=r"seek\(0\)"):
        gpuimg.read(written)


@pytest.mark.parametrize("extension", ["png", "jpg", "tif", "npy", "mrc"])
def test_a_file_object_gets_what_a_path_would(noise, tmp_path, extension):
    image, file, path = noise(20, 30, 3), io.BytesIO(), tmp_path / f"a.{extension}"
    gpuimg.write(path, image)
    gpuimg.write(file, image, format=extension)
    with (tmp_path / f"b.{extension}").open("wb") as named:
        gpuimg.write(named, image)
    assert file.getvalue() == path.read_bytes() == path.with_stem("b").read_bytes()


def test_file_calls_go_from_memory_to_memory_with_the_metadata(page_file, tmp_path):
    source, path = page_file.with_name("stack.tif"), tmp_path / "a.tif"
    for call, arguments in (gpuimg.denoise_file, [FILTERS]), (gpuimg.canny_file, [1, 2]):
        file = io.BytesIO()
        call(source.read_bytes(), file, *arguments, format="tif")
        call(source, path, *arguments)
        assert file.getvalue() == path.read_bytes()
        assert gpuimg.Reader(file.getvalue()).stack == gpuimg.Reader(source).stack


def test_a_file_object_gets_nothing_after_an_error(noise, tmp_path):
    file = io.BytesIO()
    with pytest.raises(ZeroDivisionError), gpuimg.Writer(file, format="tif") as writer:
        writer.write(noise(20, 30))
        raise ZeroDivisionError
    assert file.getvalue() == b""
    with pytest.raises(gpuimg.ArgumentError, match="format="):
        gpuimg.Writer(file)
    with pytest.raises(gpuimg.ArgumentError, match="extension gives"):
        gpuimg.Writer(tmp_path / "a.tif", format="png")
