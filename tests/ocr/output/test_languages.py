"""Scripts, mixtures of languages and variables in the fast engine, and the orientation of any script."""

import json
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from pages import PROGRAMS, TEXT, ocr, run, typeset
from PIL import Image, ImageDraw
from scripts import LINES, draw, draw_vertical, font_for, installed, likeness, lines_of, read, saved

COMMAND = PROGRAMS / "gpuimg-tesseract"


def setting(*variables):
    return [word for variable in variables for word in ("-c", variable)]


@pytest.mark.parametrize("language", ["ara", "heb", "hin", "tha", "kor"])
@pytest.mark.parametrize("degrees", [0, 90, 180])
def test_script_is_read_in_logical_order_any_way_up(tmp_path, language, degrees):
    image = draw(language, LINES[language]).rotate(degrees, expand=True)
    text = read(tmp_path, image, language)
    assert likeness(LINES[language], text) >= 0.97, text
    assert re.findall(r"\d+", text) == re.findall(r"\d+", " ".join(LINES[language]))


@pytest.mark.parametrize("language", ["ara", "heb", "eng+heb"])
def test_columns_are_read_from_the_right(tmp_path, language):
    lines = LINES[language[-3:]]
    first, second = lines * 2, lines[::-1] * 2
    text = read(tmp_path, draw(language[-3:], first, second, width=800), language)
    assert likeness(first + second, text) >= 0.97, text


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("heb+eng", "המחשב החדש (דגם 250) עובד עם Windows 10 בלבד"),
        ("heb+eng", "קראנו את הספר (the old man) בבית הספר"),
        ("ara+eng", "قرأت كتاب the old man في المدرسة الجديدة"),
        ("ara", "وصل القطار، ثم نزل الركاب في الميناء عام 1962."),
        ("eng+heb", "They said שלום עליכם and went home"),
        ("eng+rus", "The word библиотека means a library here"),
        ("eng+rus", "Он сказал good morning и вышел из дома"),
        ("eng+rus", "They wrote на мосту and то in the margin"),
        ("eng+deu", "The word für and the name Müller are German"),
    ],
)
def test_line_may_mix_scripts_and_directions(tmp_path, language, line):
    image = draw(language, [line], width=1400)
    assert read(tmp_path, image, language) == line + "\n"
    assert read(tmp_path, image, language, "--psm", "7") == line + "\n"


@pytest.mark.parametrize(
    ("language", "lines"),
    [
        ("eng+rus", ["The letter я is also a word", "They wrote в on the wall and к on the door"]),
        ("eng+rus", ["the sign ж stands for one sound", "had to write и between the names"]),
        ("eng+rus", ["Let k be the number and x the sum", "Plan B takes 8 or 3 days and a night"]),
        ("eng+ell", ["the ratio η of the work that is done", "Let n be the number and A the sum"]),
    ],
)
def test_lone_letter_keeps_its_own_alphabet(tmp_path, language, lines):
    lines = ["The boat left the town in the morning", *lines]
    assert lines_of(read(tmp_path, draw(language, lines, width=1200), language)) == lines


