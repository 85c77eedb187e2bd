"""PDF in and out, judged by qpdf, Poppler and PDFium."""

import os
import re
import shutil
import struct
import zlib
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2
import pytest
from pages import DPI, PROGRAMS, WORDS, ocr, pdf_words, run, typeset, words_by_page
from pdfs import (
    DRAWN_TWICE,
    HEIGHT,
    PAGE,
    POINTS,
    SCAN,
    WIDTH,
    add_scan,
    add_typed_page,
    bilevel,
    counting_programs,
    encoded,
    expect_text_on_the_words,
    group4,
    rendering,
    save,
    searchable,
    stored_images,
)
from pikepdf import Array, Dictionary, Name
from PIL import Image, ImageChops, ImageOps, ImageStat, features


def test_images_of_each_kind_are_kept_and_get_their_text(tmp_path: Path) -> None:
    grey = PAGE.image
    clear = Image.merge("LA", (grey.point(lambda _: 0), ImageOps.invert(grey)))
    colour = ImageOps.colorize(grey, "navy", "ivory")
    exif = Image.Exif()
    exif[0x0112] = 6
    files = {
        "grey.jpg": (grey, grey, {}),
        "turned.jpg": (grey.rotate(90, expand=True), grey, {"exif": exif}),
        "cmyk.jpg": (grey.convert("RGB").convert("CMYK"), None, {}),
        "wavelets.jp2": (colour, colour, {}),
        "fax.tif": (bilevel(grey), bilevel(grey), {"compression": "group4"}),
        "bits.png": (bilevel(grey), bilevel(grey), {}),
        "colour.png": (colour, colour, {}),
        "clear.png": (clear, grey, {}),
        "deep.png": (grey.convert("I").point(lambda value: value * 257).convert("I;16"), grey, {}),
    }
    for name, (image, _, options) in files.items():
        image.save(tmp_path / name, dpi=(DPI, DPI), **options)
    out = searchable(tmp_path, *(tmp_path / name for name in files))

    assert pdf_words(out) == [WORDS] * len(files)
    photos = [(tmp_path / name).read_bytes() for name in list(files)[:4]]
    assert stored_images(out)[:4] == [
        photos[0],
        encoded(files["turned.jpg"][0], "JPEG", dpi=(DPI, DPI)),
        *photos[2:],
    ]
    for page, (name, (_, look, _)) in zip(pypdfium2.PdfDocument(out), files.items(), strict=True):
        shown = page.render(scale=(1 - 1e-6) / POINTS).to_pil().convert("RGB")
        difference = ImageStat.Stat(ImageChops.difference(shown, (look or grey).convert("RGB"))).mean
        assert max(difference) < (0.01 if name.endswith(("png", "tif")) else 1 if look else 5), name


def test_photos_lose_their_metadata_and_keep_their_pixels(tmp_path: Path) -> None:
    secret = b"51.5007N 0.1246W"
    plain = encoded(PAGE.image, "JPEG", progressive=True, icc_profile=b"a profile")
    exif = Image.Exif()
    exif[0x010E] = secret.decode()
    tagged = encoded(
        PAGE.image, "JPEG", progressive=True, icc_profile=b"a profile", exif=exif, xmp=secret, comment=secret
    )
    last_scan = tagged.rindex(b"\xff\xda")
    iptc = b"\xff\xed" + struct.pack(">H", 2 + len(secret)) + secret
    # Phones append a second picture, with Exif of its own.
    (tmp_path / "a.jpg").write_bytes(tagged[:last_scan] + iptc + tagged[last_scan:] + tagged)
    wavelets = encoded(PAGE.image, "JPEG2000")
    code = wavelets.index(b"jp2c") - 4
    boxes = b"".join(struct.pack(">I", 8 + len(secret)) + kind + secret for kind in (b"uuid", b"xml "))
    (tmp_path / "b.jp2").write_bytes(wavelets[:code] + boxes + wavelets[code:])
    out = searchable(tmp_path, tmp_path / "a.jpg", tmp_path / "b.jp2")
    assert stored_images(out) == [plain, wavelets] and pdf_words(out) == [WORDS] * 2


