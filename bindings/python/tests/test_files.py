import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import gpuimg

FILTERS = [gpuimg.Gabor(10, (1, 20))]


@pytest.mark.parametrize(
    ("name", "shape", "dtype"),
    [
        ("grey.png", (20, 30), np.uint8),
        ("deep.png", (20, 30, 3), np.uint16),
        ("älpha.png", (20, 30, 4), np.uint8),
        ("stack.tif", (3, 20, 30), np.float32),
        ("colours.tif", (2, 20, 30, 3), np.int16),
    ],
)
def test_what_is_written_is_read_back(noise, tmp_path, name, shape, dtype):
    image = noise(*shape, dtype=dtype)[::-1]
    gpuimg.write(tmp_path / name, image)
    result = gpuimg.read(tmp_path / name)
    assert result.dtype == dtype
    assert_array_equal(result, image)


def test_colour_is_red_green_blue(cv2, noise, tmp_path):
    image = noise(20, 30, 3)
    cv2.imwrite(str(tmp_path / "a.png"), image[..., ::-1].copy())
    assert_array_equal(gpuimg.read(tmp_path / "a.png"), image)
    assert gpuimg.read(tmp_path / "a.png", grey=True).shape == (20, 30)


def test_pages_keep_their_size_resolution_and_file(noise, tmp_path):
    first, second, paths = noise(20, 30), noise(5, 6, 2), [tmp_path / "a.tif", tmp_path / "b.tif"]
    gpuimg.write(paths[0], first, dpi=300)
    gpuimg.write(paths[1], gpuimg.Image(second, (100, 200), alpha=True))
    with gpuimg.Reader(paths) as reader:
        pages = list(reader)
        assert reader.path_of(-1) == paths[1]
        with pytest.raises(IndexError):
            reader[2]
    assert [(page.dpi, page.alpha) for page in pages] == [((300, 300), False), ((100, 200), True)]
    assert_array_equal(pages[0], first)
    assert_array_equal(pages[1], second)
    with pytest.raises(gpuimg.ArgumentError, match="closed"):
        reader[0]
    with pytest.raises(gpuimg.UnsupportedError, match="Reader"):
        gpuimg.read(paths)


def test_folders_and_lists_stand_for_their_files(noise, tmp_path):
    folder, listing, stack = tmp_path / "slices", tmp_path / "list.txt", noise(11, 20, 30)
    gpuimg.write(f"{folder}/", stack)
    files = gpuimg.list_files(folder)
    assert sorted(files) == sorted(folder.iterdir()) and gpuimg.Reader(folder).path_of(10) == files[10]
    assert [gpuimg.Reader([folder, files[0]]).source_of(page) for page in (10, 11)] == [0, 1]
    assert_array_equal(gpuimg.read(folder), stack)
    listing.write_text(f"{files[3]}\n{files[1]}\n")
    assert gpuimg.list_files(listing, follow_lists=True) == [files[3], files[1]]
    gpuimg.canny_file(listing, tmp_path / "edges.npy", 200, 500, follow_lists=True)
    assert_array_equal(np.load(tmp_path / "edges.npy"), gpuimg.canny(stack[[3, 1]], 200, 500))
    with pytest.raises(gpuimg.FormatError):
        gpuimg.read(listing)


def test_a_stacks_axes_and_spacing_are_read_and_can_be_kept(page_file, tmp_path):
    samples = np.arange(144).reshape(4, 3, 2, 2, 3)
    with (
        gpuimg.Reader(page_file.with_name("stack.tif")) as reader,
        gpuimg.Writer(tmp_path / "b.tif") as writer,
    ):
        stack = reader.stack
        assert_array_equal(reader[stack.page(channel=1, slice=2, frame=3)], samples[3, 2, 1])
        writer.copy_metadata(reader)
        for page in reader:
            writer.write(page)
    assert stack == gpuimg.Stack(2, 3, 4, (1, 2, 6), (0.25, 0.5, 2.0), True)
    assert gpuimg.Reader(tmp_path / "b.tif").stack == stack


@pytest.mark.parametrize("limit", [{"pixel_limit": 599}, {"page_limit": 2}])
def test_a_file_beyond_a_limit_is_refused(noise, tmp_path, limit):
    gpuimg.write(tmp_path / "a.tif", noise(3, 20, 30))
    with pytest.raises(gpuimg.LimitError):
        gpuimg.read(tmp_path / "a.tif", context=gpuimg.Context(**limit))


def test_a_writer_that_fails_leaves_the_old_file(noise, tmp_path):
    path = tmp_path / "a.tif"
    path.write_text("old")
    with pytest.raises(ZeroDivisionError), gpuimg.Writer(path) as writer:
        writer.write(noise(20, 30))
        raise ZeroDivisionError
    assert path.read_text() == "old" and list(tmp_path.iterdir()) == [path]


def test_a_writer_that_is_open_at_exit_leaves_nothing(tmp_path):
    script = "import gpuimg, numpy, sys; w = gpuimg.Writer(sys.argv[1]); w.write(numpy.zeros((8, 8), 'u1'))"
    subprocess.run([sys.executable, "-c", script, tmp_path / "a.tif"], check=True)
    assert list(tmp_path.iterdir()) == []


