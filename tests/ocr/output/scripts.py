"""Pages in other scripts than Latin."""

import difflib
import functools
from pathlib import Path

import pytest
from pages import DPI, ocr, run
from PIL import Image, ImageDraw, ImageFont, features

FONTS = {
    "hin": "Lohit-Devanagari.ttf",
    "tha": "Garuda.ttf",
    "kor": "wqy-microhei.ttc",
    "jpn": "wqy-microhei.ttc",
}
LINES = {
    "ara": [
        "غادرت السفينة الميناء في الصباح",
        "وكان معظم الركاب من الفلاحين",
        "الذين يريدون بيع التفاح في السوق",
        "ثم عادوا إلى القرية في المساء",
    ],
    "heb": [
        "הספרייה נפתחת בכל יום בתשע",
        "רוב הנוסעים היו חקלאים מהצפון",
        "גשר חדש נבנה בשנת 1962 על הנהר",
        "נא לשמור את המכתב הזה בבית",
    ],
    "hin": [
        "नाव सुबह सात बजे घाट से चली",
        "अधिकतर यात्री गांव के किसान थे",
        "नया पुल 1961 में बनाया गया था",
        "पुस्तकालय हर दिन नौ बजे खुलता है",
    ],
    "tha": ["เรือออกจากท่าตอนเจ็ดโมงเช้า", "ผู้โดยสารส่วนใหญ่เป็นชาวนา", "เขานำผลไม้ไปขายในตลาด"],
    "lao": ["ເຮືອອອກຈາກທ່າໃນຕອນເຊົ້າ", "ຜູ້ໂດຍສານສ່ວນໃຫຍ່ເປັນຊາວນາ", "ພວກເຂົາເອົາໝາກໄມ້ໄປຂາຍຢູ່ຕະຫຼາດ"],
    "kor": [
        "배는 아침 일곱 시에 항구를 떠났다",
        "승객의 대부분은 농부들이었다",
        "도서관은 매일 아홉 시에 문을 연다",
    ],
    "jpn": [
        "図書館は毎朝九時に開きます",
        "学生たちはここで歴史や科学",
        "の本を読みます夜になっても",
        "多くの人が静かに勉強します",
    ],
}
SIZE = 44


@functools.cache
def installed() -> list[str]:
    return run("tesseract", "--list-langs").stdout.decode().split()


def font_for(language: str) -> ImageFont.FreeTypeFont:
    """Skips the test where a language, the font or Pillow's shaping is missing."""
    if not features.check("raqm") or not set(language.split("+")) <= set(installed()):
        pytest.skip(f"{language} cannot be drawn or read here")
    try:
        return ImageFont.truetype(FONTS.get(language[:3], "DejaVuSans.ttf"), SIZE)
    except OSError:
        pytest.skip(f"there is no font for {language}")


def draw(language: str, *columns: list[str], width: int = 1000) -> Image.Image:
    """The first language decides on which side the columns and their lines start."""
    font = font_for(language)
    image = Image.new("L", (width * len(columns), 150 + 75 * len(columns[0])), 255)
    pen = ImageDraw.Draw(image)
    for column, lines in enumerate(columns):
        for row, line in enumerate(lines):
            x, y = 75 + column * width, 120 + 75 * row
            if language[:3] in ("ara", "heb"):
                pen.text((image.width - x, y), line, fill=0, font=font, anchor="rs", direction="rtl")
            else:
                pen.text((x, y), line, fill=0, font=font, anchor="ls", direction="ltr")
    return image


def draw_vertical(lines: list[str]) -> Image.Image:
    image = Image.new("L", (150 + 80 * len(lines), 150 + SIZE * len(lines[0])), 255)
    for column, line in enumerate(lines):
        for row, character in enumerate(line):
            place = (image.width - 150 - 80 * column, 75 + SIZE * row)
            ImageDraw.Draw(image).text(place, character, fill=0, font=font_for("jpn+jpn_vert"))
    return image


def saved(image: Image.Image, folder: Path) -> Path:
    image.save(folder / "in.png", dpi=(DPI, DPI))
    return folder / "in.png"


def read(folder, image, language, *flags):
    return ocr(saved(image, folder), "-l", language, "--engine", "fast", *flags).stdout.decode()


def lines_of(text):
    return [line for line in text.splitlines() if line]


def likeness(lines, text):
    return difflib.SequenceMatcher(None, "\n".join(lines), "\n".join(lines_of(text)), autojunk=False).ratio()
