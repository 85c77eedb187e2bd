import random
import struct
from pathlib import Path

import gpuimg
import numpy as np
import pytest
import torch
from conftest import draw_line
from gpuimg.train import _layers
from gpuimg.train._alphabet import UNKNOWN
from gpuimg.train._drawing import Drawing
from gpuimg.train._evaluation import Judge
from gpuimg.train._fonts import find_fonts
from gpuimg.train._headings import decorate
from gpuimg.train._lines import Line, Medium
from gpuimg.train._model import CHARACTERS, NETWORK, RECODER, Model, split_parts
from gpuimg.train._network import ctc_losses
from gpuimg.train._sources import DrawnSource, RealSource
from gpuimg.train._text import in_visual_order
from gpuimg.train._truth import read_truth
from gpuimg.train._typesetting import set_glyphs
from PIL import Image, ImageFont, ImageOps

TEXTS = "The boats sailed by noon, heavy", "TOTAL 12.50"
PAGE = """<PcGts xmlns="http://schema.primaresearch.org/PAGE/gts/pagecontent/2019-07-15">
<Page imageFilename="C:\\scans\\scan.png" imageWidth="700" imageHeight="130"><TextRegion>
<TextLine id="a"><Coords points="10,10 690,10 690,58 10,58"/><Word><TextEquiv><Unicode>The</Unicode></TextEquiv></Word>
<TextEquiv index="2"><Unicode>wrong</Unicode></TextEquiv><TextEquiv index="1"><Unicode>{}</Unicode></TextEquiv></TextLine>
<TextLine id="b"><Coords points="10,56 300,56 300,100 10,100"/><TextEquiv><Unicode>{}</Unicode></TextEquiv></TextLine>
<TextLine id="c"><Coords points="10,900 300,900 300,950"/><TextEquiv><Unicode>far</Unicode></TextEquiv></TextLine>
</TextRegion></Page></PcGts>"""
ALTO = """<alto xmlns="http://www.loc.gov/standards/alto/ns-v4#"><Description><MeasurementUnit>mm10</MeasurementUnit>
<sourceImageInformation><fileName>scan.png</fileName></sourceImageInformation></Description>
<Layout><Page WIDTH="1400" HEIGHT="260"><PrintSpace><TextBlock>
<TextLine ID="a" HPOS="20" VPOS="20" WIDTH="1360" HEIGHT="96"><String CONTENT="{}"/></TextLine>
<TextLine ID="b" HPOS="20" VPOS="112" WIDTH="580" HEIGHT="88"><String CONTENT="TOTAL"/><SP/><String CONTENT="12.50"/>
</TextLine><TextLine ID="c" HPOS="20" VPOS="1800" WIDTH="580" HEIGHT="88"><String CONTENT="far"/></TextLine>
</TextBlock></PrintSpace></Page></Layout></alto>"""


def read_by_the_port(lines, model):
    held = [Line(line.canvas, line.place, model.alphabet.spell(line.text), Medium.REAL) for line in lines]
    source = RealSource(held, held, model.shape.height, 1, 0, torch.device("cpu"))
    return sorted(Judge(model, source.held_back()).read([torch.tensor(matrix) for matrix in model.weights()]))


@pytest.mark.parametrize("xml", [PAGE, ALTO], ids=["page", "alto"])
def test_lines_are_cut_from_a_page(xml, tmp_path, tessdata):
    page = Image.new("L", (700, 130), 255)
    for top, text in zip((10, 54), TEXTS, strict=True):
        page.paste(draw_line(text), (10, top))
    page.save(tmp_path / "scan.png")
    (tmp_path / "xml").mkdir()
    (tmp_path / "xml/truth.xml").write_text(xml.format(*TEXTS))
    truth = read_truth([tmp_path])
    assert truth.problems == [f"{tmp_path}/xml/truth.xml, line c: it lies outside the image"]
    assert tuple(line.text for line in truth.lines) == TEXTS
    assert read_by_the_port(truth.lines, Model(tessdata / "eng.traineddata")) == sorted(TEXTS)


@pytest.mark.parametrize("size", [16, 30, 70])
@pytest.mark.parametrize("text", TEXTS)
def test_a_line_gets_as_many_steps_as_in_the_engine(text, size, tmp_path, tessdata):
    upright = draw_line(text, size)
    forms = {
        "plain": upright,
        "tilted": upright.rotate(1.5, Image.Resampling.BICUBIC, expand=True, fillcolor=255),
        "inverted": ImageOps.invert(upright),
        "deep": Image.fromarray(np.asarray(upright).astype(np.uint16) * 200),
        "clear": Image.merge("LA", (Image.new("L", upright.size), ImageOps.invert(upright))),
    }
    for name, image in forms.items():
        image.save(tmp_path / f"{name}.png")
        (tmp_path / f"{name}.gt.txt").write_text(text)
    report, lines = gpuimg.Report(), read_truth([tmp_path]).lines
    gpuimg.ocr(tmp_path / "plain.png", psm=7, stock_model=True, device="cpu", report=report)
    assert [line.place.steps(36) for line in lines] == [pytest.approx(report["steps"], rel=0.09)] * len(forms)
    assert read_by_the_port(lines, Model(tessdata / "eng.traineddata")) == [text] * len(forms)