@pytest.mark.parametrize(("engine", "angles"), [("tesseract", [0, 2]), ("fast", [0, 2, -4, 90, 180, 273])])
def test_text_lies_on_skewed_and_turned_words(tmp_path: Path, engine: str, angles: list[int]) -> None:
    pages = [PAGE.turned(degrees) for degrees in angles]
    files = [page.save(tmp_path / f"{index}.png") for index, page in enumerate(pages)]
    out = searchable(tmp_path, *files, "--engine", engine)
    assert [sorted(words) for words in pdf_words(out)] == [sorted(WORDS)] * len(pages)
    for index, page in enumerate(pages):
        expect_text_on_the_words(out, index, page)


def test_pdftotext_keeps_the_order_of_a_slightly_skewed_page(tmp_path: Path) -> None:
    files = [PAGE.turned(degrees).save(tmp_path / f"{degrees}.png") for degrees in (1, 2.5, -2.5)]
    assert pdf_words(searchable(tmp_path, *files)) == [WORDS] * 3


def test_floats_and_signed_samples_get_16_bits(tmp_path: Path) -> None:
    ramp = np.arange(PAGE.image.width) - 3000
    samples = np.asarray(PAGE.image).astype(np.int16) * 100 + ramp.astype(np.int16)
    for kind, is_rounded in ((np.int16, False), (np.float32, True)):
        np.save(tmp_path / "in.npy", samples.astype(kind))
        result = ocr(tmp_path / "in.npy", "-o", tmp_path / "out.pdf")
        assert (b"became 16-bit" in result.stderr) == is_rounded
        assert pdf_words(tmp_path / "out.pdf") == [WORDS]
        with pikepdf.open(tmp_path / "out.pdf") as pdf:
            (image,) = pdf.pages[0].Resources.XObject.values()
            stored = np.frombuffer(image.read_bytes(), ">u2").reshape(samples.shape)
        low, high = int(samples.min()), int(samples.max())
        assert np.array_equal(np.round((stored + 0.5) / 65536 * (high - low)) + low, samples)


@pytest.mark.parametrize(
    ("language", "font", "text"),
    [
        ("rus", "DejaVuSans.ttf", "Сегодня хорошая погода\nЗавтра будет дождь"),
        ("ara", "DejaVuSans.ttf", "كتاب جديد"),
        ("chi_sim", "wqy-microhei.ttc", "今天天气很好我们去公园散步"),
    ],
)
def test_other_scripts_come_back_as_written(tmp_path: Path, language: str, font: str, text: str) -> None:
    if language not in run("tesseract", "--list-langs").stdout.decode().split():
        pytest.skip(f"needs {language}.traineddata")
    if language == "ara" and not features.check("raqm"):
        pytest.skip("needs FriBiDi")
    try:
        page = typeset(" ".join(reversed(text.split())) if language == "ara" else text, font)
    except OSError:
        pytest.skip(f"needs the font {font}")
    out = searchable(tmp_path, page.save(tmp_path / "in.png"), "-l", language, "--psm", "6")
    assert re.findall(r"\w+", " ".join(pdf_words(out)[0])) == text.split()


def test_scans_of_each_coding_are_read_without_a_renderer(tmp_path: Path) -> None:
    grey, bits = PAGE.image, bilevel(PAGE.image)
    negative = ImageOps.invert(grey)
    fax = {"BitsPerComponent": 1, "Filter": Name.CCITTFaxDecode}
    pdf = pikepdf.new()
    add_scan(pdf)
    add_scan(pdf, image=negative, Decode=[1, 0])
    add_scan(pdf, image=negative, ColorSpace=[Name.Indexed, Name.DeviceGray, 255, bytes(range(255, -1, -1))])
    add_scan(pdf, image=grey.convert("RGB"), ColorSpace=Name.DeviceRGB)
    add_scan(pdf, image=grey.convert("CMYK"), ColorSpace=Name.DeviceCMYK)
    add_scan(pdf, image=bits, BitsPerComponent=1)
    add_scan(pdf, image=bits, ImageMask=True, BitsPerComponent=None, ColorSpace=None)
    add_scan(pdf, data=encoded(grey, "JPEG"), Filter=Name.DCTDecode)
    add_scan(pdf, data=zlib.compress(encoded(grey, "JPEG")), Filter=[Name.FlateDecode, Name.DCTDecode])
    add_scan(pdf, data=encoded(grey, "JPEG2000"), Filter=Name.JPXDecode)
    add_scan(pdf, data=encoded(grey, "JPEG2000"), Filter=Name.JPXDecode, ColorSpace=None)
    add_scan(pdf, data=group4(bits), DecodeParms=Dictionary(K=-1, Columns=bits.width, BlackIs1=True), **fax)
    add_scan(pdf, data=group4(bilevel(negative)), DecodeParms=Dictionary(K=-1, Columns=bits.width), **fax)
    source = save(pdf, tmp_path / "in.pdf")

    assert words_by_page(ocr(source, PATH="/nowhere").stdout) == [WORDS] * len(pdf.pages)
    # Reading would forgive a negative, so look at the paper.
    ocr(source, "--preview", tmp_path / "seen.tif")
    seen = Image.open(tmp_path / "seen.tif")
    for index in range(len(pdf.pages)):
        seen.seek(index)
        assert ImageStat.Stat(seen.convert("L")).median[0] > 250, index


