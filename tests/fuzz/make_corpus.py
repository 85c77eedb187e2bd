"""Writes the seeds in corpus/files and corpus/y4m. The inputs that found faults lie beside them."""

import os
from pathlib import Path
from typing import Any

import mrcfile
import numpy as np
import tifffile
from numpy.typing import NDArray
from PIL import Image


def ramp(*shape: int, dtype: str = "u1") -> NDArray[Any]:
    return (np.arange(np.prod(shape)) * 37 % 127).reshape(shape).astype(dtype)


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


def make_arrays() -> None:
    np.save("stack.npy", ramp(2, 2, 3, 5, dtype=">u2"))
    np.save("fortran.npy", np.asfortranarray(ramp(2, 3, 5, 3, dtype="f2")))
    for name, array in [
        ("volumes.mrc", ramp(2, 2, 2, 5, dtype="i2")),
        ("swapped.mrc", ramp(2, 5, dtype=">f4")),
    ]:
        with mrcfile.new(name, array, overwrite=True) as mrc:
            mrc.voxel_size = 2
            mrc.header.label[0] = b"seed"


def make_images() -> None:
    colour = Image.fromarray(ramp(5, 6, 3))
    for name in ["colour.bmp", "colour.jp2", "colour.jpg", "colour.ppm", "colour.webp"]:
        colour.save(name)
    for name in ["bilevel.bmp", "bilevel.pbm", "bilevel.png"]:
        colour.convert("1").save(name)
    colour.save("scans.pdf", save_all=True, append_images=[colour.convert("1"), colour.quantize(4)])
    colour.quantize(4).save("runs.bmp")
    start = bytearray(Path("runs.bmp").read_bytes()[:-40])
    start[30] = 1
    Path("runs.bmp").write_bytes(start + bytes([2, 1, 0, 3, 1, 2, 3, 0, 0, 0, 0, 2, 1, 1, 4, 2, 0, 1]))
    Path("text.pgm").write_bytes(b"P2\n# remark\n2 2 1000\n1 2 3 999\n")
    Path("alpha.pam").write_bytes(
        b"P7\nWIDTH 1\nHEIGHT 2\nDEPTH 2\nMAXVAL 99\nTUPLTYPE A_ALPHA\nENDHDR\nabcd"
    )


def make_videos() -> None:
    Path("420.y4m").write_bytes(b"YUV4MPEG2 W3 H2 F25:1 Ip A1:1 C420jpeg\n" + (b"FRAME\n" + bytes(10)) * 2)
    Path("deep.y4m").write_bytes(b"YUV4MPEG2 W2 H1 Im XYSCSS=422P10\nFRAME Itpp\n" + bytes(8))


if __name__ == "__main__":
    enter("files")
    make_tiffs()
    make_arrays()
    make_images()
    enter("y4m")
    make_videos()
