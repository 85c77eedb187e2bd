"""The whole `gpuimg canny` command on a 512^2 PNG."""

import json
import tempfile
from pathlib import Path

from harness.checks import check_equal
from harness.run import OURS, Row, Run, execute, program
from harness.timing import median_ms
from peers import opencv

_LOW, _HIGH = 50, 150


def _time_command(run: Run, device: str, folder: Path) -> Row:
    source, target, report = run.files("photos/camera.png")[0], folder / "edges.png", folder / "report.json"
    command = [program(run.settings.command), "canny", source, target, "--low", _LOW, "--high", _HIGH]
    command += ["--device", device]
    execute(*command, "--report", report)
    check = check_equal(opencv.read_grey(target), opencv.load().Canny(opencv.read_grey(source), _LOW, _HIGH))
    ms = median_ms(lambda _: execute(*command), run.settings.seconds)
    return Row(OURS, device, "files", ms, f"{check}, on {json.loads(report.read_text())['device']}")


def measure(run: Run) -> None:
    for device in dict.fromkeys(["auto", *run.settings.devices]):
        with run.attempt(device), tempfile.TemporaryDirectory() as folder:
            run.rows.append(_time_command(run, device, Path(folder)))
