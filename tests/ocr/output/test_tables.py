"""Tables are found whole with their cells, and other things in rows and columns are not."""

import random

import pytest
from layouts import CELLS, PROSE, STYLES, Sheet, read, save, scanned, tables

NAMES = ["Anchors", "Ballast", "Cables", "Derricks", "Engines", "Fenders", "Gangways", "Hatches"]


@pytest.mark.parametrize("style", STYLES)
@pytest.mark.parametrize("scan", [None, (1.5, False), (-91, True)])
def test_cells_are_right_and_in_place(tmp_path, style, scan):
    path = save(tmp_path / "in.pdf", Sheet().prose(60).table(110, style, heading="Landed").prose(280))
    page = read(scanned(path, *scan) if scan else path)[0]
    assert tables(page) == [[["", "", "Landed", ""], *CELLS]]
    assert [region["role"] for region in page["regions"]] == ["paragraph", "table", "paragraph"]
    table = page["regions"][1]
    assert table["header_rows"] == 2
    assert [cell["text"] for cell in table["cells"] if cell["column_span"] == 2] == ["Landed"]


def test_tesseracts_words_make_tables_too(tmp_path):
    path = scanned(save(tmp_path / "in.pdf", Sheet().table(60, "three rules")))
    assert tables(read(path, "--engine", "tesseract", "--psm", "6")[0]) == [CELLS]


def test_prose_contents_index_and_lists_are_no_tables(tmp_path):
    columns, contents, index, items, numbered = (Sheet() for _ in range(5))
    for x in (30, 220):
        columns.write(
            x,
            60,
            "\n".join(["the buyers who stood along the wall", "watched the weather close in on them"] * 6),
        )
    for i, name in enumerate(NAMES):
        y = 80 + 15 * i
        contents.write(40, y, f"{i + 1}").write(70, y, f"{name} and their use").write(
            350, y, f"{7 + i * i * 3}"
        )
        index.write(40, y, f"{name}, {90 - 7 * i}, 112").write(
            220, y, f"Rope {name.lower()}, {14 + 9 * i % 5}"
        )
        items.write(40, y, f"{i + 1}.").write(70, y, name).write(220, y, f"{i + 9}.").write(250, y, name)
        numbered.write(20, y, f"{i + 1}").write(50, y, PROSE[i % 2])
    contents.write(40, 60, "Chapter").write(340, 60, "Page")
    for page in read(save(tmp_path / "in.pdf", columns, contents, index, items, numbered)):
        assert tables(page) == []


def test_scattered_words_and_rules_keep_the_documents_promises(tmp_path):
    chance, sheets = random.Random(5), [Sheet() for _ in range(60)]
    for sheet in sheets:
        pitch, step, filled = chance.choice([7, 12, 20]), chance.choice([45, 70]), chance.uniform(0.3, 1)
        for y in range(60, 60 + pitch * chance.randint(2, 16), pitch):
            for x in range(30, 380, step):
                if chance.random() < filled:
                    text = chance.choice(
                        [*NAMES, "12", "3.50", "(4)", "-", "•", "|", "$", "and", "a long run of words"]
                    )
                    sheet.write(x + chance.choice([0, 0, 9]), y, text, chance.choice([7, 7, 7, 11]))
                if chance.random() < 0.05:
                    sheet.rule(*chance.choice([(x - 3, 50, x - 3, y + 3), (27, y + 3, x + step, y + 3)]))
    pages = read(save(tmp_path / "in.pdf", *sheets))
    assert sum(len(tables(page)) for page in pages) > 10
    for page in pages:
        for region in (region for region in page["regions"] if "cells" in region):
            places = [
                (cell["row"] + y, cell["column"] + x)
                for cell in region["cells"]
                for y in range(cell["row_span"])
                for x in range(cell["column_span"])
            ]
            assert sorted(places) == [(y, x) for y in range(region["rows"]) for x in range(region["columns"])]
        lines = [line for block in page["blocks"] for part in block["paragraphs"] for line in part["lines"]]
        for word in (word for line in lines for word in line["words"] if word["text"] != "|"):
            holder = page["regions"][word["region"]]
            assert (
                word["text"].rstrip("-")
                in (holder["cells"][word["cell"]] if "cells" in holder else holder)["text"]
            )


def test_labels_in_a_drawn_frame_and_fractions_in_a_quiz_are_no_tables(tmp_path):
    frame, quiz = Sheet().prose(50), Sheet()
    for y in (120, 145, 255, 280):
        frame.rule(80, y, 320, y)
    for x in (80, 105, 295, 320):
        frame.rule(x, 120, x, 280)
    for x, y, label in (
        (88, 137, "D"),
        (200, 137, "4"),
        (303, 137, "C"),
        (88, 200, "2"),
        (88, 272, "A"),
        (303, 272, "B"),
    ):
        frame.write(x, y, label)
    quiz.rule(35, 60, 260, 60).rule(35, 215, 260, 215)
    quiz.write(
        40, 80, "2. Paige cut a cake into\ntwenty. If 14 pieces\nhave been eaten,\nwhat fraction\nremains?"
    )
    for i, text in enumerate(("1\n10", "3\n10", "1\n5", "2\n5")):
        quiz.write(60 + 120 * (i % 2), 152 + 32 * (i // 2), text)
    for page in read(save(tmp_path / "in.pdf", frame, quiz)):
        assert tables(page) == []


def test_a_table_stays_whole_across_long_cells_and_the_title_of_a_section(tmp_path):
    long = (
        "The boats that lay along the wall\nwere hauled out before the storm\nand came to no harm that night"
    )
    ruled = Sheet().write(40, 50, "Table 2: Damage").write(45, 73, "Harbour").write(150, 73, "Report")
    for y in (60, 80, 225):
        ruled.rule(40, y, 370, y)
    for i, name in enumerate(NAMES[:3]):
        ruled.write(45, 95 + 46 * i, name).write(150, 95 + 46 * i, long)
    grids = Sheet().table(60, "grid").write(150, 181, "Landed in the winter").table(187, "grid")
    first, second = read(save(tmp_path / "in.pdf", ruled, grids))
    assert tables(first) == [
        [["Harbour", "Report"], *([name, long.replace("\n", " ")] for name in NAMES[:3])]
    ]
    assert tables(second) == [[*CELLS, ["Landed in the winter", "", "", ""], *CELLS]]


def test_rules_may_part_only_groups_of_rows_whose_name_spans_them(tmp_path):
    sheet, rows = Sheet().rule(40, 60, 370, 60), [["Harbour", "Gear", "State"]]
    for name in ("North", "South", "East", "West"):
        rows += [[name, "Nets", "Sound"], ["", "Ropes", "Worn"]]
    for i, row in enumerate(rows):
        for x, text in zip((45, 160, 280), row, strict=True):
            sheet.write(x, 73 + 18 * i, text)
        if i % 2 == 0:
            sheet.rule(40, 78 + 18 * i, 370, 78 + 18 * i)
    page = read(save(tmp_path / "in.pdf", sheet))[0]
    assert tables(page) == [rows]
    assert [cell["text"] for cell in page["regions"][0]["cells"] if cell["row_span"] == 2] == [
        "North",
        "South",
        "East",
        "West",
    ]
