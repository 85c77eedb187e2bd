"""Single images, as other programs write and read them."""

import struct
import zlib
from pathlib import Path
from typing import Any

import numpy as np
import pytest
import tifffile
from abi import FORMAT, TYPES, UNSUPPORTED, Array, Reader, Refusal, noise, same, write
from PIL import Image, ImageOps, PngImagePlugin


def by_pillow(path: str | Path, page: int = 0, mode: str | None = None) -> Array:
    with Image.open(path) as image:
        image.seek(page)
        upright = ImageOps.exif_transpose(image)
        return np.asarray(upright.convert(mode) if mode else upright)


def mode_of(page: Array) -> str:
    return ["L", "LA", "RGB", "RGBA"][page[0, 0].size - 1]


def test_every_sample_file_has_the_pixels_that_others_find(samples: Path) -> None:
    paths = [path for path in samples.glob("*/*") if not path.name.startswith("LICENSE")]
    assert len(paths) > 200
    wrong = []
    for path in sorted(paths):
        reader = Reader(path)
        for number in range(len(reader)):
            page = reader.page(number)
            tolerance = 0.0
            if path.name == "minisblack-2c-8b-alpha.tiff":  # planar and premultiplied, which Pillow lacks
                grey, alpha = tifffile.imread(path).astype(float)
                wanted = np.dstack([np.minimum(grey * 255 / np.maximum(alpha, 1), 255), alpha])
                page, wanted, tolerance = page[alpha > 0], wanted[alpha > 0], 1
            elif path.name == "tbbn0g04.png":  # Pillow does not widen the transparent level, which is white
                wanted = np.dstack([by_pillow(path), 255 * (by_pillow(path) < 255)])
            elif path.name == "tiff_16bit_RGBa.tiff":  # Pillow divides by alpha after cutting to 8 bits
                opacity = page[..., 3:] / 65535
                page, wanted, tolerance = page / 256 * opacity, by_pillow(path) * opacity, 2.5
            elif page.dtype == "u1":
                wanted = by_pillow(path, number, mode_of(page))
                tolerance = 1 if "cmyk" in path.name else 0
            elif page.ndim == 2:
                wanted = by_pillow(path, number)
            elif path.name == "rgb-3c-16b.tiff":
                wanted = tifffile.imread(path)
            elif path.name == "tbwn0g16.png":  # Pillow has no alpha for 16 bits
                page, wanted = page[..., 0], by_pillow(path)
            else:  # Pillow keeps the high bytes
                if path.name.startswith("tb"):
                    page = page[..., :3]
                page, wanted, tolerance = page >> 8, by_pillow(path, number, mode_of(page)), 1
            if page.shape != wanted.shape or np.abs(page.astype(float) - wanted).max() > tolerance:
                wrong.append(path.name)
    assert wrong == []


@pytest.mark.parametrize(
    ("name", "modes", "options"),
    [
        ("a.bmp", "1 L P RGB", {}),
        ("a.ppm", "1 L RGB", {}),
        ("a.webp", "RGB RGBA", {"lossless": True}),
        ("a.webp", "RGB RGBA", {"quality": 60}),
        ("a.jp2", "L LA RGB RGBA", {}),
        ("a.j2k", "L RGB", {"tile_size": (16, 16)}),
        ("a.png", "1 L LA P RGB RGBA", {}),
        ("a.tif", "1", {"compression": "group3"}),
        ("a.tif", "1", {"compression": "group4"}),
        ("a.tif", "1 L P RGB RGBA", {"compression": "tiff_lzw"}),
    ],
)
def test_what_pillow_writes_is_read(name: str, modes: str, options: dict[str, Any]) -> None:
    for mode in modes.split():
        Image.fromarray(noise(23, 37, 4)).convert("RGB" if mode == "P" else "RGBA").convert(mode).save(
            name, **options
        )
        page = Reader(name).page()
        assert mode_of(page) == {"1": "L", "P": "RGB"}.get(mode, mode)
        assert same(page, by_pillow(name, mode=mode_of(page)))


@pytest.mark.parametrize("name", ["a.jp2", "a.pgm", "a.png"])
def test_sixteen_bits_stay(name: str) -> None:
    page = noise(23, 37, dtype="u2")
    Image.fromarray(page).save(name)
    assert same(Reader(name).page(), page)


