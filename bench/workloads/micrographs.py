"""The call with no options on real micrographs: clean, striped, and with stripes added to a known truth."""

import json
import statistics
import time
from pathlib import Path

import gpuimg
import numpy as np

from harness.checks import Array, psnr
from harness.run import OURS, Row, Run, WrongResultError
from peers import opencv

_LEAST_CLEAN, _LEAST_LEAD = 45.0, 3.5  # dB
_CROPS = 8  # of each clean image


class _Denoiser:
    def __init__(self, device: str) -> None:
        self._device = device
        self._times: list[float] = []
        self.report = gpuimg.Report()

    def __call__(self, image: Array) -> Array:
        start = time.perf_counter()
        result = gpuimg.denoise(image, device=self._device, report=self.report)
        self._times.append((time.perf_counter() - start) * 1e3)
        return np.asarray(result)

    def row(self, case: str, check: str, parts: dict[str, float]) -> Row:
        return Row(OURS, self._device, "host", statistics.median(self._times), check, case, parts=parts)


def _read(path: Path) -> Array:
    cv2 = opencv.load()
    return np.asarray(cv2.imread(str(path), cv2.IMREAD_ANYDEPTH))


def _score(result: Array, truth: Array) -> float:
    return psnr(result, truth, float(truth.max()) - float(truth.min()) or 1)


def _crop(image: Array, random: np.random.Generator) -> Array:
    height, width = (int(side * random.uniform(0.35, 0.8)) for side in image.shape)
    top, left = random.integers(image.shape[0] - height), random.integers(image.shape[1] - width)
    return image[top : top + height, left : left + width]


def _clean_row(run: Run, denoise: _Denoiser) -> Row:
    images = {path.name: _read(path) for path in run.files("micrographs/clean/*")}
    scores = {name: _score(denoise(image), image) for name, image in images.items()}
    if (worst := min(scores.values())) < _LEAST_CLEAN:
        raise WrongResultError(f"a clean image falls to {worst:.1f} dB")
    random = np.random.default_rng(2026)
    crops = [_crop(image, random) for image in images.values() for _ in range(_CROPS)]
    harmed = sum(_score(denoise(crop), crop) < _LEAST_CLEAN for crop in crops)
    check = f"the worst {worst:.0f} dB; {harmed} of {len(crops)} crops under {_LEAST_CLEAN:.0f}"
    return denoise.row(f"{len(images)} clean", check, scores)


def _striped_row(run: Run, denoise: _Denoiser) -> Row:
    scores, kinds = {}, []
    for path in run.files("micrographs/striped/*"):
        image = _read(path)
        scores[path.name] = _score(denoise(image), image)
        kinds.append(str(denoise.report["kind"]))
    check = ", ".join(f"{kinds.count(kind)} {kind}" for kind in sorted(set(kinds)))
    return denoise.row(f"{len(kinds)} striped", check, scores)


def _pairs_row(run: Run, denoise: _Denoiser) -> Row:
    index = run.files("micrographs/pairs/cases.json")[0]
    scores, leads = {}, []
    for name, known in json.loads(index.read_text())["cases"].items():
        striped, truth = (_read(index.with_name(f"{name}_{part}.tif")) for part in ("in", "truth"))
        scores[name] = _score(denoise(striped), truth)
        if scores[name] < known["input"]:
            raise WrongResultError(f"{name} is made worse")
        leads.append(scores[name] - known["peer"])
    wins, mean = sum(lead > 0 for lead in leads), statistics.mean(leads)
    check = f"beats the tuned peer on {wins}, by {mean:.1f} dB in the mean"
    if mean < _LEAST_LEAD:
        raise WrongResultError(f"it only {check}")
    return denoise.row(f"{len(leads)} pairs", check, scores)


def measure(run: Run) -> None:
    for device in run.settings.devices:
        for part, row in (("clean", _clean_row), ("striped", _striped_row), ("pairs", _pairs_row)):
            with run.attempt(f"{part}, {device}"):
                run.rows.append(row(run, _Denoiser(device)))