@pytest.mark.parametrize("language", ["eng", "chi_sim", "hin"])
def test_a_model_is_written_as_it_was_read(language, tessdata, tmp_path):
    path = tessdata / f"{language}.traineddata"
    if not path.exists():
        pytest.skip(f"{language} is not installed")
    model = Model(path)
    (tmp_path / "copy").write_bytes(model.to_bytes())
    before, after = split_parts(path.read_bytes()), split_parts(model.to_bytes())
    assert before.keys() == after.keys() and before[CHARACTERS] == after[CHARACTERS]
    assert all(before[part] == after[part] for part in before.keys() - {NETWORK, RECODER})
    for old, new in zip(model.weights(), Model(tmp_path / "copy").weights(), strict=True):
        np.testing.assert_allclose(new, old, rtol=1e-6)
    text = {"eng": "é 1", "chi_sim": "图书馆", "hin": "किताब"}[language]
    assert model.alphabet.read(model.alphabet.spell(text)) == text


def test_a_float_model_is_a_start_too(tessdata, tmp_path, monkeypatch):
    def in_doubles(weights):
        return struct.pack("<Biid", 128, *weights.shape, 0) + weights.astype("<f8").tobytes()

    model = Model(tessdata / "eng.traineddata")
    with monkeypatch.context() as patch:
        patch.setattr(_layers, "_int8_matrix", in_doubles)
        (tmp_path / "float").write_bytes(model.to_bytes())
    assert Model(tmp_path / "float").to_bytes() == model.to_bytes()


def test_a_character_that_the_model_lacks_is_unknown_or_guessed(tessdata):
    alphabet = Model(tessdata / "eng.traineddata").alphabet
    assert alphabet.spell_roughly("für Я", guesses=False) == [
        *alphabet.spell("f"),
        UNKNOWN,
        *alphabet.spell("r "),
        UNKNOWN,
    ]
    assert alphabet.spell_roughly("für Я", guesses=True) == [*alphabet.spell("fur "), UNKNOWN]


def test_an_unknown_label_teaches_doubt_of_its_own_step_alone():
    torch.manual_seed(1)
    logits, blank = torch.randn(3, 1, 9, dtype=torch.float64, requires_grad=True), 8
    line = torch.tensor([[1, UNKNOWN, 2]]), torch.tensor([3]), torch.tensor([3]), blank

    def loss(logits):
        return ctc_losses(logits.log_softmax(2), *line).sum()

    assert torch.autograd.gradcheck(loss, logits)
    for _ in range(100):
        logits = logits - 2 * torch.autograd.grad(loss(logits), logits)[0]
    first, second, third = logits[:, 0].softmax(1)
    assert first[1] > 0.9 and third[2] > 0.9 and second.max() < 0.3 and second[blank] < 0.05


def test_lines_with_unknown_characters_are_drawn_but_not_judged(tessdata):
    model, fonts = (
        Model(tessdata / "eng.traineddata"),
        find_fonts([Path(ImageFont.truetype("DejaVuSans.ttf").path)], ""),
    )
    drawing = Drawing("the old boat город left the town at noon " * 9, fonts, model.alphabet, 36, 6, 1)
    lines = [labels for number in range(3) for labels in drawing[number].batch.labels]
    assert any(UNKNOWN in labels and labels.max() > 0 for labels in lines)
    held = DrawnSource(drawing, drawing, 36, 0, torch.device("cpu")).held_back()
    assert held and not any(UNKNOWN in part.labels for part in held)


def test_text_is_turned_as_it_shows():
    assert in_visual_order("plain (text)") == "plain (text)"
    assert in_visual_order("אב 12.5 (גד)") == "(דג) 12.5 בא"
    assert in_visual_order("see אב גד now") == "see דג בא now"


def test_a_heading_keeps_its_ink_inside_its_place():
    face = find_fonts([Path(ImageFont.truetype("DejaVuSans.ttf").path)], "")[0].face()
    looks = set()
    for seed in range(40):
        line = set_glyphs("HEADING", face, Medium.HEADING, 300, 360, random.Random(1))
        decorate(line, random.Random(seed))
        assert line.canvas[:, line.left : line.right].sum() > 0.95 * line.canvas.sum() > 0
        looks.add(line.canvas.tobytes())
    assert len(looks) > 20
