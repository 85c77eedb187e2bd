"""Running text is put together again from its lines, columns and pages."""

import pytest
from layouts import PROSE, Sheet, markdown_of, read, save, scanned

WHOLE = " ".join(PROSE)


def test_paragraph_goes_on_past_a_running_header_with_its_words_joined(tmp_path):
    first = (
        Sheet()
        .write(150, 50, "Harbour Yearbook")
        .write(20, 80, f"{PROSE[0]}\n{PROSE[1]} anti-\nFrench {PROSE[1]} wait-")
    )
    second = Sheet().write(150, 50, "Harbour Yearbook").write(20, 80, f"ed, as {PROSE[1]} re-\nturned home.")
    whole = f"{PROSE[0]} {PROSE[1]} anti-French {PROSE[1]} waited, as {PROSE[1]} returned home."
    assert markdown_of(save(tmp_path / "in.pdf", first, second))[1:] == [("p", whole)]


def test_paragraph_goes_on_past_a_footnote_and_into_a_name(tmp_path):
    note = "* As the harbour master has told us."
    first = Sheet().write(20, 380, f"{PROSE[0]}\n{PROSE[1]} left New").write(20, 440, note, 8)
    second = (
        Sheet().write(20, 80, f"England, and {PROSE[1]}\nreturned home.").write(20, 120, "\n".join(PROSE))
    )
    assert markdown_of(save(tmp_path / "in.pdf", first, second)) == [
        ("p", f"{PROSE[0]} {PROSE[1]} left New England, and {PROSE[1]} returned home."),
        ("p", note),
        ("p", WHOLE),
    ]


def test_a_compound_that_the_page_has_elsewhere_keeps_its_hyphen(tmp_path):
    sheet = Sheet().write(
        20, 80, f"A well-known sight: {PROSE[1][:50]} well-\nknown {PROSE[1][:58]} re-\nturned."
    )
    text = markdown_of(save(tmp_path / "in.pdf", sheet))[0][1]
    assert text.count("well-known") == 2 and text.endswith("returned.")


def test_a_running_header_may_have_two_rows(tmp_path):
    sheets = [
        Sheet()
        .write(40, 30, f"{page}")
        .write(170, 30, "Harbour Yearbook")
        .write(170, 55, "Report of the Board")
        .prose(85)
        for page in (11, 12)
    ]
    assert [text for _, text in markdown_of(save(tmp_path / "in.pdf", *sheets))][-2:] == [WHOLE, WHOLE]


@pytest.mark.parametrize(("step", "is_scanned"), [(1, False), (1, True), (5, False)])
def test_the_numbers_of_lines_are_no_part_of_the_text(tmp_path, step, is_scanned):
    sheet = Sheet()
    for i in range(21):
        sheet.write(60 + 15 * (i % 3 == 0), 60 + 18 * i, PROSE[i % 3])
        if (i + 1) % step == 0:
            sheet.write(30 + 5.5 * (i < 9), 60 + 18 * i, f"{i + 1}")
    path = save(tmp_path / "in.pdf", sheet)
    path = scanned(path) if is_scanned else path
    assert markdown_of(path) == [("p", WHOLE)] * 7
    numbers = read(path)[0]["regions"][0]
    assert numbers["role"] == "header" and "20" in numbers["text"].split()


def test_the_numbers_of_items_stay(tmp_path):
    sheets = [Sheet(), Sheet()]
    for i in range(14):
        for sheet, text in zip(sheets, (PROSE[0], "some rope" + " and nets" * (i % 3)), strict=True):
            sheet.write(30, 60 + 18 * i, f"{i + 1}").write(60, 60 + 18 * i, text)
    words = " ".join(text for _, text in markdown_of(save(tmp_path / "in.pdf", *sheets))).split()
    assert [word for word in words if word.isdigit()] == [f"{i + 1}" for i in range(14)] * 2


def test_entries_of_a_contents_page_stay_apart(tmp_path):
    entries = [
        f"{name} {'. ' * 40}{page}"
        for name, page in (("Notices", "vii"), ("Preface", "xi"), ("Anchors", "3"))
    ]
    sheet = Sheet().write(40, 200, "\n".join(entries))
    assert markdown_of(save(tmp_path / "in.pdf", sheet)) == [("p", entry) for entry in entries]


CODE = """def landed(boats, tide):
    total = 0                   # in boxes
    for boat in boats:
        total += boat.catch()   # by weight

    return total"""


def test_a_listing_keeps_its_lines_and_spaces(tmp_path):
    path = save(tmp_path / "in.pdf", Sheet().prose(60).type(55, 105, CODE).prose(180))
    assert markdown_of(path) == [("p", WHOLE), ("code", CODE), ("p", WHOLE)]
    assert [region["text"] for region in read(path)[0]["regions"]] == [WHOLE, " ".join(CODE.split()), WHOLE]


