"""Writes the seeds of the targets for files. The inputs that found faults lie beside them."""

import os
import zlib
from pathlib import Path
from typing import Any

import mrcfile
import numpy as np
import pikepdf
import tifffile
from numpy.typing import NDArray
from PIL import Image


def ramp(*shape: int, dtype: str = "u1") -> NDArray[Any]:
    return (np.arange(np.prod(shape)) * 37 % 127).reshape(shape).astype(dtype)


def exif() -> Image.Exif:
    tags = Image.Exif()
    tags.update({274: 6, 34665: {33434: 0.5}})
    return tags


def enter(folder: str) -> None:
    path = Path(__file__).resolve().parent / "corpus" / folder
    path.mkdir(parents=True, exist_ok=True)
    os.chdir(path)


def make_tiffs() -> None:
    imagej = {"axes": "ZCYX", "spacing": 2.5, "unit": "um", "Labels": list("abcd"), "Ranges": (0.0, 9.0)}
    tifffile.imwrite(
        "imagej.tif", ramp(2, 2, 2, 5), imagej=True, resolution=(3, 3), metadata=imagej, byteorder=">"
    )
    tifffile.imwrite("truncated.tif", ramp(5, 2, 5, dtype="u2"), truncate=True)
    ome = (
        '<OME><Image><Pixels DimensionOrder="XYZCT" Type="uint8" SizeX="5" SizeY="2" SizeZ="2" SizeC="2" '
        'SizeT="1" PhysicalSizeX="2" PhysicalSizeXUnit="nm" BigEndian="true"><TiffData IFD="1" FirstC="1">'
        '<UUID FileName="copy.tif">u</UUID></TiffData></Pixels></Image></OME>'
    )
    tifffile.imwrite("ome.tif", ramp(4, 2, 5), description=ome, metadata=None, photometric="minisblack")
    tifffile.imwrite("tiles.tif", ramp(20, 18, dtype="f2"), tile=(16, 16), compression="zlib", bigtiff=True)
    tifffile.imwrite("planes.tif", ramp(3, 5, 6), photometric="rgb", planarconfig="separate", rowsperstrip=2)
    Image.fromarray(ramp(12, 70) > 80).save("group4.tif", compression="group4", strip_size=60)
    Image.fromarray(ramp(12, 70) > 80).save("turned.tif", compression="group4", tiffinfo={274: 6})
    Image.fromarray(ramp(5, 6, 3)).quantize(4).save("palette.tif", compression="tiff_lzw", dpi=(90, 70))
    Image.fromarray(ramp(5, 6, 3)).convert("CMYK").save("cmyk.tif", compression="packbits")
    Image.fromarray(ramp(8, 8, 3)).convert("YCbCr").save("jpeg.tif", compression="jpeg")
    with tifffile.TiffWriter("pyramid.tif", byteorder=">") as tiff:
        tags = [(42113, "s", 0, "37"), (33550, "d", 2, (1, 2))]
        tiff.write(ramp(6, 10, dtype="i2"), subifds=1, extratags=tags, rowsperstrip=4, metadata=None)
        tiff.write(ramp(3, 5, dtype="i2"), subfiletype=1, metadata=None)
        tiff.write(ramp(6, 10) > 50, subfiletype=4, photometric="mask", metadata=None)
    Image.fromarray(ramp(5, 6, 3)).save("exif.tif", tiffinfo=dict(exif()))
    table = ramp(3, 256, dtype="u2")
    tifffile.imwrite("table.tif", ramp(2, 5), imagej=True, colormap=table, compression="zlib")
    Path("ome.txt").write_text(ome)
    Path("imagej.txt").write_text(
        "ImageJ=1.54\nimages=4\nchannels=2\nframes=2\nunit=nm\nzunit=mm\nspacing=0.5\nmin=0\nc0=1\n"
    )
    Path("shaped.txt").write_text('{"shape": [2, 2, 2, 4], "axes": "TZYX"}')


def make_arrays() -> None:
    np.save("stack.npy", ramp(2, 2, 3, 5, dtype=">u2"))
    np.save("fortran.npy", np.asfortranarray(ramp(2, 3, 5, 3, dtype="f2")))
    np.save("wide.npy", ramp(2, 5, dtype="i8"))


def make_maps() -> None:
    for name, array in [
        ("volumes.mrc", ramp(2, 2, 2, 5, dtype="i2")),
        ("swapped.mrc", ramp(2, 5, dtype=">f4")),
    ]:
        with mrcfile.new(name, array, overwrite=True) as mrc:
            mrc.voxel_size = 2
            mrc.header.label[0] = b"seed"
            mrc.set_extended_header(np.zeros(8, "V1"))


