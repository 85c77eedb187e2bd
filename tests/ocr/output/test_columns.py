"""Chinese, Japanese and Korean in columns, and pages that have both columns and rows."""

import json

import pytest
from pages import run
from PIL import Image, ImageDraw
from scripts import LINES, SIZE, draw, draw_vertical, font_for, likeness, lines_of, read


@pytest.mark.parametrize("flags", [["jpn"], ["jpn_vert"], ["jpn_vert", "--psm", "5"]])
def test_vertical_columns_are_read_from_the_right(tmp_path, flags):
    read(tmp_path, draw_vertical(LINES["jpn"]), *flags, "--format", "txt,pdf", "-o", tmp_path / "out")
    text = (tmp_path / "out.txt").read_text()
    assert "".join(run("pdftotext", tmp_path / "out.pdf", "-").stdout.decode().split()) == "".join(
        text.split()
    )
    assert likeness(LINES["jpn"], text.replace(" ", "")) >= 0.9, text


def test_columns_stay_whole_where_thin_strokes_have_broken(tmp_path):
    lines = [first + second for first, second in zip(LINES["jpn"] * 2, LINES["jpn"][::-1] * 2, strict=True)]
    image = draw_vertical(lines)
    for x in range(0, image.width, 29):
        ImageDraw.Draw(image).line([(x, 0), (x, image.height)], fill=255)
    text = read(tmp_path, image, "jpn")
    assert len(lines_of(text)) == len(lines) and likeness(lines, text.replace(" ", "")) >= 0.8, text


@pytest.mark.parametrize("language", ["jpn", "jpn_vert"])
def test_hairline_parts_two_tiers_of_columns(tmp_path, language):
    upper, lower = LINES["jpn"] * 3, LINES["jpn"][::-1] * 3
    y = 75 + 13 * SIZE + 18
    tier = draw_vertical(lower)
    image = draw_vertical(upper).crop((0, 0, tier.width, 2 * y))
    image.paste(255, (0, y, *image.size))
    image.paste(tier.crop((0, 65, tier.width, y)), (0, y))
    for x in range(60, image.width - 300, 260):
        ImageDraw.Draw(image).line([(x, y), (x + 245, y)], fill=0, width=2)
    text = read(tmp_path, image, language)
    assert likeness(upper + lower, text.replace(" ", "")) >= 0.9, text


def test_one_vertical_column_is_a_line(tmp_path):
    text = read(tmp_path, draw_vertical(LINES["jpn"][:1]), "jpn", "--psm", "7")
    assert likeness(LINES["jpn"][:1], text.replace(" ", "")) >= 0.9, text


def unspaced(text):
    return lines_of(text.replace(" ", ""))


@pytest.mark.parametrize("flags", [["jpn"], ["jpn_vert"], ["jpn_vert", "--psm", "5"]])
def test_running_head_caption_and_page_number_are_read_across_the_columns(tmp_path, flags):
    long = [first + second for first, second in zip(LINES["jpn"], LINES["jpn"][::-1], strict=True)]
    image = Image.new("L", (1110, 1500), 255)
    image.paste(draw_vertical(long + LINES["jpn"] * 2), (0, 80))
    head, caption = "第3章 町の図書館", ["図2 新しい図書館の入口", "学生が毎日利用する"]
    pen, font = ImageDraw.Draw(image), font_for("jpn").font_variant(size=36)
    pen.text((380, 60), head, 0, font)
    pen.rectangle((70, 768, 690, 1050), outline=0, width=3)
    pen.multiline_text((70, 1090), "\n".join(caption), 0, font, spacing=18)
    pen.text((520, 1390), "128", 0, font)
    first, *columns, one, two, number = unspaced(read(tmp_path, image, *flags))
    assert [first, one, two, number] == unspaced("\n".join([head, *caption, "128"]))
    assert len(columns) == 12 and likeness(long + LINES["jpn"] * 2, "\n".join(columns)) >= 0.95


def test_number_that_lies_across_its_column_is_read_in_its_place(tmp_path):
    image = draw_vertical(["図書館は毎朝　時に開きます", "学生は　人ほど本を読みます", *LINES["jpn"]])
    font = font_for("jpn").font_variant(size=38)
    for column, row, number in ((0, 6, "10"), (1, 3, "45")):
        middle = (image.width - 128 - 80 * column, 101 + SIZE * row)
        ImageDraw.Draw(image).text(middle, number, 0, font, "mm")
    assert unspaced(read(tmp_path, image, "jpn"))[:2] == [
        "図書館は毎朝10時に開きます",
        "学生は45人ほど本を読みます",
    ]


def test_column_beside_rows_is_read_from_the_top(tmp_path):
    image = draw("jpn", LINES["jpn"] * 2, width=900)
    image.paste(draw_vertical(["歴史や科学の本"]).crop((70, 0, 140, 450)), (730, 0))
    page = json.loads(read(tmp_path, image, "jpn", "--format", "json"))["pages"][0]
    lines = [line for block in page["blocks"] for each in block["paragraphs"] for line in each["lines"]]
    assert (
        lines[0]["text"].replace(" ", "") == "歴史や科学の本"
        and lines[0]["direction"] != lines[1]["direction"]
    )
    assert likeness(LINES["jpn"] * 2, "\n".join(line["text"] for line in lines[1:]).replace(" ", "")) >= 0.95


def test_spaced_labels_in_close_rows_are_no_columns(tmp_path):
    labels = ["판매금액", "할부기간", "승인번호", "받은금액", "거래일시"]
    image = Image.new("L", (1000, 600), 255)
    image.paste(draw("kor+kor_vert", LINES["kor"][:2]))
    for row, label in enumerate(labels):
        for place, character in enumerate(label):
            ImageDraw.Draw(image).text((75 + 90 * place, 250 + 52 * row), character, 0, font_for("kor"))
    assert likeness(labels, "\n".join(unspaced(read(tmp_path, image, "kor"))[2:])) >= 0.9
