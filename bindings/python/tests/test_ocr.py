import io
import pickle
from xml.etree import ElementTree

import numpy as np
import pytest

import gpuimg

LINES = ["The quick brown fox", "jumps over the dog"]


@pytest.fixture(scope="module")
def draw(cv2):
    def page_of(*lines):
        page = np.full((100 + 70 * len(lines), 800), 255, np.uint8)
        for i, line in enumerate(lines):
            cv2.putText(page, line, (40, 100 + 70 * i), cv2.FONT_HERSHEY_COMPLEX, 1.5, 0, 2, cv2.LINE_AA)
        return page

    return page_of


def test_document_has_every_level_with_boxes_around_the_ink(draw):
    page = draw(*LINES)
    document = gpuimg.ocr(page)
    assert document.text.split() == [word.text for word in document.words] == " ".join(LINES).split()
    assert [[word.text for word in line.words] for line in document.lines] == [line.split() for line in LINES]
    assert document.pages[0].box == (0, 0, *page.shape[::-1])
    assert document.pages[0].blocks[0].paragraphs[0].lines[0].words[0] == document.words[0]
    assert document.report["engine"] and all(50 < word.confidence <= 100 for word in document.words)
    for left, top, width, height in (word.box for word in document.words):
        page[top : top + height, left : left + width] = 255
    assert page.min() > 64


def test_lists_stacks_and_files_give_the_same_pages(draw, tmp_path):
    pages, path = [draw(line) for line in LINES], tmp_path / "pages.tif"
    gpuimg.write(path, np.stack(pages))
    for source in (pages, np.stack(pages), path, [str(path)], list(gpuimg.Reader(path))):
        document = gpuimg.ocr(source)
        assert [text.strip() for text in document.text.split("\f")] == LINES
    (second,) = gpuimg.ocr(path, pages=2).pages
    assert (second.text.strip(), second.page, second.source) == (LINES[1], 1, str(path))


def test_pages_arrive_in_order_and_need_not_be_kept(draw):
    seen = []
    document = gpuimg.ocr([draw(line) for line in LINES], on_page=seen.append, keep_pages=False)
    assert [(page.page, page.text.strip(), len(page.words)) for page in seen] == [
        (0, LINES[0], 4),
        (1, LINES[1], 4),
    ]
    assert document.text == "" and document.pages == []
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.ocr([draw(line) for line in LINES], on_page=lambda page: True)


def test_variables_and_page_mode_reach_tesseract(draw):
    options = {"engine": "tesseract", "dpi": 300}
    assert "q" not in gpuimg.ocr(draw(LINES[0]), variables={"tessedit_char_blacklist": "q"}, **options).text
    assert len(gpuimg.ocr(draw(*LINES), psm=7, **options).lines) < 2


def test_stock_model_turns_the_tuned_network_off(draw):
    models = [gpuimg.ocr(draw(LINES[0]), stock_model=stock).report["model"] for stock in (False, True)]
    assert models == ["eng (tuned)", "eng"]


def test_a_failed_page_leaves_the_others(draw, tmp_path):
    gpuimg.write(tmp_path / "good.png", draw(LINES[0]))
    heard = []
    with pytest.raises(gpuimg.PartialError) as caught:
        gpuimg.ocr([tmp_path / "absent.png", tmp_path / "good.png"], on_failure=heard.append)
    assert heard == list(caught.value.report.failed_pages)
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.ocr([tmp_path / "absent.png", tmp_path / "good.png"], on_failure=lambda _: True)
    error = pickle.loads(pickle.dumps(caught.value))
    failed, good = error.document.pages
    assert "absent.png" in failed.error and (good.text.strip(), good.error) == (LINES[0], None)
    assert [failure.page for failure in error.report.failed_pages] == [0]


def test_lines_have_baselines_and_pages_their_resolution(page_file):
    (page,) = gpuimg.ocr(page_file, dpi=200).pages
    assert page.dpi == (200, 200) and len(page.lines) == 2
    for line in page.lines:
        (start_x, start_y), (end_x, end_y) = line.baseline
        assert end_x - start_x == pytest.approx(line.box.width, abs=10)
        assert line.box.top + line.x_height < min(start_y, end_y) < line.box.top + line.box.height
        assert line.x_height > max(line.ascent, line.descent) > 0


def test_formats_are_written_as_the_document_gives_them(page_file, tmp_path):
    formats = {"txt": "txt", "hocr": "hocr", "tsv": "tsv", "alto": "xml"}
    document = gpuimg.ocr(
        page_file, output=tmp_path / "a", format=[*formats, "pdf"], preview=tmp_path / "p.png"
    )
    for name, extension in formats.items():
        assert "quick" in document.format(name) == (tmp_path / f"a.{extension}").read_text()
    assert ElementTree.fromstring(document.format("alto")).tag.endswith("alto")
    assert (tmp_path / "a.pdf").read_bytes().startswith(b"%PDF")
    assert gpuimg.read(tmp_path / "p.png").shape == (*gpuimg.read(page_file).shape, 3)
    assert gpuimg.ocr(tmp_path / "a.pdf").text.split() == document.text.split()
    with pytest.raises(gpuimg.ArgumentError, match="copy"):
        pickle.loads(pickle.dumps(document)).format("tsv")
    with pytest.raises(gpuimg.ArgumentError, match="without output"):
        gpuimg.ocr(page_file, format="pdf")