@pytest.mark.parametrize(
    ("language", "model"),
    [("rus", "rus (tuned)"), ("rus+eng", "rus (tuned)+eng (tuned)"), ("rus+ell", "rus+ell")],
)
def test_scripts_are_read_with_tuned_networks_if_all_have_one(tmp_path, language, model):
    lines = ["Счёт № 125 от 3 марта 2019 г.", "ООО «Север», ИНН 7701234567, КПП 770101001"]
    text = read(tmp_path, draw("eng+rus", lines, width=1400), language, "--report", tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["model"] == model
    assert likeness(lines, text) >= (1 if "tuned" in model else 0.9), text


@pytest.mark.parametrize("engine", ["fast", "tesseract"])
def test_each_word_names_its_language(tmp_path, engine):
    image = draw("eng+rus", ["The word библиотека means a library", "and the word книга means a book"])
    page = ElementTree.fromstring(
        ocr(saved(image, tmp_path), "-l", "eng+rus", "--format", "hocr", "--engine", engine).stdout
    )
    languages = {
        word.text: word.get("lang", paragraph.get("lang"))
        for paragraph in page.iterfind(".//*[@class='ocr_par']")
        for word in paragraph.iterfind(".//*[@class='ocrx_word']")
    }
    assert {word for word, language in languages.items() if language == "rus"} == {"библиотека", "книга"}


@pytest.mark.parametrize("language", ["ara", "heb"])
def test_number_at_the_start_of_a_right_to_left_line_keeps_its_digits(tmp_path, language):
    lines = [f"1948 {LINES[language][0]}", LINES[language][1], "12.50", f"375 {LINES[language][3]}"]
    text = read(tmp_path, draw(language, lines), language)
    assert re.findall(r"[\d.]+", text) == ["1948", "12.50", "375"] and "-" not in text
    assert read(tmp_path, draw(language, lines[:1]), language, "--psm", "7") == lines[0] + "\n"


def test_an_alef_among_low_letters_stays_in_its_word(tmp_path):
    lines = ["سبب ربح بدر دار به سر بار", "مهندس دير قديم دار بار وصل سيد بريد", "بين سيد زيد نار بريد"]
    assert lines_of(read(tmp_path, draw("ara", lines), "ara")) == lines


def test_right_to_left_table_is_read_row_by_row(tmp_path):
    rows = [("לחם שחור", "2", "12.50"), ("חלב טרי", "10", "-7.25"), ("גבינה צהובה", "3", "1,450.00")]
    image = Image.new("L", (1900, 450), 255)
    for y, row in zip((130, 220, 310), rows, strict=True):
        for x, cell, direction in zip((1800, 1000, 400), row, ("rtl", "ltr", "ltr"), strict=True):
            ImageDraw.Draw(image).text((x, y), cell, 0, font_for("heb"), "rs", direction=direction)
    assert lines_of(read(tmp_path, image, "heb")) == [" ".join(row) for row in rows]


def test_words_in_another_script_do_not_spoil_the_rest_of_their_line(tmp_path):
    line = "происхождения, имущественного положения every teacher shall strive иных"
    text = read(tmp_path, draw("eng", ["The boat left the town in the morning", line], width=2100), "eng")
    assert "every teacher shall strive" in text


@pytest.mark.parametrize(
    "foreign", ["происхождения имущественного положения", "ελευθερία αξιοπρέπεια δικαιώματα"]
)
def test_a_line_that_is_mostly_in_another_script_keeps_its_words_and_doubts_the_rest(tmp_path, foreign):
    image = draw(
        "eng", [*["The boat left the town in the morning"] * 2, f"every {foreign} teacher"], width=1600
    )
    rows = [row.split("\t") for row in lines_of(read(tmp_path, image, "eng", "--format", "tsv"))[1:]]
    words = [(row[11], float(row[10])) for row in rows if row[0] == "5"][16:]
    assert [text for text, confidence in words if confidence > 50] == ["every", "teacher"]


@pytest.mark.parametrize("language", ["eng", "deu"])
def test_rare_signs_are_read(tmp_path, language):
    lines = [
        "Turn by 45° and then by 90° at 25 °C",
        "Send file_name.txt to john_doe@mail.com",
        "if (x > 0) { return y + b; } else",
        "© 2021 Acme® for £40 or €15.50 & #12",
    ]
    assert lines_of(read(tmp_path, draw(language, lines, width=1200), language)) == lines


def test_a_large_degree_sign_is_no_footnote_number(tmp_path):
    image = draw("eng", ["The angle of the roof is 45", "and the wind blows at night"])
    ImageDraw.Draw(image).ellipse((647, 85, 661, 101), outline=0, width=3)
    assert lines_of(read(tmp_path, image, "eng"))[0].endswith(" 45°")


@pytest.mark.parametrize("mode", ["1", "L"])
def test_how_greys_are_stored_does_not_change_the_reading(tmp_path, mode):
    image = draw("heb", LINES["heb"] * 4).convert(mode, dither=Image.Dither.NONE)
    indexed = image.convert("L").point(lambda grey: 255 - grey)
    indexed.putpalette([255 - index // 3 for index in range(768)])
    tables = {read(tmp_path, each, "heb", "--format", "tsv") for each in (image, image.convert("L"), indexed)}
    assert len(tables) == 1 and "1962" in tables.pop()


def test_korean_endings_stay_korean_after_a_latin_word(tmp_path):
    lines = ["학생들은 Windows에서 파일을 열었다", "우리는 Linux에서 매일 사용한다", *LINES["kor"]]
    text = read(tmp_path, draw("kor+eng", lines), "kor+eng")
    assert "Windows에서" in text and "Linux에서" in text, text


def test_japanese_comma_stays_before_a_latin_word(tmp_path):
    lines = ["図書館では、computer を使います", "学生たちは、history や科学を学ぶ。and", *LINES["jpn"]]
    text = read(tmp_path, draw("jpn+eng", lines, width=1200), "jpn+eng").replace(" ", "")
    assert "、computer" in text and "、history" in text and "。and" in text, text


def test_greek_has_no_false_capital_and_no_micro_sign(tmp_path):
    lines = ["το σπίτι και ο κήπος και το κράτος", "Κάθε μέρα και κάθε νύχτα"]
    assert lines_of(read(tmp_path, draw("ell", lines), "ell")) == lines


def test_osd_beside_a_language_needs_no_slow_engine(tmp_path):
    assert read(tmp_path, typeset().image.rotate(180), "eng+osd", "--psm", "1") == TEXT + "\n"


def test_hebrew_dash_is_no_hyphen(tmp_path):
    lines = ["הספרייה נפתחת — בכל יום בתשע", "רוב הנוסעים - היו חקלאים", "נא לשמור -- את המכתב הזה"]
    assert lines_of(read(tmp_path, draw("heb", lines), "heb")) == lines
    assert "נפתחת -" in read(tmp_path, draw("heb", lines), "heb", *setting("tessedit_char_blacklist=—"))


def test_hebrew_hyphen_is_told_by_its_height(tmp_path):
    lines = ["הלכנו אל בית־הספר בבוקר", "הם גרים בתל־אביב שנים רבות", "רוב הנוסעים - היו חקלאים"]
    assert lines_of(read(tmp_path, draw("heb", lines), "heb")) == lines


@pytest.mark.parametrize("rise", [12, 16])
def test_line_whose_letters_have_broken_in_two_is_read_once(tmp_path, rise):
    image = draw("heb", LINES["heb"] * 2)
    for row in range(8):
        y = 120 + 75 * row - rise
        ImageDraw.Draw(image).line([(0, y), (image.width, y)], fill=255)
    text = read(tmp_path, image, "heb")
    assert len(lines_of(text)) == 8 and likeness(LINES["heb"] * 2, text) >= 0.97, text


def test_short_last_line_of_closely_set_hindi_is_no_row_of_signs(tmp_path):
    lines = [LINES["hin"][1], "हैं", LINES["hin"][3], "ऊंचा किया", LINES["hin"][0], "खुली थी", LINES["hin"][2]]
    image = Image.new("L", (1000, 550), 255)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text((75, 120 + 52 * row), line, 0, font_for("hin"), "ls")
    text = read(tmp_path, image, "hin")
    assert len(lines_of(text)) == len(lines) and likeness(lines, text) >= 0.95, text


@pytest.mark.parametrize("size", [44, 70])
def test_bold_hindi_words_are_no_dark_panels(tmp_path, size):
    lines = ["मानव स्वातंत्र्य तथा वस्त्र", "उक्त स्वभाव और स्वास्थ्य", *LINES["hin"]]
    image = Image.new("L", (20 * size, 12 * size), 255)
    font = font_for("hin").font_variant(size=size)
    for row, line in enumerate(lines):
        ImageDraw.Draw(image).text(
            (size, (2 + 1.7 * row) * size), line, 0, font, "ls", stroke_width=size / 18
        )
    text = read(tmp_path, image, "hin")
    assert likeness(lines, text) >= 0.95, text


def test_only_doubtful_lines_go_to_the_other_language(tmp_path):
    image = draw("eng+deu", ["The boat left the town in the morning"] * 24)
    read(tmp_path, image, "deu+eng", "--report", tmp_path / "report.json")
    assert json.loads((tmp_path / "report.json").read_text())["lines"] <= 24 + 6


@pytest.mark.parametrize("language", ["ara", "heb"])
def test_right_to_left_words_keep_their_order_and_boxes_in_every_format(tmp_path, language):
    formats = ["--format", "txt,hocr,alto,pdf", "-o", tmp_path / "out"]
    read(tmp_path, draw(language, LINES[language]), language, *formats)
    lines = lines_of((tmp_path / "out.txt").read_text())
    hocr = ElementTree.parse(tmp_path / "out.hocr")
    assert {each.get("dir") for each in hocr.iterfind(".//*[@class='ocr_par']")} == {"rtl"}
    assert [each.text for each in hocr.iterfind(".//*[@class='ocrx_word']")] == " ".join(lines).split()
    alto = ElementTree.parse(tmp_path / "out.xml").findall(".//{*}TextLine")
    for line, element in zip(lines, alto, strict=True):
        words = element.findall("{*}String")
        assert [word.get("CONTENT") for word in words] == line.split()
        lefts = [float(word.get("HPOS")) for word in words]
        assert lefts == sorted(lefts, reverse=True)
    shown = re.sub("[\u202a-\u202c\f]", "", run("pdftotext", tmp_path / "out.pdf", "-").stdout.decode())
    # Poppler moves the spaces beside a number.
    assert [line.replace(" ", "") for line in lines_of(shown)] == [line.replace(" ", "") for line in lines]


def test_white_list_turns_lookalikes_into_its_characters_and_drops_words(tmp_path):
    image = draw("eng", ["Meter 4O7 shows 385 today"])
    assert read(tmp_path, image, "eng", *setting("tessedit_char_whitelist=0123456789")) == "407 385\n"
    image = draw("eng", ["4711 2025"])
    assert read(tmp_path, image, "eng", *setting("tessedit_char_whitelist=0123456789")) == "47112025\n"
    assert read(tmp_path, image, "eng", *setting("tessedit_char_whitelist=0123456789 ")) == "4711 2025\n"
    assert read(tmp_path, image, "eng", *setting("tessedit_char_whitelist=猫")) == ""


def test_black_list_holds_for_mended_marks_and_every_language(tmp_path):
    image = draw("eng+rus", ["Он сказал good morning -12.50 и вышел"], width=1200)
    text = read(tmp_path, image, "eng+rus", *setting("tessedit_char_blacklist=.-gз"))
    assert "mornin" in text and "вышел" in text and not set(text) & set(".-gз")
    flags = setting("tessedit_char_blacklist=.-gз", "tessedit_char_unblacklist=g")
    assert "good morning" in read(tmp_path, image, "eng+rus", *flags)


def test_wide_spaces_are_kept_when_asked_for(tmp_path):
    image = draw("eng", ["green tea with milk" + " " * 12 + "12.50"] * 2)
    assert lines_of(read(tmp_path, image, "eng"))[0] == "green tea with milk 12.50"
    kept = lines_of(read(tmp_path, image, "eng", *setting("preserve_interword_spaces=1")))[0]
    assert re.fullmatch(r"green tea with milk {8,16}12\.50", kept)


def test_user_words_patterns_and_switches_change_which_words_are_known(tmp_path):
    image = draw("eng", ["QX47-KD", "zlorpanik", "morning"])

    def confidences(*variables):
        rows = lines_of(read(tmp_path, image, "eng", "--format", "tsv", *setting(*variables)))
        return [float(row.split("\t")[10]) for row in rows if row.startswith("5")]

    (tmp_path / "words").write_text("zlorpanik\n猫\n")
    (tmp_path / "patterns").write_text("\\A\\A\\d\\*-\\c\\*\n")
    plain = confidences()
    with_words = confidences(f"user_words_file={tmp_path / 'words'}")
    with_patterns = confidences(f"user_patterns_file={tmp_path / 'patterns'}")
    assert with_words[1] > plain[1] + 1 and with_words[2] < plain[2] + 1
    assert with_patterns[0] > plain[0] + 1 and with_patterns[1] < plain[1] + 1
    without = confidences("load_system_dawg=0")
    assert without[1] > plain[1] + 1 and abs(without[2] - plain[2]) < 1
    failed = ocr(tmp_path / "in.png", *setting(f"user_words_file={tmp_path / 'absent'}"), status=1)
    assert b"absent" in failed.stderr


def test_every_variable_may_be_set_to_its_default(tmp_path):
    rows = [row.split("\t") for row in run("tesseract", "--print-parameters").stdout.decode().split("\n")[1:]]
    defaults = {row[0]: row[1] for row in rows if len(row) == 3}
    del defaults["tessedit_pageseg_mode"]
    assert len(defaults) > 500
    flags = setting(*(f"{name}={value}" for name, value in defaults.items()))
    assert read(tmp_path, typeset().image, "eng", *flags) == TEXT + "\n"


@pytest.mark.parametrize("variable", ["hocr_char_boxes=1", "hocr_font_info=1", "lstm_choice_mode=2"])
def test_variables_for_what_the_hocr_lacks_are_refused(tmp_path, variable):
    assert b"cannot be set" in ocr(saved(typeset().image, tmp_path), "-c", variable, status=1).stderr


@pytest.mark.parametrize("mode", ["1", "11", "12"])
def test_modes_with_orientation_and_sparse_text(tmp_path, mode):
    image = Image.new("L", (1400, 900), 255)
    labels = {"Main valve": (100, 100), "Second pump": (900, 380), "Water outlet": (300, 750)}
    for label, place in labels.items():
        ImageDraw.Draw(image).text(place, label, fill=0, font=font_for("eng"))
    assert lines_of(read(tmp_path, image.rotate(180), "eng", "--psm", mode)) == list(labels)
    assert read(tmp_path, typeset().image, "eng", "--psm", mode).count("\n\n") == (0 if mode == "1" else 2)


def test_closing_line_says_why_the_slow_engine_ran(tmp_path):
    page = saved(typeset().image, tmp_path)
    assert (
        b"because only Tesseract has the variable textord_heavy_nr"
        in ocr(page, "-c", "textord_heavy_nr=1").stderr
    )
    assert b"tesseract" not in ocr(page).stderr


def orientation(folder, image, languages):
    """With only these languages installed."""
    if not set(languages) <= set(installed()):
        pytest.skip(f"one of {languages} is not installed")
    source = Path(run("tesseract", "--list-langs").stdout.decode().split('"')[1])
    for language in languages:
        (folder / f"{language}.traineddata").symlink_to(source / f"{language}.traineddata")
    told = run(COMMAND, saved(image, folder), "-", "-l", "osd", "--psm", "0", "--tessdata-dir", folder).stdout
    fields = dict(line.split(": ") for line in told.decode().splitlines())
    return int(fields["Rotate"]), float(fields["Orientation confidence"]), fields["Script"]


@pytest.mark.parametrize(
    ("language", "degrees", "languages", "script"),
    [
        ("hin", 0, ["eng", "osd"], "Devanagari"),
        ("hin", 90, ["osd"], "Devanagari"),
        ("ara", 180, ["eng", "ara", "hin"], "Arabic"),
        ("heb", 270, ["heb"], "Hebrew"),
        ("kor", 270, ["eng", "ara", "kor", "rus", "tha"], "Korean"),
    ],
)
def test_orientation_is_found_in_any_script(tmp_path, language, degrees, languages, script):
    lines = [f"{first} {second}" for first in LINES[language] for second in LINES[language]]
    image = draw(language, lines, width=1700).rotate(degrees, expand=True)
    turn, confidence, found = orientation(tmp_path, image, languages)
    assert (turn, found) == (degrees, script) and confidence >= 14


@pytest.mark.parametrize("degrees", [0, 90, 180, 270])
def test_orientation_of_a_vertical_page(tmp_path, degrees):
    image = draw_vertical(LINES["jpn"] * 2).rotate(degrees, expand=True)
    assert orientation(tmp_path, image, ["jpn", "jpn_vert"])[::2] == (degrees, "Japanese")


def test_lao_is_not_taken_for_thai(tmp_path):
    image = draw("lao", LINES["lao"] * 4)
    assert likeness(LINES["lao"] * 4, read(tmp_path, image, "tha+lao")) >= 0.9
    turn, confidence, script = orientation(tmp_path, image.rotate(180), ["eng", "lao", "osd", "tha"])
    assert (turn, script) == (180, "Lao") and confidence >= 14


def test_orientation_of_an_unknown_script_has_no_confidence(tmp_path):
    assert orientation(tmp_path, draw("hin", LINES["hin"] * 3), ["eng"]) == (0, 0, "Unknown")


@pytest.mark.parametrize("dpi", ["0", "1", "30", "299.9", "9600", "-5"])
def test_any_resolution_is_taken(tmp_path, dpi):
    run(COMMAND, saved(typeset().image, tmp_path), tmp_path / "out", "--dpi", dpi, "txt", "pdf")
    assert (tmp_path / "out.txt").read_text() == TEXT + "\n"
    assert run("pdftotext", tmp_path / "out.pdf", "-").stdout.decode().split() == TEXT.split()