@pytest.mark.parametrize("name", ["a.webp", "a.png", "a.jpg"])
def test_exif_orientation_is_applied(name: str) -> None:
    for turn in range(1, 9):
        exif = Image.Exif()
        exif[274] = turn
        Image.fromarray(noise(9, 14, 3)).save(name, exif=exif)
        assert same(Reader(name).page(), by_pillow(name))


def test_a_long_chunk_of_a_png_is_passed_over() -> None:
    chunks = PngImagePlugin.PngInfo()
    chunks.add_text("XML:com.adobe.xmp", "x" * 9_000_000)
    Image.fromarray(page := noise(9, 14)).save("a.png", pnginfo=chunks)
    assert same(Reader("a.png").page(), page)


def png_of_bytes(rows: Array, filters: list[int], palette: bytes = b"") -> bytes:
    """The rows are stored as they are, in chunks of 50 bytes, whichever filter they are said to have."""
    stream = zlib.compress(np.column_stack([np.array(filters, "u1"), rows.reshape(len(rows), -1)]).tobytes())
    kind = 3 if palette else [0, 4, 2, 6][rows[0, 0].size - 1]
    chunks = [
        b"IHDR" + struct.pack(">II5B", *rows.shape[1::-1], 8, kind, 0, 0, 0),
        *[b"PLTE" + palette] * bool(palette),
        *(b"IDAT" + stream[at : at + 50] for at in range(0, len(stream), 50)),
        b"IEND",
    ]
    framed = (
        struct.pack(">I", len(each) - 4) + each + struct.pack(">I", zlib.crc32(each)) for each in chunks
    )
    return b"\x89PNG\r\n\x1a\n" + b"".join(framed)


@pytest.mark.parametrize("first", range(5))
@pytest.mark.parametrize("palette", [b"", noise(256).repeat(3).tobytes()], ids=["grey", "palette"])
def test_every_png_filter_is_undone(first: int, palette: bytes) -> None:
    rows = noise(40, 300)
    rows[:, 100:200] = 0
    Path("a.png").write_bytes(png_of_bytes(rows, [(first + y) % 5 for y in range(40)], palette))
    assert same(Reader("a.png", grey=True).page(), by_pillow("a.png", mode="L"))


@pytest.mark.parametrize("channels", [2, 3, 4])
def test_png_filters_keep_channels_apart(channels: int) -> None:
    Path("a.png").write_bytes(png_of_bytes(noise(20, 31, channels), [4, 3, 2, 1, 0] * 4))
    assert same(Reader("a.png").page(), by_pillow("a.png"))


@pytest.mark.parametrize("bits", [1, 2, 4, 8])
def test_png_with_a_grey_palette_is_rgb_unless_grey_is_asked_for(bits: int) -> None:
    image = Image.fromarray(noise(9, 77) >> (8 - bits))
    image.putpalette(noise(1 << bits).repeat(3).tobytes())
    image.save("a.png", bits=bits)
    assert same(Reader("a.png").page(), by_pillow("a.png", mode="RGB"))
    assert same(Reader("a.png", grey=True).page(), by_pillow("a.png", mode="L"))


def test_damage_to_the_rows_of_a_grey_png_is_an_error() -> None:
    sound = png_of_bytes(noise(6, 20), [1] * 6)
    flipped = [sound[:at] + bytes([sound[at] ^ 4]) + sound[at + 1 :] for at in range(41, 95, 3)]
    for contents in [*flipped, sound[:-12], png_of_bytes(noise(6, 20), [5] * 6)]:
        Path("a.png").write_bytes(contents)
        with pytest.raises(Refusal, match="damaged"):
            Reader("a.png").page()


def bmp(width: int, height: int, bits: int, compression: int, tables: bytes, rows: bytes) -> bytes:
    colours = len(tables) // 4 if bits <= 8 else 0
    info = struct.pack(
        "<IiiHHIIiiII", 40, width, height, 1, bits, compression, len(rows), 11811, 5906, colours, 0
    )
    start = 14 + len(info) + len(tables)
    return b"BM" + struct.pack("<III", start + len(rows), 0, start) + info + tables + rows


