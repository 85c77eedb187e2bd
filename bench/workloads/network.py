"""The recogniser's network alone, with cropping and scaling: the time for one line of 36 x 1200 pixels."""

import json
import tempfile
from pathlib import Path

import numpy as np

from harness.checks import Array
from harness.reading import ONE_THREAD, ocr_command, read_pages, tesseract_name
from harness.run import OURS, Row, Run, WrongResultError, execute, label, module, program
from harness.timing import elapsed_ms
from peers import cudnn
from peers.error_rate import percent_wrong

_HEIGHT, _WIDTH = 36, 1200
_STEPS = _WIDTH // 3
_DISTINCT = 72
_LINES_ON_A_CORE, _LINES_ON_A_GPU = 720, 16848
_RAW_LINE = 13
_UNCOMPRESSED = 1
_MARGIN = 1.0  # percent of characters in which we may differ from the truth more than Tesseract does


def _set_line(words: list[str]) -> tuple[Array, str]:
    """Takes as many of the words as fit."""
    cv2 = module("cv2")
    font, scale, weight = cv2.FONT_HERSHEY_COMPLEX, 2.4, 4
    text = words.pop()
    while cv2.getTextSize(f"{text} {words[-1]}", font, scale, weight)[0][0] < 3 * _WIDTH - 30:
        text += " " + words.pop()
    large = np.full((3 * _HEIGHT, 3 * _WIDTH), 255, np.uint8)
    cv2.putText(large, text, (15, 75), font, scale, 0, weight)
    return cv2.resize(large, (_WIDTH, _HEIGHT), interpolation=cv2.INTER_AREA), text


def _write_lines(run: Run, folder: Path) -> tuple[list[Array], list[str]]:
    prose = " ".join(path.read_text("utf-8") for path in run.files("books/*.gt.txt")[:20])
    words = [word for word in reversed(prose.split()) if word.isascii()]
    images, truths = zip(*(_set_line(words) for _ in range(_DISTINCT)), strict=True)
    cv2 = module("cv2")
    cv2.imwritemulti(str(folder / "lines.tif"), images, [cv2.IMWRITE_TIFF_COMPRESSION, _UNCOMPRESSED])
    return list(images), list(truths)


def _time_tesseract(folder: Path, images: list[Array], truths: list[str]) -> tuple[Row, float]:
    """Its start is taken off: that is the time for a file of one line, less that line."""
    tesseract = program("tesseract")
    module("cv2").imwrite(str(folder / "one.tif"), images[0])

    def read(name: str) -> float:
        flags = ["--psm", _RAW_LINE, "-c", "tessedit_do_invert=0"]
        return elapsed_ms(
            lambda: execute(tesseract, folder / name, folder / "peer", *flags, environment=ONE_THREAD)
        )

    start = min(read("one.tif"), read("one.tif"))
    ms = (read("lines.tif") - start) / (_DISTINCT - 1)
    rate = percent_wrong(truths, read_pages(folder / "peer", _DISTINCT))
    return Row(tesseract_name(), "cpu", "host", ms, f"CER {rate:.2f}%", threads=1), rate


def _time_gpuimg(run: Run, folder: Path, device: str, truths: list[str], cap: float) -> tuple[Row, list[str]]:
    """On a GPU, its kernels: one thread keeps one batch there at a time, so their times add up.

    On the CPU, all of the call, since decoding and the search cannot be taken out of Tesseract's time either.
    """
    lines = _LINES_ON_A_CORE if device == "cpu" else _LINES_ON_A_GPU
    files = [folder / "lines.tif"] * (lines // _DISTINCT)
    networks, calls = [], []
    for _ in range(3):
        execute(*ocr_command(run, files, folder / "ours", device, 1), "--psm", _RAW_LINE)
        report = json.loads((folder / "ours.json").read_text())
        networks.append(report["network_ms"] * _STEPS / report["steps"])
        calls.append(report["compute_ms"] / lines)
    texts = read_pages(folder / "ours", lines)
    if texts != texts[:_DISTINCT] * len(files):
        raise WrongResultError("a line was read in two ways")
    if (rate := percent_wrong(truths, texts[:_DISTINCT])) > cap:
        raise WrongResultError(f"a CER of {rate:.2f}% is over {cap:.2f}%")
    network = float(np.median(networks))
    check = f"CER {rate:.2f}%, network {1e3 / network:,.0f} lines a second"
    memory, threads, ms = ("host", 1, float(np.median(calls))) if device == "cpu" else ("card", None, network)
    return Row(OURS, device, memory, ms, check, threads=threads), texts[:_DISTINCT]


def measure(run: Run) -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        images, truths = _write_lines(run, folder)
        cap = 10.0
        if run.wants("tesseract"):
            with run.attempt("tesseract"):
                row, rate = _time_tesseract(folder, images, truths)
                run.rows.append(row)
                cap = rate + _MARGIN
        for device in run.cuda_devices if run.wants("cudnn") else []:
            with run.attempt(f"cudnn on {device}"):
                who, ms = cudnn.time_a_line(device, _HEIGHT, _WIDTH)
                run.rows.append(
                    Row(who, device, "card", ms, f"random weights, {1e3 / ms:,.0f} lines a second")
                )
        first: list[str] = []
        for device in (device for device in run.settings.devices if device != "auto"):
            with run.attempt(label(device, None)):
                row, texts = _time_gpuimg(run, folder, device, truths, cap)
                first = first or texts
                if texts != first:
                    raise WrongResultError("its text differs from the first device's")
                run.rows.append(row)