@pytest.mark.parametrize(
    ("output", "format", "names"),
    [
        ("out.pdf", None, ["out.pdf"]),
        ("out.PDF", "txt,pdf", ["out.PDF", "out.txt"]),
        ("scan.pdf", "txt", ["scan.pdf.txt"]),
        ("v1.2", None, ["v1.2.txt"]),
    ],
)
def test_an_output_with_a_formats_extension_names_that_file(page_file, tmp_path, output, format, names):
    gpuimg.ocr(page_file, output=tmp_path / output, format=format)
    starts = {path.name: path.read_bytes()[:4] for path in tmp_path.iterdir()}
    assert starts == {name: b"The " if name.endswith("txt") else b"%PDF" for name in names}


def test_outputs_go_to_open_files_and_take_some_pages(draw):
    pages, text, layer = [draw(line) for line in LINES], io.BytesIO(), io.BytesIO()
    outputs = [gpuimg.Output("txt", text, range(1, 2)), gpuimg.Output("text-only-pdf", layer)]
    gpuimg.ocr(pages, outputs=outputs, keep_pages=False)
    assert text.getvalue().decode().strip() == LINES[1] and layer.getvalue().startswith(b"%PDF")
    text.close()
    with pytest.raises(ValueError, match="closed file"):
        gpuimg.ocr(pages, outputs=outputs)


@pytest.mark.parametrize("filler", [0, 255])
def test_a_files_unmarked_fourth_channel_is_ignored_if_it_is_constant(page_file, tmp_path, filler):
    grey, path = gpuimg.read(page_file, grey=True), tmp_path / "page.tif"
    gpuimg.write(path, np.dstack([grey] * 3 + [np.full_like(grey, filler)]), alpha=False)
    assert gpuimg.ocr(path, output=tmp_path / "page.pdf").text == gpuimg.ocr(page_file).text
    gpuimg.write(path, np.dstack([grey] * 4), alpha=False)
    with pytest.raises(gpuimg.ArgumentError, match="4 colour channels"):
        gpuimg.ocr(path)


def test_languages_are_listed(tmp_path):
    assert "eng" in gpuimg.languages()
    assert gpuimg.languages(tmp_path) == []


def test_missing_language_is_named(draw, tmp_path):
    with pytest.raises(gpuimg.ModelError, match="absent"):
        gpuimg.ocr(draw("a"), language="absent")
    with pytest.raises(gpuimg.ModelError, match=tmp_path.name):
        gpuimg.ocr(draw("a"), tessdata_dir=tmp_path)


@pytest.mark.parametrize("source", [[], ["a.png", np.zeros((8, 8), np.uint8)]])
def test_pages_are_either_files_or_arrays(source):
    with pytest.raises(gpuimg.ArgumentError, match="either"):
        gpuimg.ocr(source)


def test_a_scan_reads_as_its_truth(data):
    truth = (data / "pages/phototest.gt.txt").read_text()
    assert gpuimg.ocr(data / "pages/phototest.tif").text.split() == truth.split()


def test_a_generator_or_a_reader_stands_for_its_pages(draw, tmp_path):
    gpuimg.write(tmp_path / "page.png", draw(LINES[0]), dpi=200)
    with gpuimg.Reader(tmp_path) as reader:
        for source in tmp_path.glob("*.png"), reader:
            (page,) = gpuimg.ocr(source).pages
            assert page.text.strip() == LINES[0] and page.dpi == pytest.approx((200, 200), abs=0.1)


def test_text_that_would_go_nowhere_is_refused(draw):
    with pytest.raises(gpuimg.ArgumentError, match="keep_pages"):
        gpuimg.ocr(draw(LINES[0]), keep_pages=False)


def test_an_unbuffered_file_that_takes_a_little_at_a_time_gets_it_all(draw):
    class Trickle(io.RawIOBase):
        taken = b""

        def write(self, piece):
            self.taken += piece[:3]
            return len(piece[:3])

    file = Trickle()
    document = gpuimg.ocr(draw(LINES[0]), outputs=[gpuimg.Output("txt", file)])
    assert file.taken.decode() == document.text


def test_table_is_a_list_of_rows_and_words_know_their_cells(page_file, tmp_path):
    pages = [page_file, page_file.with_name("table.png")]
    document = gpuimg.ocr(pages, output=tmp_path / "out.page.xml", format="page,md")
    heading, table = document.pages[1].regions
    assert (heading.role, heading.level, heading.text) == ("heading", 1, "Harvest report")
    assert document.tables == [table] == pickle.loads(pickle.dumps(document)).tables
    assert table.header == table.rows[0] == ["Fruit", "Boxes", "Price"]
    assert table.body == [["Apples", "120", "3.50"], ["Pears", "", "4.25"], ["Plums", "75", "2.80"]]
    word = document.words[-1]
    assert (word.region, word.role, word.language, word.direction) == (1, "table", "eng", "ltr")
    assert table.cells[word.cell].text == word.text and document.words[0].cell is None
    assert sorted(p.name for p in tmp_path.iterdir()) == ["out.0001.page.xml", "out.0002.page.xml", "out.md"]
    assert (tmp_path / "out.md").read_text() == document.format("md")
    assert "<TableRegion" in document.format("page", 1)
    with pytest.raises(gpuimg.ArgumentError, match="holds one page"):
        document.format("page")


def test_a_year_in_a_large_typed_heading_is_read(data):
    if "fra" not in gpuimg.languages():
        pytest.skip("French is not installed")
    assert "EN 1984" in gpuimg.ocr(data / "documents/typewritten/t5_00.jpg", language="fra").text


def test_lone_braces_are_read(data):
    text = gpuimg.ocr(data / "faults/text/code_lone_brace.png").text
    assert [word for word in text.split() if word in "{}"] == ["{", "{", "}", "}"]