def test_bmp_with_runs_masks_or_its_top_first() -> None:
    palette = noise(64).tobytes()
    for contents in [
        bmp(5, 2, 8, 1, palette, bytes([2, 1, 0, 3, 4, 5, 6, 0, 0, 0, 5, 9, 0, 1])),
        bmp(7, 2, 4, 2, palette, bytes([3, 0x12, 0, 4, 0x34, 0x56, 0, 0, 7, 0x9A, 0, 1])),
        bmp(3, -2, 4, 0, palette, noise(8).tobytes()),
        bmp(4, 2, 16, 0, b"", noise(16).tobytes()),
        bmp(4, 2, 16, 3, struct.pack("<III", 0xF800, 0x7E0, 0x1F), noise(16).tobytes()),
        bmp(2, 2, 32, 0, b"", noise(16).tobytes()),
    ]:
        Path("a.bmp").write_bytes(contents)
        reader = Reader("a.bmp")
        assert np.abs(reader.page().astype(int) - by_pillow("a.bmp", mode="RGB")).max() <= 1  # it rounds down
        assert (reader.image().x_dpi, reader.image().y_dpi) == (300, 150)


@pytest.mark.parametrize(
    ("contents", "pages"),
    [
        (b"P1\n# a remark\n3 1\n10 1", [[[0, 255, 0]]]),
        (b"P2 2 1 15 15\r\n5", [[[255, 85]]]),
        (b"P3 1 1 1000 1 2 1000", [[[[1, 2, 1000]]]]),
        (b"P5 2 1 255\n\n P5 2 1 255\nab\n", [[[10, 32]], [[97, 98]]]),
        (b"P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE GRAYSCALE_ALPHA\nENDHDR\nab", [[[[97, 98]]]]),
    ],
)
def test_pnm_as_text_in_sequence_or_with_alpha(contents: bytes, pages: list[Any]) -> None:
    Path("a").write_bytes(contents)
    assert Reader("a").pages().tolist() == pages


@pytest.mark.parametrize("name", ["a.bmp", "a.ppm", "a.webp", "a.jp2", "a.j2k", "a.gif", "a.avif"])
def test_a_cut_file_is_an_error(name: str) -> None:
    Image.fromarray(noise(16, 16, 3)).save(name)
    whole = Path(name).read_bytes()
    for size in range(0, len(whole) - 4, 7):
        Path(name).write_bytes(whole[:size])
        with pytest.raises(Refusal, match=name) as refusal:
            Reader(name).pages()
        assert refusal.value.status in (FORMAT, UNSUPPORTED)


def test_an_animation_is_not_taken_for_its_first_frame() -> None:
    Image.fromarray(noise(8, 8, 3)).save("a.webp", save_all=True, append_images=[Image.new("RGB", (8, 8))])
    with pytest.raises(Refusal, match="animated"):
        Reader("a.webp").page()


@pytest.mark.parametrize("dtype", TYPES)
def test_every_layout_of_tifffile_is_read(dtype: str) -> None:
    pages = noise(2, 35, 19, 3, dtype=dtype)
    layouts: list[dict[str, Any]] = [
        {"byteorder": ">", "rowsperstrip": 4},
        {"bigtiff": True, "tile": (16, 16), "byteorder": ">"},
        {"compression": "zlib", "rowsperstrip": 8},
        {"compression": "zlib", "tile": (32, 16), "byteorder": ">"},
    ]
    if dtype[0] != "f":
        layouts += [{**layout, "predictor": True} for layout in layouts if "compression" in layout]
    for layout in layouts:
        tifffile.imwrite("a.tif", pages, photometric="rgb", **layout)
        tifffile.imwrite(
            "b.tif", np.moveaxis(pages, 3, 1), photometric="rgb", planarconfig="separate", **layout
        )
        assert same(Reader("a.tif").pages(), pages) and same(Reader("b.tif").pages(), pages)


@pytest.mark.parametrize(("mode", "predictor"), [("F", 3), ("F", 2), ("I;16", 2), ("RGBA", 2), ("1", 1)])
def test_deflate_as_libtiff_writes_it_is_read(mode: str, predictor: int) -> None:
    image = Image.fromarray(noise(35, 19, dtype="f4") if mode == "F" else noise(35, 19)).convert(mode)
    image.save("a.tif", compression="tiff_adobe_deflate", tiffinfo={317: predictor}, strip_size=60)
    assert same(Reader("a.tif").page(), np.asarray(image.convert("L") if mode == "1" else image))


@pytest.mark.parametrize("rows", [8, 16])
def test_a_last_strip_that_was_filled_up_is_read(rows: int) -> None:
    page = noise(16, 300)
    tifffile.imwrite("a.tif", page, compression="zlib", rowsperstrip=rows, metadata=None)
    with tifffile.TiffFile("a.tif", mode="r+") as tiff:
        tiff.pages.first.tags["ImageLength"].overwrite(13)
    assert same(Reader("a.tif").page(), page[:13])


