"""A TIFF that is made from a TIFF keeps what that held."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import tifffile
from abi import Array, Reader, copy, denoise, denoised, expect_refusal_in_place, noise, run, same, write
from PIL import Image

GREEN = (np.outer([0, 1, 0], np.arange(256)) * 257).astype("u2")
NO_DATA = 42113
GEO_TAGS = [(33550, "d", 3, (30, 30, 0)), (34735, "H", 8, (1, 1, 0, 1, 3072, 0, 1, 32633))]
VENDOR_TAGS = [
    (34682, "s", 0, "[Scan]\r\nPixelWidth=2e-9\r\n"),
    (65001, "2i", 1, (-3, 7)),
    (700, "B", 4, b"<x/>"),
]
BLOCK_TAGS = {273, 279, 324, 325, 330}
# One layout for each way of writing: over a copy of the input, or anew.
BOTH_WAYS = pytest.mark.parametrize("compression", [None, "zlib"])


def tags_of(name: str, page: int = 0) -> dict[int, Any]:
    with tifffile.TiffFile(name, is_ome=False) as tiff:
        tags = tiff.pages[page].aspage().tags
        return {tag.code: tag.value for tag in tags if tag.code not in BLOCK_TAGS}


def expect_tags_kept(source: str, target: str, page: int = 0) -> None:
    given, kept = tags_of(source, page), tags_of(target, page)
    np.testing.assert_equal({code: kept.get(code) for code in given}, given)


def halved(page: Array) -> Array:
    means: Array = page.reshape(len(page) // 2, 2, -1, 2).mean(axis=(1, 3))
    return means


@pytest.mark.parametrize(
    "layout",
    [
        {"rowsperstrip": 5},
        {"byteorder": ">", "tile": (16, 32)},
        {"planarconfig": "separate", "rowsperstrip": 8, "bigtiff": True},
        {"compression": "zlib", "predictor": True, "byteorder": ">", "rowsperstrip": 7},
        {"compression": "zlib", "planarconfig": "separate", "tile": (32, 16), "bigtiff": True},
        {"compression": "lzma", "tile": (16, 16)},
    ],
)
def test_tags_and_layout_are_kept(layout: dict[str, Any]) -> None:
    pages = noise(2, 37, 41, 3, dtype="u2")
    axis = 1 if "planarconfig" in layout else 3
    tags = GEO_TAGS + VENDOR_TAGS
    tifffile.imwrite("a.tif", np.moveaxis(pages, 3, axis), photometric="rgb", extratags=tags, **layout)
    assert denoise("a.tif", "b.tif") == "" and copy("a.tif", "c.tif") == ""
    for name, wanted in [("b.tif", denoised(pages)), ("c.tif", pages)]:
        assert same(np.moveaxis(tifffile.imread(name), axis, 3), wanted)
        assert Path(name).read_bytes()[:4] == Path("a.tif").read_bytes()[:4]
        expect_tags_kept("a.tif", name)
        expect_tags_kept("a.tif", name, page=1)


@pytest.mark.parametrize(("compression", "predictor"), [("tiff_lzw", 3), ("tiff_lzw", 1), ("packbits", 1)])
def test_other_lossless_compressions_are_kept(compression: str, predictor: int) -> None:
    page = noise(40, 50, dtype="f4")
    Image.fromarray(page).save("a.tif", compression=compression, tiffinfo={317: predictor})
    denoise("a.tif", "b.tif")
    with Image.open("b.tif") as result:
        assert result.info["compression"] == compression and same(np.asarray(result), denoised(page))
    assert tags_of("b.tif").get(317, 1) == predictor


@BOTH_WAYS
def test_rows_that_come_in_bands_fill_the_same_blocks(compression: str | None) -> None:
    tifffile.imwrite("a.tif", page := noise(700, 600), tile=(48, 64), compression=compression)
    np.save("a.npy", page)
    for name in ["a.tif", "a.npy"]:
        denoise(name, name, "--memory-limit", "6M")
    assert same(tifffile.imread("a.tif"), np.load("a.npy")) and not same(np.load("a.npy"), page)


def test_exif_and_gps_directories_are_kept() -> None:
    exif = {34665: {36867: "2020:01:02 03:04:05", 33434: 0.5}, 34853: {1: "N", 2: (48.0, 8.0, 30.0)}}
    Image.fromarray(noise(20, 30, 3)).save("a.tif", tiffinfo=exif, icc_profile=b"profile")
    copy("a.tif", "b.tif")
    given, kept = tags_of("a.tif"), tags_of("b.tif")
    assert kept[34665] == given[34665] and kept[34853] == given[34853] and kept[34675] == b"profile"
    assert kept[34665]["DateTimeOriginal"] == "2020:01:02 03:04:05"


def test_data_that_is_reached_by_an_offset_is_kept_or_refused() -> None:
    for name, compression in [("a.tif", None), ("b.tif", "zlib")]:
        tifffile.imwrite(name, noise(20, 30), compression=compression, extratags=[(33560, "I", 1, 8)])
        size = Path(name).stat().st_size
        with tifffile.TiffFile(name, mode="r+") as tiff:
            tiff.filehandle.seek(tiff.pages.first.tags[33560].offset + 8)
            tiff.filehandle.write(struct.pack("=I", size))
        Path(name).write_bytes(Path(name).read_bytes() + b"SIS0 calibration")
    before = Path("a.tif").read_bytes()
    denoise("a.tif", "a.tif")
    after = Path("a.tif").read_bytes()
    assert after != before and len(after) == len(before) and after.endswith(b"SIS0 calibration")
    expect_refusal_in_place("b.tif", "the Olympus SIS metadata")


def test_a_stack_with_one_directory_stays_one() -> None:
    tifffile.imwrite(
        "a.tif", pages := noise(5, 20, 30, dtype="u2"), imagej=True, truncate=True, byteorder=">"
    )
    denoise("a.tif", "b.tif")
    copy("a.tif", "c.tif")
    assert same(tifffile.imread("b.tif"), denoised(pages)) and same(tifffile.imread("c.tif"), pages)


@BOTH_WAYS
@pytest.mark.parametrize(
    "shown",
    [
        {"colormap": GREEN, "metadata": None},
        {"colormap": noise(3, 256, dtype="u2")},
        {"photometric": "miniswhite"},
    ],
)
def test_samples_keep_their_values_and_their_table(compression: str | None, shown: dict[str, Any]) -> None:
    tifffile.imwrite("a.tif", pages := noise(5, 20, 30), compression=compression, **shown)
    wanted = denoised(pages)
    assert denoise("a.tif", "b.tif") == "" and same(tifffile.imread("b.tif"), wanted)
    expect_tags_kept("a.tif", "b.tif", page=4)
    assert "does not keep" in denoise("a.tif", "b.npy") and same(np.load("b.npy"), wanted)
    assert denoise("a.tif", "slices/") == "" and same(tifffile.imread("slices/a_0004.tif"), wanted[4])
    for tag in (262, 320):
        np.testing.assert_equal(tags_of("slices/a_0004.tif").get(tag), tags_of("a.tif").get(tag))


def test_imagej_samples_are_read_whatever_their_table() -> None:
    tifffile.imwrite("a.tif", pages := noise(5, 20, 30), imagej=True, colormap=noise(3, 256, dtype="u2"))
    assert same(Reader("a.tif").pages(), pages)
    copy("a.tif", "b.tif")
    expect_tags_kept("a.tif", "b.tif")
    run("canny", "a.tif", "edges.tif")
    assert tags_of("edges.tif")[262] == 1 and 320 not in tags_of("edges.tif")


@BOTH_WAYS
def test_inks_stay_inks(compression: str | None) -> None:
    tifffile.imwrite(
        "a.tif", page := noise(20, 30, 4, dtype="u2"), photometric="separated", compression=compression
    )
    assert "CMYK" in denoise("a.tif", "b.png")
    denoise("a.tif", "a.tif")
    assert tags_of("a.tif")[262] == 5 and same(tifffile.imread("a.tif"), denoised(page))


@pytest.mark.parametrize(
    ("mode", "compression", "loss"),
    [("P", "raw", "the palette"), ("1", "group4", "1-bit samples"), ("RGB", "jpeg", "JPEG compression")],
)
def test_what_cannot_be_kept_is_refused_in_place(mode: str, compression: str, loss: str) -> None:
    Image.fromarray(noise(32, 32, 3)).convert(mode).save("a.tif", compression=compression, artist="Zoe")
    expect_refusal_in_place("a.tif", loss)
    assert tags_of("other-a.tif")[315] == "Zoe"


@pytest.mark.parametrize("shown", [{"colormap": GREEN}, {"photometric": "miniswhite"}])
def test_slices_that_are_merged_keep_their_values_and_their_table(shown: dict[str, Any]) -> None:
    Path("in").mkdir()
    for z, page in enumerate(pages := noise(5, 20, 30)):
        tifffile.imwrite(f"in/{z}.tif", page, metadata=None, **shown)
    assert denoise("in", "b.tif") == "" and same(tifffile.imread("b.tif"), denoised(pages))
    for tag in 262, 320:
        np.testing.assert_equal(tags_of("b.tif", 4).get(tag), tags_of("in/0.tif").get(tag))
    tifffile.imwrite("in/5.tif", pages[0], metadata=None)
    assert "does not keep these parts of in/0.tif and 4 more" in denoise("in", "b.tif")


def test_a_merge_names_what_any_of_its_files_loses() -> None:
    Path("in").mkdir()
    tifffile.imwrite("in/0.tif", noise(20, 30), imagej=True, colormap=GREEN)
    tifffile.imwrite("in/1.tif", noise(20, 30), imagej=True, colormap=GREEN, extratags=GEO_TAGS)
    assert "parts of in/1.tif: the GeoTIFF georeference\n" in denoise("in", "b.tif")
    tifffile.imwrite("in/2.tif", noise(20, 30), imagej=True, colormap=GREEN[[1, 0, 2]])
    assert "georeference and the colour tables, which differ" in denoise("in", "b.tif")


def test_another_format_names_what_it_lacks() -> None:
    tifffile.imwrite("a.tif", noise(20, 30), extratags=GEO_TAGS + VENDOR_TAGS, description="sample 7")
    warning = denoise("a.tif", "b.png")
    assert all(name in warning for name in ["description", "georeference", "tag 34682", "XMP"])
    tifffile.imwrite("a.tif", noise(20, 30))
    assert denoise("a.tif", "b.png") == ""


@BOTH_WAYS
def test_the_stored_orientation_is_kept(compression: str | None) -> None:
    for orientation in (3, 6, 7):
        tags = [(274, "H", 1, orientation)]
        tifffile.imwrite(
            "a.tif", noise(20, 30), extratags=tags, compression=compression, resolution=(100, 200)
        )
        denoise("a.tif", "b.tif")
        expect_tags_kept("a.tif", "b.tif")
        assert same(Reader("b.tif").page(), denoised(Reader("a.tif").page()))


@BOTH_WAYS
def test_an_ome_pyramid_is_made_anew_and_its_thumbnail_stays(compression: str | None) -> None:
    pages, thumbnail = noise(2, 64, 96), noise(8, 12, 3)
    options = {"tile": (32, 32), "compression": compression}
    with tifffile.TiffWriter("a.ome.tif") as tiff:
        tiff.write(pages, subifds=2, metadata={"axes": "CYX", "PhysicalSizeX": 0.5}, **options)
        tiff.write(pages[:, ::2, ::2], subfiletype=1, **options)
        tiff.write(pages[:, ::4, ::4], subfiletype=1, **options)
        tiff.write(thumbnail, subfiletype=0 if compression else 1, metadata={"Name": "thumbnail"})
    assert Reader("a.ome.tif").axes() == (1, 1, 2)
    run("canny", "a.ome.tif", "edges.ome.tif")
    xml = tifffile.tiffcomment("a.ome.tif")
    denoise("a.ome.tif", "a.ome.tif")
    assert same(tifffile.imread("a.ome.tif"), denoised(pages))
    for name in ["a.ome.tif", "edges.ome.tif"]:
        with tifffile.TiffFile(name) as result:
            full, half, quarter = (level.asarray()[1] for level in result.series[0].levels)
            assert np.abs(half - halved(full)).max() <= 0.5 and np.abs(quarter - halved(half)).max() <= 0.5
            assert result.ome_metadata == xml and same(result.series[1].asarray(), thumbnail)


def test_ome_that_spans_files_needs_their_names() -> None:
    planes = "".join(
        f'<TiffData FirstZ="{z}"><UUID FileName="{name}">urn:uuid:{z}</UUID></TiffData>'
        for z, name in enumerate(["a.tif", "b.tif"])
    )
    xml = f'<OME><Image><Pixels Type="uint8" SizeZ="2" DimensionOrder="XYZCT">{planes}</Pixels></Image></OME>'
    tifffile.imwrite("a.tif", noise(20, 30), description=xml, metadata=None)
    assert denoise("a.tif", "a.tif") == "" and tifffile.tiffcomment("a.tif") == xml
    assert "spans several files" in denoise("a.tif", "c.tif") and 270 not in tags_of("c.tif")


def test_ome_is_parsed_as_xml() -> None:
    xml = (
        "<?xml version='1.0'?><!-- <Pixels SizeZ='6'> --><o:OME xmlns:o='x'><o:Image Name='a > b'>"
        "<o:Pixels DimensionOrder = 'XYCZT'\nSizeC\t=\t'2' SizeZ = \"3\" SizeT='1' PhysicalSizeX = '2' "
        "PhysicalSizeXUnit='&#x00B5;m'/></o:Image></o:OME>"
    )
    tifffile.imwrite("a.tif", noise(6, 8, 9), description=xml, metadata=None)
    assert Reader("a.tif").axes() == (1, 3, 2) and Reader("a.tif").spacing() == (2, 0, 0)


@BOTH_WAYS
@pytest.mark.parametrize(
    ("dtype", "mark"), [("f4", "-9999"), ("f4", "-3.40282e+38"), ("i2", "-32768"), ("u1", "0")]
)
def test_no_data_is_treated_as_nan(compression: str | None, dtype: str, mark: str) -> None:
    page = np.maximum(noise(40, 60) // 2, 1).astype(dtype)
    missing = np.zeros(page.shape, bool)
    missing[4:21, 10:30] = True
    page[missing] = np.finfo("f4").min if "e" in mark else float(mark)
    with tifffile.TiffWriter("a.tif") as tiff:
        tiff.write(page, extratags=[(NO_DATA, "s", 0, mark)], compression=compression, metadata=None)
        tiff.write(page[::2, ::2], subfiletype=1, compression=compression, metadata=None)
    wanted = denoised(np.where(missing, np.nan, page).astype("f4"))
    denoise("a.tif", "a.tif")
    result, overview = tifffile.imread("a.tif", key=0), tifffile.imread("a.tif", key=1)
    assert tags_of("a.tif")[NO_DATA] == mark and np.array_equal(result == page[4, 10], missing)
    assert np.abs(result[~missing] - wanted[~missing]).max() <= (0 if dtype == "f4" else 1)
    assert np.array_equal(overview == page[4, 10], halved(missing) == 1) and overview[10, 5] > 0


@BOTH_WAYS
def test_a_tile_that_is_left_out_has_no_data(compression: str | None) -> None:
    page = noise(32, 32, dtype="i2") // 8
    page[:16, 16:] = -9999
    tiles = [page[:16, :16], None, page[16:, :16], page[16:, 16:]]
    layout = {"shape": page.shape, "dtype": page.dtype, "tile": (16, 16), "compression": compression}
    tifffile.imwrite("a.tif", iter(tiles), extratags=[(NO_DATA, "s", 0, "-9999")], **layout)
    assert tags_of("a.tif")[NO_DATA] == "-9999" and same(Reader("a.tif").page(), page)
    denoise("a.tif", "a.tif")
    assert same(tifffile.imread("a.tif") == -9999, page == -9999)
    tifffile.imwrite("b.tif", iter(tiles), **layout)
    run("denoise", "b.tif", "c.tif", status=1, says="unfinished")


def test_nan_beside_no_data_stays_nan() -> None:
    page = noise(20, 30, dtype="f4")
    page[3, 4:6] = np.nan, -9999
    tifffile.imwrite("a.tif", page, extratags=[(NO_DATA, "s", 0, "-9999")])
    denoise("a.tif", "b.tif")
    np.testing.assert_equal(tifffile.imread("b.tif")[3, 4:6], [np.nan, -9999])


def test_no_data_does_not_widen_the_range_of_a_picture() -> None:
    tifffile.imwrite("a.tif", np.array([[-9999, 10, 30]], "f4"), extratags=[(NO_DATA, "s", 0, "-9999")])
    assert "with 10 as black and 30 as white" in copy("a.tif", "b.png")
    assert Reader("b.png").page().tolist() == [[0, 0, 65535]]


def test_edges_keep_the_georeference_but_not_the_no_data_value() -> None:
    page = np.full((40, 60), 500, "i2")
    page[:, 40:] = 900
    page[10:20, 10:20] = 0
    tifffile.imwrite("a.tif", page, extratags=[*GEO_TAGS, (NO_DATA, "s", 0, "0")], tile=(16, 16))
    run("canny", "a.tif", "b.tif", "--low", "100", "--high", "200")
    kept, edges = tags_of("b.tif"), tifffile.imread("b.tif")
    assert kept[33550] == (30, 30, 0) and kept[322] == 16 and NO_DATA not in kept
    assert edges[:, 38:42].any() and not edges[:, :30].any()


def test_fewer_or_other_pages_than_the_input_has_can_be_written() -> None:
    tifffile.imwrite("a.tif", pages := noise(5, 20, 30), imagej=True, extratags=GEO_TAGS)
    assert write("b.tif", pages[:2], Reader("a.tif")) == "" and same(tifffile.imread("b.tif"), pages[:2])
    assert "differ in size" in write("c.tif", pages[:, :9], Reader("a.tif"))
    assert 33550 in tags_of("b.tif") and 33550 not in tags_of("c.tif")