def test_a_scanned_listing_keeps_its_lines_and_indents(tmp_path):
    code = "while (has_boats(harbour)) {\n    unload(first_boat);\n    count_boxes(market);\n}"
    blocks = markdown_of(scanned(save(tmp_path / "in.pdf", Sheet().prose(60).type(55, 110, code).prose(170))))
    assert [tag for tag, _ in blocks] == ["p", "code", "p"]
    assert [len(line) - len(line.lstrip()) for line in blocks[1][1].split("\n")][:3] == [0, 4, 4]


def test_a_listing_cannot_close_its_own_fence(tmp_path):
    code = "echo some words\n```\n<script>alert(1)</script>\n````\n# more words here"
    path = save(tmp_path / "in.pdf", Sheet().prose(60).type(55, 110, code).prose(180))
    assert markdown_of(path) == [("p", WHOLE), ("code", code), ("p", WHOLE)]


def test_typewritten_prose_is_no_listing(tmp_path):
    lines = [*PROSE[:2], f"o {PROSE[1]}", PROSE[2]]
    path = save(tmp_path / "in.pdf", Sheet().type(10, 60, "\n".join(lines)))
    assert markdown_of(path) == [("p", " ".join(lines))]


@pytest.mark.parametrize(
    ("names", "rows", "is_scanned"),
    [
        (("Figure 1:", "Figure 2:"), 1, False),
        (("Figure 1:", "Figure 2:"), 3, True),
        (("(a)", "(b)"), 1, False),
    ],
)
def test_captions_that_stand_side_by_side_stay_apart(tmp_path, names, rows, is_scanned):
    left = [f"{names[0]} Boats at the north quay", "in the first week of the season,", "seen from the tower."]
    right = [f"{names[1]} The catch of one day", "as it was laid out for the buyers", "in the market hall."]
    x = 202 if len(names[0]) > 3 else 180
    sheet = Sheet().prose(60).picture(40, 110, x - 15, 200).picture(x, 110, 340, 200)
    sheet.write(40, 215, "\n".join(left[:rows])).write(x, 215, "\n".join(right[:rows]))
    path = save(tmp_path / "in.pdf", sheet.prose(230 + 13 * rows))
    texts = [text for _, text in markdown_of(scanned(path) if is_scanned else path)]
    assert texts == [WHOLE, " ".join(left[:rows]), " ".join(right[:rows]), WHOLE]


def test_rows_that_differ_by_their_numbers_are_no_running_headers(tmp_path):
    lines = [
        (f"Invoice {1000 + i}", f"Total to be paid: ${120 + 7 * i}.50", "With our thanks") for i in range(2)
    ]
    for last, y in ((1, 470), (2, 230)):
        sheets = [Sheet().write(40, 60, page[0]).prose(100).write(40, y, page[last]) for page in lines]
        texts = [text for _, text in markdown_of(save(tmp_path / "in.pdf", *sheets))]
        assert texts == [text for page in lines for text in (page[0], WHOLE, page[last])]


@pytest.mark.parametrize(
    ("rows", "is_header"),
    [
        (("Invoice 4471 for the harbour", "Invoice 4472 for the harbour"), False),
        (("Order no. 17 for the harbour", "Order no. 18 for the harbour"), False),
        (("Paid 120.50 to the harbour", "Paid 121.50 to the harbour"), False),
        (("Harbour log of 12/03/2021", "Harbour log of 13/03/2021"), False),
        (("Landed 310 boxes today", "Landed 275 boxes today"), False),
        (("Harbour report 12 of the year", "Harbour report 13 of the year"), True),
        (("Harbour report, 3/7, draft", "Harbour report, 4/7, draft"), True),
        (("Harbour report p.3, draft", "Harbour report p.4, draft"), True),
    ],
)
def test_small_print_in_the_margin_repeats_only_if_its_number_counts_pages(tmp_path, rows, is_header):
    sheets = [Sheet().write(40, 25, row, size=8).prose(100) for row in rows]
    texts = [text for _, text in markdown_of(save(tmp_path / "in.pdf", *sheets))]
    assert (rows[1] not in texts) == is_header


def test_an_amount_in_the_last_row_is_no_page_number(tmp_path):
    sheet = Sheet().write(40, 60, "Order:").write(200, 60, "4471").prose(100).prose(380)
    path = save(tmp_path / "in.pdf", sheet.write(40, 440, "Amount due").write(300, 440, "450"))
    assert " ".join(text for _, text in markdown_of(path)) == f"Order: 4471 {WHOLE} {WHOLE} Amount due 450"