@pytest.mark.parametrize("mode", ["L", "1", "YCbCr"])
def test_no_flipped_bit_in_deflate_gives_other_pixels(mode: str) -> None:
    image = Image.fromarray(np.repeat(noise(40, 12) & 0xC0, 8, axis=1)).convert(mode)
    image.save("a.tif", compression="tiff_adobe_deflate", strip_size=image.width * 2)
    sound, wanted = Path("a.tif").read_bytes(), Reader("a.tif").page()
    with tifffile.TiffFile("a.tif") as tiff:
        offsets, counts = tiff.pages.first.dataoffsets, tiff.pages.first.databytecounts
    refused = 0
    for place in range(offsets[0], offsets[-1] + counts[-1]):
        Path("b.tif").write_bytes(sound[:place] + bytes([sound[place] ^ 1 << place % 8]) + sound[place + 1 :])
        try:
            assert same(Reader("b.tif").page(), wanted), place
        except Refusal as refusal:
            assert refusal.status == FORMAT and "damaged" in str(refusal)
            refused += 1
    assert refused > sum(counts) / 2


@pytest.mark.parametrize("name", ["a.tif", "a.btf"])
def test_others_read_our_tiff(name: str) -> None:
    for dtype in TYPES:
        for pages in (noise(3, 7, 5, dtype=dtype), noise(2, 7, 5, 3, dtype=dtype)):
            assert write(name, pages) == ""
            assert same(tifffile.imread(name), pages)
    write(name, pages := noise(2, 700, 501, 3))
    assert same(by_pillow(name, 1), pages[1])


@pytest.mark.parametrize("mode", ["RGB", "RGBA"])
def test_avif_is_read_upright(mode: str) -> None:
    y, x = np.mgrid[:40, :64]
    exif = Image.Exif()
    exif[274] = 6
    image = Image.fromarray(np.dstack([4 * x, 6 * y, x + y, 255 - x]).astype("u1")).convert(mode)
    image.save("a.avif", quality=95, exif=exif)
    page = Reader("a.avif").page()
    assert page.shape == (64, 40, len(mode)) and np.abs(page - by_pillow("a.avif").astype(int)).mean() < 2


@pytest.mark.parametrize(
    "options", [{}, {"interlace": False, "disposal": 2, "transparency": 0}, {"disposal": [1, 1, 3] * 15}]
)
def test_each_frame_of_a_gif_is_a_page_as_it_is_shown(options: dict[str, Any]) -> None:
    frames = [Image.fromarray(noise(23, 37, 3)).quantize(16) for _ in range(45)]
    for number, frame in enumerate(frames):
        frame.paste(number % 16, (number % 30, 5, number % 30 + 6, 12))
    frames[0].save("a.gif", save_all=True, append_images=frames[1:], **options)
    reader = Reader("a.gif")
    assert len(reader) == len(frames)
    for number in [0, 1, 44, 17, 16, 40, 2]:
        page, wanted = reader.page(number), by_pillow("a.gif", number, "RGBA")
        opaque = wanted[..., 3] > 0
        assert same(page[opaque][:, :3], wanted[opaque][:, :3])
        assert np.array_equal(page[..., 3] > 0, opaque) if page.shape[2] == 4 else opaque.all()


@pytest.mark.parametrize("progression", ["LRCP", "RLCP", "RPCL", "PCRL", "CPRL"])
def test_every_order_of_jpeg2000_packets_is_read(progression: str) -> None:
    layout = {"tile_size": (90, 70), "offset": (13, 5), "tile_offset": (3, 2), "precinct_size": (32, 64)}
    page = noise(150, 131, 3)
    for options in [{}, {**layout, "codeblock_size": (8, 16), "num_resolutions": 3}]:
        Image.fromarray(page).save("a.jp2", progression=progression, quality_layers=[40, 9, 1], **options)
        assert same(Reader("a.jp2").page(), page)


def test_a_raw_photo_is_not_taken_for_its_thumbnail() -> None:
    with tifffile.TiffWriter("a.dng") as tiff:
        tiff.write(noise(8, 8, 3), subfiletype=1, subifds=1, metadata=None)
        tiff.write(noise(32, 32, dtype="u2"), photometric="cfa", metadata=None)
    with pytest.raises(Refusal, match="colour space"):
        Reader("a.dng").page()