def test_jpeg_quality_counts_and_lost_depth_is_a_warning(noise, tmp_path):
    gpuimg.write(tmp_path / "rough.jpg", noise(64, 64), jpeg_quality=10)
    with pytest.warns(gpuimg.GpuimgWarning) as caught:
        gpuimg.write(tmp_path / "fine.jpg", noise(64, 64, dtype=np.uint16) * 257)
    assert caught[0].filename == __file__
    assert (tmp_path / "rough.jpg").stat().st_size < (tmp_path / "fine.jpg").stat().st_size


def test_missing_and_damaged_files_are_named(tmp_path):
    with pytest.raises(gpuimg.FileError, match="absent.png"):
        gpuimg.read(tmp_path / "absent.png")
    (tmp_path / "words.png").write_text("This is not a picture at all.")
    with pytest.raises(gpuimg.FormatError, match="words.png"):
        gpuimg.read(tmp_path / "words.png")


def test_canny_file_reads_colour_as_grey_unless_told(noise, tmp_path, device):
    source, target = tmp_path / "in.tif", tmp_path / "out.tif"
    gpuimg.write(source, noise(2, 40, 50, 3))
    for color in (False, True):
        gpuimg.canny_file(source, target, 200, 500, color=color, device=device)
        assert_array_equal(gpuimg.read(target), gpuimg.canny(gpuimg.read(source, grey=not color), 200, 500))


def test_canny_file_takes_the_array_calls_options(noise, tmp_path, device):
    source, target, mask_file = tmp_path / "in.tif", tmp_path / "out.tif", tmp_path / "mask.png"
    stack, mask = noise(3, 40, 50, dtype=np.float32), noise(40, 50) > 30
    gpuimg.write(source, stack)
    gpuimg.write(mask_file, mask * np.uint8(255))
    options = {"low": 0.5, "high": 0.8, "quantiles": True, "sigma": 1.5, "points": True, "device": device}
    edges, points = gpuimg.canny(stack, mask=mask, **options)
    assert edges.any()
    for form in (mask, mask_file):
        assert_array_equal(gpuimg.canny_file(source, target, mask=form, **options), points)
        assert_array_equal(gpuimg.read(target), edges)


def test_canny_file_reads_gradients_as_two_channels(noise, tmp_path, device):
    source, target, pairs = tmp_path / "in.tif", tmp_path / "out.tif", noise(40, 50, 2, dtype=np.int16) - 128
    gpuimg.write(source, pairs, alpha=False)
    assert gpuimg.canny_file(source, target, 100, 200, gradients=True, device=device) is None
    assert_array_equal(gpuimg.read(target), gpuimg.canny(pairs, 100, 200, gradients=True))


def test_denoise_file_equals_the_array_call(noise, tmp_path, device):
    stack, path, report = noise(3, 40, 50, dtype=np.float32), tmp_path / "a.tif", gpuimg.Report()
    gpuimg.write(path, stack)
    gpuimg.denoise_file(
        path, path, FILTERS, iterations=5, noise=tmp_path / "n.tif", device=device, report=report
    )
    assert report.device == device
    assert_allclose(gpuimg.read(tmp_path / "n.tif"), stack - gpuimg.read(path), rtol=0, atol=1e-3)
    assert_allclose(gpuimg.read(path), gpuimg.denoise(stack, FILTERS, iterations=5), rtol=0, atol=255e-4)


def test_a_cancelled_file_call_writes_nothing(noise, tmp_path):
    gpuimg.write(tmp_path / "in.tif", noise(3, 40, 50))
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.denoise_file(tmp_path / "in.tif", tmp_path / "out.tif", FILTERS, progress=lambda *_: True)
    assert [path.name for path in tmp_path.iterdir()] == ["in.tif"]


def test_no_output_replaces_another_input(noise, tmp_path):
    first, second, extra, out = (tmp_path / f"{name}.tif" for name in ("a", "b", "extra", "out"))
    for path in first, second, extra:
        gpuimg.write(path, noise(20, 30))
    (tmp_path / "link.tif").symlink_to(first)
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    for call in (
        lambda: gpuimg.denoise_file(first, out, FILTERS, noise=tmp_path / "link.tif"),
        lambda: gpuimg.denoise_file(first, out, FILTERS, preview=out),
        lambda: gpuimg.denoise_file([first, second], out, FILTERS, noise=tmp_path),
        lambda: gpuimg.denoise_file([first, second], second, FILTERS),
        lambda: gpuimg.denoise_file(first, extra, psi=extra),
        lambda: gpuimg.denoise(noise(20, 30), noise_sample=extra, noise=extra),
        lambda: gpuimg.canny_file(first, extra, mask=extra),
        lambda: gpuimg.ocr(first, preview=first),
    ):
        with pytest.raises(gpuimg.ArgumentError, match="another name|own name"):
            call()
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before
