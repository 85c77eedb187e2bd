"""gpuimg-train on the real lines of --lines: the time of one line, and a whole training with the defaults."""

import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness.run import OURS, MissingError, Row, Run, WrongResultError, execute, module, program, usage

_SHAPE = "[1,36,0,1Ct3,3,16Mp3,3Lfys48Lfx96Lrx96Lfx192O1c1]"  # of eng
_PEERS_LINES = 60
_PEERS_ITERATIONS = 20, 140  # the difference leaves out its start
_STEPS = {"cuda": 200, "cpu": 20}
_BATCHES = {"cuda": (256, 512), "cpu": (16,)}
_MOST_ERRORS_LEFT = 0.5


def _stock_model() -> Path:
    listing = execute(program("tesseract"), "--list-langs")
    return Path(listing.split('"')[1], "eng.traineddata")


def _train(lines: Path, output: Path, device: str, *options: object) -> str:
    command = [
        sys.executable,
        "-m",
        "gpuimg.train",
        "--from",
        _stock_model(),
        "-o",
        output,
        lines,
        "--overwrite",
    ]
    words = [str(word) for word in (*command, "--device", device, *options)]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise WrongResultError(done.stderr.strip()[-400:])
    return done.stderr


def _errors(log: str) -> tuple[float, float]:
    before, after = map(float, re.findall(r"errors (?:before|after): ([\d.]+)%", log))
    return before, after


def _time_a_line(lines: Path, output: Path, device: str, batch: int) -> Row:
    log = _train(lines, output, device, "--steps", _STEPS[device.partition(":")[0]], "--batch", batch)
    speeds = sorted(float(speed.replace(",", "")) for speed in re.findall(r"([\d,]+) lines/s", log))
    speed = speeds[len(speeds) // 2]
    check = "{:,.0f} lines a second; errors from {}% to {}%".format(speed, *_errors(log))
    return Row(OURS, device, "files", 1e3 / speed, check, "a line", frames=batch)


def _time_whole(lines: Path, output: Path, device: str) -> Row:
    start = time.perf_counter()
    before, after = _errors(_train(lines, output, device))
    if after > _MOST_ERRORS_LEFT * before:
        raise WrongResultError(f"the errors went only from {before}% to {after}%")
    ms = (time.perf_counter() - start) * 1e3
    return Row(OURS, device, "files", ms, f"errors from {before}% to {after}%", "the command")


def _peers_sample(truth: Path, folder: Path) -> Path:
    name = truth.name.removesuffix(".gt.txt")
    source = next(path for path in sorted(truth.parent.glob(f"{name}.*")) if path != truth)
    with module("PIL.Image").open(source) as image:
        image.save(folder / f"{name}.png")
        box = f"0 0 {image.width} {image.height} 0"
    (folder / f"{name}.box").write_text(f"WordStr {box} #{truth.read_text().strip()}\n\t {box}\n")
    execute(
        program("tesseract"),
        folder / f"{name}.png",
        folder / name,
        "--psm",
        13,
        "-c",
        "tessedit_train_line_recognizer=1",
    )
    return folder / f"{name}.lstmf"


def _time_lstmtraining(truths: list[Path], characters: Path, folder: Path) -> Row:
    """It refuses int8 models, so it trains a new network of the same shape."""
    listing = folder / "samples.txt"
    spread = truths[:: max(len(truths) // _PEERS_LINES, 1)]
    listing.write_text("".join(f"{_peers_sample(truth, folder)}\n" for truth in spread))
    command = ["env", "OMP_THREAD_LIMIT=1", program("lstmtraining"), "--traineddata", characters]
    command += ["--net_spec", _SHAPE, "--train_listfile", listing]
    few, many = (
        usage(*command, "--model_output", folder / f"peer{count}", "--max_iterations", count)[0]
        for count in _PEERS_ITERATIONS
    )
    ms = (many - few) / (_PEERS_ITERATIONS[1] - _PEERS_ITERATIONS[0])
    return Row("lstmtraining", "cpu", "files", ms, f"{1e3 / ms:.1f} lines a second", "a line", threads=1)


def measure(run: Run) -> None:
    lines = run.settings.lines
    if lines is None or not (truths := sorted(lines.glob("*.gt.txt"))):
        raise MissingError("no lines; pass --lines with a folder of images and their .gt.txt files")
    module("torch")
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "tuned.traineddata")
        for device in run.cuda_devices or ["cpu"]:
            with run.attempt(device):
                if device != "cpu":
                    run.rows.append(_time_whole(lines, output, device))
                for batch in _BATCHES[device.partition(":")[0]]:
                    run.rows.append(_time_a_line(lines, output, device, batch))
        if run.wants("tesseract") and output.exists():
            with run.attempt("lstmtraining"):
                run.rows.append(_time_lstmtraining(truths, output, Path(folder)))