def test_text_follows_a_pdf_pages_turn_crop_and_placement(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    for content in ("/Scan Do", "/Scan Do /Scan Do"):
        for degrees in (0, 90, 180, 270):
            image = PAGE.image.rotate(degrees, expand=True)
            width, height = (side * POINTS for side in image.size)
            # Stored upside down, and left with a state that would move any text after it.
            page = add_scan(pdf, f"{width} 0 0 {-height} 30 {height + 20} cm {content}", ImageOps.flip(image))
            page.MediaBox = [-10, -10, 400, 400]
            page.CropBox = [30, 20, 30 + width, 20 + height]
            page.Rotate = degrees
    out = searchable(tmp_path, save(pdf, tmp_path / "in.pdf"))
    assert pdf_words(out) == [WORDS] * len(pdf.pages)
    for index in range(len(pdf.pages)):
        expect_text_on_the_words(out, index, PAGE)


def test_a_pdf_keeps_its_pages_bookmarks_links_and_metadata(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf, data=encoded(PAGE.image, "JPEG"), Filter=Name.DCTDecode)
    add_typed_page(pdf)
    add_scan(pdf, DRAWN_TWICE)
    add_scan(pdf)
    link = Dictionary(Subtype=Name.Link, Rect=[0, 0, 9, 9], Dest=[pdf.pages[3].obj, Name.Fit])
    pdf.pages[0].Annots = Array([link])
    with pdf.open_outline() as outline:
        outline.root.append(pikepdf.OutlineItem("Глава (2)", 2))
    with pdf.open_metadata() as metadata:
        metadata["dc:title"] = "Café accounts"
    source = save(pdf, tmp_path / "in.pdf", object_stream_mode=pikepdf.ObjectStreamMode.generate)

    out = searchable(tmp_path, source, "--pages", "1-3")
    expected = [WORDS, ["These", "words", "were", "typed"], WORDS, []]
    assert pdf_words(out) == expected
    assert stored_images(out) == stored_images(source)
    assert all(rendering(out, page) == rendering(source, page) for page in range(4))
    with pikepdf.open(out) as kept:
        bookmark = kept.open_outline().root[0]
        assert bookmark.title == "Глава (2)" and bookmark.destination[0].objgen == kept.pages[2].objgen
        assert kept.pages[0].Annots[0].Dest[0].objgen == kept.pages[3].objgen
        assert kept.docinfo.Title == kept.open_metadata()["dc:title"] == "Café accounts"

    # Once more, onto itself: only the last page lacks text.
    assert pdf_words(searchable(tmp_path, out)) == [*expected[:3], WORDS]


def test_pipes_carry_pdfs_and_files_of_all_kinds_join(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf, DRAWN_TWICE)
    source = save(pdf, tmp_path / "-in $(x).pdf")
    result = ocr("-", PAGE.save(tmp_path / "a.png"), source, "--format", "pdf", stdin=source.read_bytes())
    (tmp_path / "out.pdf").write_bytes(result.stdout)
    assert pdf_words(tmp_path / "out.pdf") == [WORDS] * 3


def test_a_damaged_page_is_read_as_viewers_draw_it(tmp_path: Path) -> None:
    jpeg, bits = encoded(PAGE.image, "JPEG"), bilevel(PAGE.image)
    height = jpeg.index(b"\xff\xc0") + 5
    short_fax = group4(bits.crop((0, 0, bits.width, bits.height - 1)))
    pdf = pikepdf.new()
    add_scan(pdf, data=jpeg[:-2], Filter=Name.DCTDecode)
    add_scan(pdf, data=jpeg[:height] + b"\xff\xff" + jpeg[height + 2 :], Filter=Name.DCTDecode)
    add_scan(pdf, data=zlib.compress(PAGE.image.tobytes()[:-5000]))
    fax = Dictionary(K=-1, Columns=bits.width, BlackIs1=True)
    add_scan(pdf, data=short_fax, DecodeParms=fax, BitsPerComponent=1, Filter=Name.CCITTFaxDecode)
    add_scan(pdf, SCAN + "/Missing Do")
    result = ocr(save(pdf, tmp_path / "in.pdf"), "-o", tmp_path / "out", "--format", "txt,pdf")
    assert b"read as viewers draw it" in result.stderr
    assert words_by_page((tmp_path / "out.txt").read_bytes()) == [WORDS] * len(pdf.pages)
    for index in range(len(pdf.pages)):
        expect_text_on_the_words(tmp_path / "out.pdf", index, PAGE)


def test_a_page_in_larger_units_is_read_at_its_true_size(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    for content in ("/Scan Do", "/Scan Do /Scan Do"):
        page = add_scan(pdf, f"{WIDTH / 20} 0 0 {HEIGHT / 20} 0 0 cm {content}")
        page.MediaBox = [0, 0, WIDTH / 20, HEIGHT / 20]
        page.UserUnit = 20
    ocr(save(pdf, tmp_path / "in.pdf"), "-o", tmp_path / "out", "--format", "hocr,pdf")
    assert (tmp_path / "out.hocr").read_text().count(f"scan_res {DPI} {DPI}") == 2
    assert pdf_words(tmp_path / "out.pdf") == [WORDS] * 2


@pytest.mark.parametrize("threads", [1, 3])
def test_pages_that_must_be_drawn_share_processes(tmp_path: Path, threads: int) -> None:
    names = ["first", "second", "third", "fourth", "fifth", "sixth"] * 3
    pdf = pikepdf.new()
    for index, name in enumerate(names):
        add_scan(
            pdf,
            DRAWN_TWICE if index % 7 else SCAN,
            typeset(f"This is the {name} page\nof the\nlong report").image,
        )
    source = save(pdf, tmp_path / "in.pdf")
    result = ocr(source, "--threads", str(threads), "--pages", "2-", PATH=counting_programs(tmp_path))
    assert [words[3] for words in words_by_page(result.stdout)] == names[1:]
    assert len((tmp_path / "calls").read_text().split()) <= threads + 1

    path = counting_programs(tmp_path)
    (tmp_path / "calls").write_text("")
    run(PROGRAMS / "gpuimg", "canny", source, tmp_path / "edges.tif", "--threads", "1", PATH=path)
    assert len((tmp_path / "calls").read_text().split()) <= 2


def test_a_page_that_ends_the_renderer_spares_the_pages_that_shared_it(tmp_path: Path) -> None:
    (tmp_path / "pdftoppm").write_text(
        f'#!/bin/sh\ncat > "{tmp_path}/$$.pdf"\ngrep -q Poison "{tmp_path}/$$.pdf" && exit 3\n'
        f'exec {shutil.which("pdftoppm")} "$@" < "{tmp_path}/$$.pdf"\n'
    )
    (tmp_path / "pdftoppm").chmod(0o755)
    pdf = pikepdf.new()
    for index in range(4):
        add_scan(pdf, DRAWN_TWICE + (" % Poison" if index == 2 else ""))
    result = ocr(save(pdf, tmp_path / "in.pdf"), status=1, PATH=f"{tmp_path}:{os.environ['PATH']}")
    assert words_by_page(result.stdout) == [WORDS, WORDS, [], WORDS]


def test_a_bad_page_costs_only_its_text(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf, data=zlib.compress(PAGE.image.tobytes()[:5000]))
    add_scan(pdf)
    add_scan(pdf, data=b"no picture", Filter=Name.DCTDecode)
    add_scan(pdf, "/Missing Do")
    source = save(pdf, tmp_path / "in.pdf")
    result = ocr(source, tmp_path / "gone.png", "-o", tmp_path / "out", "--format", "txt,pdf", status=1)
    assert re.findall(rb"in\.pdf, page (\d)", result.stderr) == [b"1", b"3", b"4"]
    assert words_by_page((tmp_path / "out.txt").read_bytes()) == [[], WORDS, [], [], []]
    assert stored_images(tmp_path / "out.pdf") == stored_images(source)
    assert words_by_page(run("pdftotext", tmp_path / "out.pdf", "-").stdout)[:-1] == [[], WORDS, [], [], []]


@pytest.mark.parametrize(
    ("script", "cause"),
    [
        (None, b"install poppler-utils"),
        ("exit 3", b"exit status 3"),
        ("exec /bin/sleep 60", b"time limit of 0.3 s"),
        ("exec /usr/bin/yes", b"wrote more than"),
    ],
)
def test_a_renderer_that_fails_costs_only_its_page(tmp_path: Path, script: str | None, cause: bytes) -> None:
    if script:
        (tmp_path / "pdftoppm").write_text(f"#!/bin/sh\n{script}\n")
        (tmp_path / "pdftoppm").chmod(0o755)
    pdf = pikepdf.new()
    add_scan(pdf, DRAWN_TWICE)
    add_scan(pdf)
    limit = "0.3" if b"time limit" in cause else "100"
    result = ocr(save(pdf, tmp_path / "in.pdf"), "--child-time-limit", limit, status=1, PATH=str(tmp_path))
    assert cause in result.stderr and words_by_page(result.stdout) == [[], WORDS]


def test_a_renderer_that_is_interrupted_leaves_no_output_that_lacks_its_page(tmp_path: Path) -> None:
    (tmp_path / "pdftoppm").write_text("#!/bin/sh\nkill -TERM $$\n")
    (tmp_path / "pdftoppm").chmod(0o755)
    pdf = pikepdf.new()
    add_scan(pdf, DRAWN_TWICE)
    add_scan(pdf)
    result = ocr(save(pdf, tmp_path / "in.pdf"), "-o", tmp_path / "out", status=1, PATH=str(tmp_path))
    assert b"was interrupted" in result.stderr and not (tmp_path / "out.txt").exists()


def with_a_password(pdf: pikepdf.Pdf, path: Path) -> None:
    save(pdf, path, encryption=pikepdf.Encryption(owner="secret", user="secret"))


def cut_short(pdf: pikepdf.Pdf, path: Path) -> None:
    path.write_bytes(save(pdf, path).read_bytes()[:40])


def with_pages_in_a_loop(pdf: pikepdf.Pdf, path: Path) -> None:
    data = save(pdf, path).read_bytes()
    tree = re.search(rb"/Pages (\d) 0 R", data)[1]
    path.write_bytes(re.sub(rb"/Kids \[ \d", b"/Kids [ " + tree, data))


def with_forms_too_deep(pdf: pikepdf.Pdf, path: Path) -> None:
    page = pdf.pages[0]
    for _ in range(120):
        form = pdf.make_stream(b"/Scan Do", Subtype=Name.Form, Resources=page.Resources)
        page.Resources = Dictionary(XObject=Dictionary(Scan=form))
    save(pdf, path)


def test_the_nesting_limit_can_be_raised(tmp_path: Path) -> None:
    pdf = pikepdf.new()
    add_scan(pdf)
    with_forms_too_deep(pdf, tmp_path / "in.pdf")
    assert words_by_page(ocr(tmp_path / "in.pdf", "--nesting-limit", "120").stdout) == [WORDS]


def with_a_vast_claim(pdf: pikepdf.Pdf, path: Path) -> None:
    scan = pdf.pages[0].Resources.XObject.Scan
    scan.Width = scan.Height = 60_000
    save(pdf, path)


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (with_a_password, b"needs a password"),
        (cut_short, b"damaged or cut short"),
        (with_pages_in_a_loop, b"runs in a loop"),
        (with_forms_too_deep, b"nesting limit of 100"),
        (with_a_vast_claim, b"60000"),
    ],
)
def test_a_pdf_that_cannot_be_read_is_named_and_gives_no_output(
    tmp_path: Path, spoil: Callable[[pikepdf.Pdf, Path], None], cause: bytes
) -> None:
    pdf = pikepdf.new()
    add_scan(pdf)
    spoil(pdf, tmp_path / "in.pdf")
    result = ocr(tmp_path / "in.pdf", "-o", tmp_path / "out", "--format", "txt,pdf", status=1)
    assert b"in.pdf" in result.stderr and cause in result.stderr
    assert [path.name for path in tmp_path.iterdir()] == ["in.pdf"]