def make_images() -> None:
    colour = Image.fromarray(ramp(5, 6, 3))
    for name in ["colour.bmp", "colour.jp2", "colour.jpg", "colour.ppm", "colour.webp"]:
        colour.save(name)
    colour.save("colour.avif")
    others = {"save_all": True, "append_images": [colour.rotate(180)]}
    colour.save("frames.gif", disposal=2, **others)
    colour.save("frames.png", exif=exif(), icc_profile=b"profile", **others)
    colour.save("frames.jpg", "MPO", exif=exif(), icc_profile=b"profile", **others)
    colour.save("tiles.j2k", tile_size=(4, 4), num_resolutions=2, progression="RPCL", quality_layers=[4, 1])
    for name in ["bilevel.bmp", "bilevel.pbm", "bilevel.png"]:
        colour.convert("1").save(name)
    colour.quantize(4).save("runs.bmp")
    start = bytearray(Path("runs.bmp").read_bytes()[:-40])
    start[30] = 1
    Path("runs.bmp").write_bytes(start + bytes([2, 1, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 4, 2, 0, 1]))
    Path("text.pgm").write_bytes(b"P2\n# remark\n2 2 1000\n1 2 3 999\n")
    Path("alpha.pam").write_bytes(
        b"P7\nWIDTH 1\nHEIGHT 2\nDEPTH 2\nMAXVAL 99\nTUPLTYPE A_ALPHA\nENDHDR\nabcd"
    )


def pdf(content: str, image: str, samples: str, more: str = "") -> str:
    """One page, in plain text and without the table of offsets, so that a change may move what follows."""

    def stream(entries: str, data: str) -> str:
        return f"<<{entries}/Length {len(data)}>>\nstream\n{data}\nendstream"

    objects = [
        f"<</Type/Catalog/Pages 2 0 R{more}>>",
        "<</Type/Pages/Kids[3 0 R]/MediaBox[0 0 8 4]/Resources<</XObject<</I 5 0 R/F 6 0 R>>>>>>",
        "<</Type/Page/Parent 2 0 R/Rotate 90/CropBox[0 0 8 4]/Contents[4 0 R]>>",
        stream("", content),
        stream(f"/Subtype/Image/Width 4/Height 2{image}", samples),
        stream("/Subtype/Form/BBox[0 0 1 1]/Matrix[1 0 0 -1 0 1]", "/I Do"),
    ]
    body = "".join(f"{number} 0 obj\n{text}\nendobj\n" for number, text in enumerate(objects, 1))
    return f"%PDF-2.0\n{body}trailer<</Root 1 0 R/Size 7/Info<</Title(a)>>>>\n"


def make_pdfs() -> None:
    colour = Image.fromarray(ramp(5, 6, 3))
    colour.save("scans.pdf", save_all=True, append_images=[colour.convert("1"), colour.quantize(4)])
    scan = "8 0 0 4 0 0 cm /I Do"
    files = {
        "form.pdf": pdf(
            "q 1 g 0 0 8 4 re f 0 0 m 9 9 l W n 8 0 0 4 0 0 cm /F Do Q BT 3 Tr (a) Tj ET",
            "/ColorSpace[/Indexed/DeviceRGB 1<000102030405>]/BitsPerComponent 2/Decode[3 0]",
            "ab",
            "/Outlines<</First<</Dest[3 0 R/Fit]>>>>/AcroForm<</SigFlags 1>>",
        ),
        "stencil.pdf": pdf(scan, "/ImageMask true", "ab"),
        "deep.pdf": pdf(scan, "/ColorSpace/DeviceGray/BitsPerComponent 16", "ab" * 8),
        "cmyk.pdf": pdf(scan, "/ColorSpace[/ICCBased<</N 4>>]", "ab" * 16),
        "predicted.pdf": pdf(
            scan,
            "/ColorSpace/DeviceGray/Filter[/ASCIIHexDecode/FlateDecode]"
            "/DecodeParms[null<</Predictor 12/Columns 4>>]",
            zlib.compress(b"\2abcd" * 2).hex(),
        ),
        "fax.pdf": pdf(
            scan,
            "/ColorSpace/DeviceGray/BitsPerComponent 1/Filter[/ASCIIHexDecode/CCITTFaxDecode]"
            "/DecodeParms[null<</K -1/Columns 4/BlackIs1 true>>]",
            "c0040040",
        ),
    }
    for name, text in files.items():
        Path(name).write_text(text)
    make_documents()
    word = '<word xMin="{0}" yMin="1" xMax="{0}.9" yMax="9">{1}</word>'
    words = "".join(word.format(*each) for each in enumerate(["a-", "&lt;", "\u05d0\u05d11", "bc-"]))
    line = f'<line xMin="0" yMin="1" xMax="4" yMax="9">{words}</line>'
    Path("own_text.xml").write_text(
        f'<page width="8"><flow><block>{line}{line}</block></flow></page>', "utf-8"
    )
    Image.new("L", (1, 1)).save("photo.jpg", comment="a", xmp=b"b")


