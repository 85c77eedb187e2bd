"""The formats that show roles and tables."""

import json
import os
from pathlib import Path
from xml.etree import ElementTree

import jsonschema
import pytest
from layouts import CELLS, PROSE, ROWS, Sheet, markdown_of, save, scanned
from markdown_it import MarkdownIt
from pages import ocr, run
from PIL import Image

SCHEMA = json.loads((Path(__file__).parents[3] / "docs/ocr.schema.json").read_text())


def report():
    sheet = Sheet().write(40, 30, "Harbour yearbook", 8).write(370, 30, "17", 8)
    sheet.write(40, 75, "The fishing season", 20, bold=True).prose(100).write(
        40, 160, "Landings", 13, bold=True
    )
    sheet.write(40, 182, "• Herring in the spring\n• Crab in the summer").write(
        60, 208, "1. Brown crab\n2. Spider crab"
    )
    return sheet.write(40, 255, "Table 1: Prices by harbour").table(265, "three rules").prose(410)


@pytest.mark.parametrize("is_scanned", [False, True])
def test_markdown_has_headings_lists_and_tables_but_no_header(tmp_path, is_scanned):
    path = save(tmp_path / "in.pdf", report())
    assert markdown_of(scanned(path) if is_scanned else path) == [
        ("h1", "The fishing season"),
        ("p", " ".join(PROSE)),
        ("h2", "Landings"),
        ("ul li", "Herring in the spring"),
        ("ul li", "Crab in the summer"),
        ("ul li ol li", "Brown crab"),
        ("ul li ol li", "Spider crab"),
        ("p", "Table 1: Prices by harbour"),
        *(("th" if row is CELLS[0] else "td", text) for row in CELLS for text in row),
        ("p", " ".join(PROSE)),
    ]


def test_text_cannot_change_the_markdowns_structure(tmp_path):
    lines = [
        "# not a heading",
        "one | two | three",
        "* see below",
        "**x** _y_ `z` ~~w~~",
        "<script>alert(1)</script>",
        "[a](b) ![c](d)",
    ]
    lines += [
        "> quoted",
        "+ added",
        "===",
        "---",
        "&amp; &#35; back\\",
        "```",
        "[x]: y",
        "1990) was dry",
        "<!-- x",
    ]
    sheet = Sheet()
    for i, line in enumerate(lines):
        sheet.write(40, 50 + 28 * i, line)
    rows = [ROWS[0], ["this | that", "<b>x</b>", "1", "2"], ["c\\", "*d* \\| e", "3", "4"]]
    other = Sheet().write(40, 60, "Sharp notes in C #", 20).prose(90).table(150, "grid", rows)
    found = markdown_of(save(tmp_path / "in.pdf", sheet, other))
    assert found[: len(lines)] == [("p", line) for line in lines]
    assert found[len(lines)] == ("h1", "Sharp notes in C #")
    assert [text for tag, text in found if tag == "td"] == rows[1] + rows[2]


def test_numbers_that_are_out_of_turn_survive_markdown(tmp_path):
    path = save(
        tmp_path / "in.pdf", Sheet().prose(60).write(40, 120, "4. Nets\n5. Floats\n9. Ropes\n2. Hooks")
    )
    html = MarkdownIt().render(ocr(path, "--format", "md").stdout.decode())
    assert [part[:2] for part in html.split('<ol start="')[1:]] == ['4"', '9"', '2"']


def test_json_follows_its_schema_also_for_a_page_that_failed(tmp_path):
    odd = tmp_path / 'a "b"\\\n.png'
    odd.write_bytes(b"no image")
    document = json.loads(ocr(save(tmp_path / "in.pdf", report()), odd, "--format", "json", status=1).stdout)
    jsonschema.validate(document, SCHEMA)
    good, failed = document["pages"]
    assert [region["role"] for region in good["regions"]][:4] == ["header", "header", "heading", "paragraph"]
    assert (failed["source"], failed["regions"]) == (str(odd), []) and failed["error"]


def test_hocr_alto_page_and_preview_show_the_roles(tmp_path):
    path = scanned(save(tmp_path / "in.pdf", report().fill(250, 150, 380, 230, 0.2)))
    ocr(path, "-o", tmp_path / "out", "--format", "hocr,alto,page", "--preview", tmp_path / "out.png")
    hocr, alto, page = (ElementTree.parse(tmp_path / f"out.{end}") for end in ("hocr", "xml", "page.xml"))
    texts = {each.get("class"): "".join(each.itertext()).split() for each in hocr.iterfind(".//{*}div")}
    assert (texts["ocr_title"], texts["ocr_header"][-1], texts["ocr_photo"]) == (["Landings"], "17", [])
    assert "6.10" in texts["ocr_table"]
    tags = {each.get("TAGREFS") for each in alto.iterfind(".//{*}TextBlock")} - {None}
    assert {"header", "heading", "table"} <= tags <= {each.get("ID") for each in alto.find("{*}Tags")}
    order = [each.get("regionRef") for each in page.iterfind(".//{*}RegionRefIndexed")]
    assert order == [each.get("id") for each in page.find("{*}Page")[1:]]
    cells = page.findall(".//{*}TableRegion/{*}TextRegion")
    assert [cell.findtext("{*}TextEquiv/{*}Unicode") for cell in cells[1::4]] == [row[1] for row in ROWS]
    assert cells[6].find(".//{*}TableCellRole").attrib.items() >= {("rowIndex", "1"), ("columnIndex", "2")}
    left, top = map(int, cells[10].find("{*}Coords").get("points").split()[0].split(","))
    red, _, blue = Image.open(tmp_path / "out.png").getpixel((left + 20, top + 20))
    assert red < blue < 255


def test_page_xml_is_a_file_for_each_page(tmp_path):
    path = save(tmp_path / "book.pdf", report(), Sheet(), report())
    flags = [path, "--format", "page", "--out-dir", tmp_path / "out", "--skip-existing"]
    ocr(*flags)
    files = sorted((tmp_path / "out").iterdir())
    assert [file.name for file in files] == [f"book.000{i}.page.xml" for i in (1, 2, 3)]
    files[0].write_text("kept")
    ocr(*flags)
    assert files[0].read_text() == "kept"
    assert b"holds one page" in ocr(path, "--format", "page", status=2).stderr
    assert b"<TableRegion" in ocr(path, "--format", "page", "--pages", "3").stdout


def test_page_xml_follows_its_schema(tmp_path):
    schema = os.environ.get("GPUIMG_PAGE_SCHEMA") or pytest.skip(
        "GPUIMG_PAGE_SCHEMA names no pagecontent.xsd"
    )
    ocr(save(tmp_path / "in.pdf", report(), Sheet()), "-o", tmp_path / "out.page.xml")
    run("xmllint", "--noout", "--schema", schema, *tmp_path.glob("*.page.xml"))
