"""Stacks in every container, and their metadata."""

import os

import mrcfile
import numpy as np
import pytest
import tifffile
from abi import TYPES, Reader, Refusal, copy, noise, run, same, write
from pytest import approx

SPACING = (0.325, 0.65, 2.5)


def write_imagej(name: str, byteorder: str = "<", unit: str = "um") -> None:
    metadata = {
        "axes": "TZCYX",
        "spacing": 2.5,
        "unit": unit,
        "finterval": 0.5,
        "min": 3,
        "Info": "Größe = 1",
        "Labels": [f"plane {i}" for i in range(24)],
        "Ranges": (0.0, 100.0, 5.0, 200.0),
        "LUTs": [noise(3, 256)] * 2,
    }
    pages = noise(4, 3, 2, 10, 12, dtype="u2")
    tifffile.imwrite(
        name, pages, imagej=True, byteorder=byteorder, resolution=(40 / 13, 20 / 13), metadata=metadata
    )


def write_ome(name: str, axes: str = "TCZYX") -> None:
    sizes = {"PhysicalSizeX": 325, "PhysicalSizeXUnit": "nm", "PhysicalSizeY": 0.65, "PhysicalSizeZ": 2.5}
    metadata = {"axes": axes, "Channel": {"Name": ["DAPI", "GFP"]}, **sizes}
    pages = noise(*[{"T": 4, "C": 2, "Z": 3, "Y": 10, "X": 12}[axis] for axis in axes], dtype="u2")
    tifffile.imwrite(name, pages, ome=True, photometric="minisblack", metadata=metadata)


@pytest.mark.parametrize("byteorder", "<>")
@pytest.mark.parametrize(("unit", "micrometres"), [("um", 1), ("nm", 1e-3), ("\\u00B5m", 1)])
def test_imagej_metadata_is_read_and_survives(byteorder: str, unit: str, micrometres: float) -> None:
    write_imagej("a.tif", byteorder, unit)
    assert Reader("a.tif").axes() == (4, 3, 2)
    assert Reader("a.tif").spacing() == approx([size * micrometres for size in SPACING])
    copy("a.tif", "b.tif")
    with tifffile.TiffFile("a.tif") as given, tifffile.TiffFile("b.tif") as kept:
        np.testing.assert_equal(kept.imagej_metadata, given.imagej_metadata)
        assert same(kept.asarray(), given.asarray()) and kept.series[0].axes == "TZCYX"
        for tag in ("XResolution", "YResolution", "ResolutionUnit"):
            assert kept.pages.first.tags[tag].value == given.pages.first.tags[tag].value


@pytest.mark.parametrize(("axes", "steps"), [("TCZYX", (6, 1, 3)), ("ZTCYX", (2, 8, 1))])
def test_ome_metadata_is_read_and_survives(axes: str, steps: tuple[int, int, int]) -> None:
    write_ome("a.ome.tif", axes)
    reader = Reader("a.ome.tif")
    stack = reader.stack()
    assert reader.axes() == (4, 3, 2) and (stack.frame_step, stack.slice_step, stack.channel_step) == steps
    assert reader.spacing() == approx(SPACING) and stack.has_unit
    copy("a.ome.tif", "b.ome.tif")
    assert tifffile.tiffcomment("b.ome.tif") == tifffile.tiffcomment("a.ome.tif")
    assert same(tifffile.imread("b.ome.tif"), tifffile.imread("a.ome.tif"))


