import re
import shutil
import signal
import subprocess
import sys
import unicodedata
from pathlib import Path

import gpuimg
import pytest
from conftest import WORDS, draw_line, write_lines
from gpuimg.train import _stepper
from PIL import ImageFont


def errors_of(log):
    return [float(rate) for rate in re.findall(r"errors (?:before|after): ([\d.]+)%", log)]


def test_a_new_character_is_learnt_and_both_engines_read_it(train, tmp_path):
    texts = [f"{word[:2]}ß{word[2:4]} ß" for word in WORDS]
    status, log = train(
        write_lines(tmp_path / "lines", texts), "--steps", 40, "--rate", 0.012, "--hold-back", 0.2
    )
    assert status == 0 and "adding 1 characters: ß" in log
    losses, (before, after) = [float(loss) for loss in re.findall(r"loss ([\d.]+)", log)], errors_of(log)
    assert losses[-1] < losses[0] / 4 and after < before / 2
    assert [path.name for path in tmp_path.glob("*new*")] == ["new.traineddata"]

    draw_line("woßen ß").save(tmp_path / "unseen.png")
    options, report = {"language": "new", "tessdata_dir": tmp_path, "psm": 7}, gpuimg.Report()
    for engine in "tesseract", "fast":
        assert (
            gpuimg.ocr(tmp_path / "unseen.png", engine=engine, report=report, **options).text.strip()
            == "woßen ß"
        )
    assert report["model"] == "new"
    if shutil.which("tesseract"):
        command = "tesseract", "unseen.png", "-", "-l", "new", "--tessdata-dir", ".", "--psm", "7"
        assert subprocess.check_output(command, cwd=tmp_path, text=True).strip() == "woßen ß"


def test_text_and_fonts_train_from_the_tuned_network(train, tmp_path):
    (tmp_path / "text.txt").write_text(" ".join(WORDS * 5) + " \U000e0fff")
    font = ImageFont.truetype("DejaVuSans.ttf").path
    inputs = "--text", tmp_path / "text.txt", "--fonts", font, "--batch", 1, "--workers", 1
    status, log = train(*inputs, "--steps", 2, "--rate", 1e-9, start="eng")
    assert status == 0 and "with gpuimg's tuned network" in log and "no font has U+E0FFF" in log
    assert errors_of(log)[0] < 15


def test_a_text_that_the_kept_characters_cannot_spell_is_refused(train, tmp_path):
    (tmp_path / "text.txt").write_text("город река море улица " * 5)
    inputs = "--text", tmp_path / "text.txt", "--fonts", ImageFont.truetype("DejaVuSans.ttf").path
    status, log = train(*inputs, "--batch", 1, "--steps", 1, "--keep-characters")
    assert status == 1 and "can spell no line" in log and not (tmp_path / "new.traineddata").exists()


def test_chinese_trains_from_the_stock_network(train, tmp_path, tessdata):
    if not (tessdata / "chi_sim.traineddata").exists():
        pytest.skip("chi_sim is not installed")
    lines = write_lines(tmp_path / "lines", WORDS[:3])
    status, log = train(lines, "--steps", 1, "--batch", 1, "--rate", 1e-9, start="chi_sim")
    assert status == 0 and "tuned network" not in log


def test_form_of_the_truth_and_an_interruption_change_nothing(train, tmp_path, monkeypatch):
    texts, options = [f"{word[:3]}é" for word in WORDS[:5]], ("--steps", 4, "--rate", 1e-3, "--seed", 3)
    plain = write_lines(tmp_path / "plain", texts)
    assert train(plain, *options, output="plain")[0] == 0

    odd = write_lines(
        tmp_path / "odd", texts, lambda text: f"\ufeff{unicodedata.normalize('NFD', text)}\r\n".encode()
    )
    step, steps = _stepper.Stepper.step, []

    def interrupted_step(*arguments):
        steps.append(step(*arguments))
        if len(steps) == 2:
            signal.raise_signal(signal.SIGINT)

    monkeypatch.setattr(_stepper.Stepper, "step", interrupted_step)
    assert train(odd, *options)[0] == 130 and not (tmp_path / "new.traineddata").exists()
    status, log = train(odd, *options, "--seed", 4)
    assert status == 1 and "other input or options" in log
    status, log = train(odd, *options)
    assert status == 0 and "resuming at step 2" in log and len(steps) == 4
    assert (tmp_path / "new.traineddata").read_bytes() == (tmp_path / "plain.traineddata").read_bytes()


def test_the_manuals_example_runs(tmp_path):
    manual = (Path(__file__).parents[2] / "docs/training.md").read_text("utf-8")
    example = re.search(r"```sh train\n(.*?)```", manual, re.DOTALL)[1]
    write_lines(tmp_path / "ground-truth", WORDS[:4])
    draw_line("silver morning").save(tmp_path / "page.png")
    briefly = f'gpuimg-train() {{ {sys.executable} -m gpuimg.train "$@" --steps 1 --rate 1e-9; }}\n'
    assert "silver morning" in subprocess.check_output(
        ["bash", "-ec", briefly + example], cwd=tmp_path, text=True
    )


def test_a_model_that_got_worse_is_not_written(train, tmp_path):
    status, log = train(write_lines(tmp_path / "lines", WORDS[:4]), "--steps", 2, "--rate", 0.9)
    assert status == 1 and "worse than at its start" in log
    assert not list(tmp_path.glob("*new*"))


def test_all_bad_input_is_named_before_training(train, tmp_path):
    lines = write_lines(tmp_path / "lines", WORDS[:9])
    (lines / "00.gt.txt").unlink()
    (lines / "01.png").unlink()
    (lines / "02.gt.txt").write_text(" \n")
    (lines / "03.png").write_bytes((lines / "03.png").read_bytes()[:80])
    (lines / "04.gt.txt").write_text("garden " * 9)
    (lines / "05.gt.txt").write_bytes(b"caf\xe9")
    (lines / "06.gt.txt").write_text("two\nlines")
    status, log = train(lines)
    assert status == 1 and "7 of the inputs are bad" in log and "errors before" not in log
    for message in (
        "00.png has no truth",
        "01.gt.txt has no image",
        "02.gt.txt: the truth is empty",
        "03.png cannot be read",
        "04.gt.txt: the line is too short",
        "05.gt.txt is not in UTF-8",
        "06.gt.txt: the truth has several lines",
    ):
        assert message in log
    status, log = train(lines, "--skip-bad", "--steps", 1, "--rate", 1e-9)
    assert status == 0 and "1 real lines to learn from, and 1 held back" in log


@pytest.mark.parametrize("size", [0, 100, 200_000])
def test_a_damaged_start_is_refused(train, tmp_path, tessdata, size):
    (tmp_path / "cut.traineddata").write_bytes((tessdata / "eng.traineddata").read_bytes()[:size])
    status, log = train(tmp_path, start=tmp_path / "cut.traineddata")
    assert status == 1 and "cut.traineddata is no model to start from" in log


def test_no_model_is_overwritten_unasked(train, tmp_path, tessdata):
    own = shutil.copy(tessdata / "eng.traineddata", tmp_path / "new.traineddata")
    assert "add --overwrite" in train(tmp_path)[1]
    assert "is the model to start from" in train(tmp_path, "--overwrite", start=own)[1]
    assert own.read_bytes() == (tessdata / "eng.traineddata").read_bytes()