def make_documents() -> None:
    """With text, annotations and all that a merge joins; once encrypted and with an index."""
    text = (
        "/G gs/P cs/T scn 0 0 4 4 re 1 1 2 2 re f*/OC/L BDC BT/A 1 Tf 1 TL[(a\\051)-9<62>]TJ 3 Tr(c)'0 Tr 1 2(d)\""
        "/B 2 Tf 1 0 0 1 1 1 Tm<0001>Tj ET EMC 1 1 1 rg 0 0 m 1 3 2 3 3 0 c B BI/W 1/H 1 ID a EI/F Do"
        " 0 0 m 8 0 l 8 4 l W n/S cs 1 scn BT 7 Tr<0001>Tj ET 0 0 8 1 re 0 1 8 1 re f"
    )
    catalog = (
        "/OCProperties<</OCGs[7 0 R]/D<</BaseState/OFF/ON[7 0 R]>>>>/Dests<</a[0/Fit]>>/Outlines 7 0 R/Metadata 8 0 R"
        "/Names<</Dests<</Kids[<</Names[(b)<</D[3 0 R/Fit]>>]>>]>>/EmbeddedFiles<</Names[(c)6 0 R]>>>>"
        "/AcroForm<</Fields[7 0 R]/DA(/A 1 Tf)/DR<</Font<</A<<>>>>>>>>/PageLabels<</Nums[0<</S/r>>]>>"
    )
    resources = (
        "/Font<</A<</Subtype/Type3/FirstChar 97/Widths[1 2]/FontMatrix[1 0 0 1 0 0]>>/B<</Subtype/Type0"
        "/Encoding/Identity-V/ToUnicode 8 0 R/DescendantFonts[<</W[1[5]2 3 4]>>]>>>>"
        "/ExtGState<</G<</ca 0.9/BM/Multiply/SMask/None>>>>/Pattern<</T 6 0 R>>/ColorSpace<</S[/Separation]>>"
    )
    annotations = "/Annots[7 0 R<</Subtype/Link/Dest/a/A<</S/GoTo/D(b)>>>><</Rect[0 0 4 4]/AP<</N 6 0 R>>>>]"
    xmp = '<a xmlns:p="http://www.aiim.org/pdfa/ns/id/" p:part="1"><p:conformance/></a>'
    xmp += "beginbfchar<01><2d>endbfchar beginbfrange<02><03><61><04><05>[<20><31>]"  # it is a CMap too
    more_objects = (
        "7 0 obj\n<</Subtype/Widget/Rect[0 0 4 4]/T(a)/V(b)/MK<</BG[1]>>/First<</Dest(b)>>>>\nendobj\n"
        f"8 0 obj\n<</Type/Metadata/Length {len(xmp)}>>\nstream\n{xmp}\nendstream\nendobj\n"
    )
    document = pdf(text, "/ImageMask true", "ab", catalog)
    document = document.replace("/XObject", f"{resources}/XObject").replace(
        "/Rotate", f"{annotations}/UserUnit 2/Rotate"
    )
    Path("document.pdf").write_text(
        document.replace("trailer", f"{more_objects}trailer").replace("/Size 7", "/Size 9")
    )
    with pikepdf.open("deep.pdf") as scan:
        scan.save("encrypted.pdf", encryption=pikepdf.Encryption(owner="a", R=4), static_id=True)


def make_videos() -> None:
    Path("420.y4m").write_bytes(b"YUV4MPEG2 W3 H2 F25:1 Ip A1:1 C420jpeg\n" + (b"FRAME\n" + bytes(10)) * 2)
    Path("deep.y4m").write_bytes(b"YUV4MPEG2 W2 H1 Im XYSCSS=422P10\nFRAME Itpp\n" + bytes(8))


if __name__ == "__main__":
    for folder, make in {
        "images": make_images,
        "mrc": make_maps,
        "npy": make_arrays,
        "pdf": make_pdfs,
        "tiff": make_tiffs,
        "y4m": make_videos,
    }.items():
        enter(folder)
        make()
