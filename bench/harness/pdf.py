"""PDFs of grey JPEGs, as a scanner writes them, and of typed text."""

import zlib
from pathlib import Path

from .run import module

_DPI = 300
_QUALITY = 75

_Jpeg = tuple[Path, int, int]


def save_jpeg(page: Path, folder: Path) -> _Jpeg:
    cv2 = module("cv2")
    grey = cv2.imread(str(page), cv2.IMREAD_GRAYSCALE)
    path = folder / f"{page.stem}.jpg"
    module("PIL.Image").fromarray(grey).save(path, quality=_QUALITY, dpi=(_DPI, _DPI))
    return path, grey.shape[1], grey.shape[0]


def _stream(keys: str, data: bytes) -> bytes:
    return f"<<{keys}/Length {len(data)}>>stream\n".encode() + data + b"\nendstream"


def write_pdf(jpegs: list[_Jpeg], path: Path) -> None:
    """Each page has a copy of its own, also where a picture repeats."""
    kids = " ".join(f"{3 + 3 * page} 0 R" for page in range(len(jpegs)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(jpegs)}/Kids[{kids}]>>".encode()]
    for jpeg, width, height in jpegs:
        across, down, number = width * 72 / _DPI, height * 72 / _DPI, len(objects) + 1
        image = f"/Subtype/Image/Width {width}/Height {height}/ColorSpace/DeviceGray/BitsPerComponent 8"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {across:.2f} {down:.2f}]/Contents {number + 1} 0 R"
            f"/Resources<</XObject<</Scan {number + 2} 0 R>>>>>>".encode(),
            _stream("", f"{across:.2f} 0 0 {down:.2f} 0 0 cm /Scan Do".encode()),
            _stream(f"{image}/Filter/DCTDecode", jpeg.read_bytes()),
        ]
    _write_objects(objects, path)


def _shown(line: str, is_kerned: bool) -> str:
    """A typesetter moves the pen after every few letters."""
    codes = line.encode("cp1252", "replace")
    step = 4 if is_kerned else len(codes)
    return (
        "T*[" + "10".join(f"<{codes[at : at + step].hex()}>" for at in range(0, len(codes), step)) + "]TJ\n"
    )


def write_typed_pdf(pages: list[list[str]], path: Path, is_kerned: bool) -> None:
    """Lines of text in Times, on A4."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(len(pages)))
    objects = [
        b"<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>".encode(),
        b"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding/WinAnsiEncoding>>",
    ]
    for lines in pages:
        shown = "".join(_shown(line, is_kerned) for line in lines)
        content = f"BT /F 11 Tf 13 TL 60 790 Td\n{shown}ET"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Contents {len(objects) + 2} 0 R"
            "/Resources<</Font<</F 3 0 R>>>>>>".encode(),
            _stream("/Filter/FlateDecode", zlib.compress(content.encode())),
        ]
    _write_objects(objects, path)


def _write_objects(objects: list[bytes], path: Path) -> None:
    with path.open("wb") as file:
        file.write(b"%PDF-1.4\n")
        table = f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
        for number, body in enumerate(objects, 1):
            table += f"{file.tell():010} 00000 n \n"
            file.write(f"{number} 0 obj\n".encode() + body + b"\nendobj\n")
        trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{file.tell()}\n%%EOF\n"
        file.write((table + trailer).encode())