def test_ome_does_not_lead_readers_back_to_the_input() -> None:
    write_ome("a.ome.tif")
    link = 'PlaneCount="24"><UUID FileName="a.ome.tif">urn:uuid:1</UUID></TiffData>'
    tifffile.tiffcomment("a.ome.tif", tifffile.tiffcomment("a.ome.tif").replace('PlaneCount="24"/>', link))
    assert "FileName" in tifffile.tiffcomment("a.ome.tif")
    reader = Reader("a.ome.tif")
    write("b.ome.tif", reader.pages() // 2, reader)
    assert "FileName" not in tifffile.tiffcomment("b.ome.tif")
    assert same(tifffile.imread("b.ome.tif"), (reader.pages() // 2).reshape(4, 2, 3, 10, 12))


def test_edges_keep_the_axes_but_not_the_type_or_levels() -> None:
    write_imagej("a.tif")
    write_ome("a.ome.tif")
    run("canny", "a.tif", "a.ome.tif", "--out-dir", "d")
    with tifffile.TiffFile("d/a.tif") as imagej, tifffile.TiffFile("d/a.ome.tif") as ome:
        assert imagej.series[0].shape == (4, 3, 2, 10, 12) and ome.series[0].shape == (4, 2, 3, 10, 12)
        assert {"min", "Ranges"}.isdisjoint(imagej.imagej_metadata) and "Labels" in imagej.imagej_metadata
        assert 'Type="uint8"' in ome.ome_metadata and "DAPI" in ome.ome_metadata


def test_ome_images_of_differing_sizes_stay_apart() -> None:
    with tifffile.TiffWriter("a.ome.tif") as tiff:
        tiff.write(noise(2, 8, 9, dtype="u2"))
        tiff.write(noise(12, 10, dtype="u2"))
    run("canny", "a.ome.tif", "b.ome.tif")
    with tifffile.TiffFile("b.ome.tif") as edges:
        assert [series.shape for series in edges.series] == [(2, 8, 9), (12, 10)]
        assert "uint16" not in edges.ome_metadata


def test_denoising_keeps_the_metadata() -> None:
    write_imagej("a.tif")
    run("denoise", "a.tif", "b.tif", "--dirac", "1", "--iterations", "2")
    assert tifffile.tiffcomment("b.tif") == tifffile.tiffcomment("a.tif")
    assert Reader("b.tif").spacing() == approx(SPACING)


def test_the_spacing_passes_through_every_container() -> None:
    write_ome("a.tif")
    for source, target in [("a.tif", "b.mrc"), ("b.mrc", "c/"), ("c", "d.tif")]:
        copy(source, target)
        assert Reader(target).spacing() == approx(SPACING)
    with mrcfile.open("b.mrc") as mrc, tifffile.TiffFile("d.tif") as tiff:
        assert mrc.voxel_size.tolist() == approx([size * 1e4 for size in SPACING])
        assert tiff.imagej_metadata["spacing"] == approx(2.5) and tiff.imagej_metadata["unit"] == "micron"
        assert same(tiff.asarray().ravel(), tifffile.imread("a.tif").ravel())


def test_imagej_stacks_over_4_gb_are_read_to_their_end() -> None:
    stack = tifffile.memmap("a.tif", shape=(2200, 1000, 1000), dtype=">u2", imagej=True, truncate=True)
    stack[-1] = last = noise(1000, 1000, dtype="u2")  # the rest is a hole in the file
    stack.flush()
    reader = Reader("a.tif")
    assert len(reader) == 2200 and same(reader.page(2199), last)
    os.remove("a.tif")


@pytest.mark.parametrize("dtype", [*TYPES, ">u2", ">f8", "f2", "i8", "u8"])
def test_numpy_arrays_keep_their_shape(dtype: str) -> None:
    delivered = {"f2": "f4", "i8": "f8", "u8": "f8"}.get(dtype, dtype)
    for shape in [(6, 7), (1, 6, 7), (6, 7, 3), (6, 7, 1), (5, 6, 7), (2, 3, 6, 7), (2, 5, 6, 7, 3)]:
        array = noise(*shape, dtype=dtype)
        for order in "CF":
            np.save("a.npy", np.asarray(array, order=order))
            copy("a.npy", "b.npy")
            assert same(np.load("b.npy"), array.astype(delivered))


def test_the_axes_of_an_array_pass_through_tiff() -> None:
    np.save("a.npy", array := noise(2, 3, 6, 7))
    copy("a.npy", "b.tif")
    copy("b.tif", "c.npy")
    assert Reader("b.tif").axes() == (2, 3, 1)
    assert same(tifffile.imread("b.tif"), array) and same(np.load("c.npy"), array)


def test_a_mask_is_black_and_white() -> None:
    np.save("a.npy", np.array([[True, False]]))
    assert Reader("a.npy").page().tolist() == [[255, 0]]


def test_arrays_that_are_no_images_are_refused() -> None:
    for array in [
        np.zeros(5),
        np.zeros((0, 5)),
        np.zeros((5, 5), complex),
        np.zeros((5, 5), "u1,u1"),
        [[None]],
    ]:
        np.save("a.npy", array)
        with pytest.raises(Refusal, match="a.npy: the array"):
            Reader("a.npy")


@pytest.mark.parametrize("dtype", ["i1", "i2", "u2", "f4", "f2", ">i2", ">f4"])
def test_mrc_keeps_its_header(dtype: str) -> None:
    array = noise(3, 6, 7, dtype=dtype)
    with mrcfile.new("a.mrc", array) as mrc:
        mrc.voxel_size = (1.5, 2.5, 4)
        mrc.header.origin = (1, 2, 3)
        mrc.set_extended_header(np.frombuffer(b"tilt angles.", "V1"))
        mrc.header.exttyp = b"SERI"
    assert Reader("a.mrc").spacing() == approx((1.5e-4, 2.5e-4, 4e-4))
    loss = "the extended header" if ">" in dtype else "the 16-bit floats (they become 32-bit)"
    warning = f"b.mrc: does not keep these parts of a.mrc: {loss}" if dtype in (">i2", ">f4", "f2") else ""
    assert copy("a.mrc", "b.mrc") == warning and mrcfile.validate("b.mrc")
    with mrcfile.open("a.mrc") as given, mrcfile.open("b.mrc") as kept:
        assert same(kept.data, array.astype("f4") if dtype == "f2" else array)
        assert kept.voxel_size.tolist() == (1.5, 2.5, 4) and kept.header.origin.tolist() == (1, 2, 3)
        assert kept.get_labels() == given.get_labels()
        assert kept.extended_header.tobytes() == (b"" if ">" in dtype else b"tilt angles.")


@pytest.mark.parametrize(("dtype", "stored"), [("u1", "u2"), ("f8", "f4"), ("i4", "f4")])
def test_mrc_tells_of_types_that_it_lacks(dtype: str, stored: str) -> None:
    array = noise(3, 6, 7, dtype=dtype)
    assert "MRC cannot hold" in write("a.mrcs", array) and mrcfile.validate("a.mrcs")
    with mrcfile.open("a.mrcs") as mrc:
        assert same(mrc.data, array.astype(stored)) and mrc.is_image_stack()


def test_a_stack_of_volumes_stays_one() -> None:
    mrcfile.write("a.mrc", array := noise(2, 3, 6, 7, dtype="i2"))
    copy("a.mrc", "b.tif")
    copy("b.tif", "c.mrc")
    assert Reader("a.mrc").axes() == (2, 3, 1) and same(mrcfile.read("c.mrc"), array)


@pytest.mark.parametrize("name", ["a.npy", "a.mrc"])
def test_pages_that_differ_are_refused_by_arrays(name: str) -> None:
    with tifffile.TiffWriter("a.tif") as tiff:
        tiff.write(noise(8, 9))
        tiff.write(noise(9, 8))
    run("canny", "a.tif", name, status=1, says="page 2")
    assert os.listdir() == ["a.tif"]
