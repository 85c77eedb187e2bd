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
