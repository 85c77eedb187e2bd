"""The command's CPU time and peak memory on a usual job, and on one ten times as large."""

import functools
import itertools
import tempfile
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from harness.checks import Array, check_equal
from harness.pdf import save_jpeg, write_pdf
from harness.reading import book_pages, read_pages
from harness.run import OURS, Row, Run, WrongResultError, module, program, usage
from peers import opencv

_TIMES = 10
_ROUNDS, _LONG_MS = 3, 2000
_SIDE, _FRAME_SIDE, _FRAMES = 2048, 512, 50
_PAGES = 10
_PAPER = (3300, 2550)
_LOW, _HIGH = 50, 150
_DENOISE = ("--gabor", "10,0.5,100,0", "--iterations", 10, "--boundary", "periodic")
_MOST_NOISE_TEXT = 100  # characters on a usual page


@dataclass(frozen=True)
class _Job:
    words: list[object]
    check: Callable[[], str]


def _tiled(image: Array, times: int) -> Array:
    return np.tile(image, (2, times // 2)) if times > 1 else image


def _images(run: Run, folder: Path, times: int, *, verb: str, by_frames: bool) -> _Job:
    """Copies of a photo, side by side or as frames. With a periodic boundary, denoising gives copies too."""
    tifffile, side = module("tifffile"), _FRAME_SIDE if by_frames else _SIDE
    photo = opencv.grey_photo(run.files("photos/*.jpg")[0], side, side)
    source, target = folder / "in.tif", folder / f"{verb}{times}.tif"
    image = np.stack([photo] * _FRAMES * times) if by_frames else _tiled(photo, times)
    tifffile.imwrite(source, image, photometric="minisblack")

    def last(path: Path) -> Array:
        return np.asarray(tifffile.imread(path, key=-1))

    def check() -> str:
        if verb == "canny":
            return check_equal(last(target), opencv.load().Canny(last(source), _LOW, _HIGH))
        steps = np.abs(last(target)[-side:, -side:].astype(int) - last(folder / "denoise1.tif")).max()
        if steps > 1:
            raise WrongResultError(f"a copy differs by {steps} steps")
        return "the copies agree"

    flags = ("--low", _LOW, "--high", _HIGH) if verb == "canny" else _DENOISE
    return _Job([verb, source, target, *flags], check)


def _book(run: Run, folder: Path, times: int, *, kind: str) -> _Job:
    usual = book_pages(run, _PAGES)
    source, base = folder / f"book.{kind}", folder / "read"
    if kind == "list":
        source.write_text("".join(f"{page}\n" for page in usual * times))
    elif kind == "pdf":
        write_pdf([save_jpeg(page, folder) for page in usual] * times, source)
    else:
        first, *rest = [module("PIL.Image").open(page) for page in usual] * times
        first.save(source, save_all=True, append_images=rest, compression="group4")

    def check() -> str:
        texts = read_pages(base, _PAGES * times)
        if texts != texts[:_PAGES] * times or not any(texts):
            raise WrongResultError("a page was read in two ways, or none was read")
        return "the text repeats"

    return _Job(["ocr", source, "-o", base, "--format", "txt,pdf" if kind == "pdf" else "txt"], check)


def _page(run: Run, folder: Path, times: int, *, black: float | None) -> _Job:
    """Copies of a book's page side by side, or noise with that share of black."""
    source, base = folder / "page.tif", folder / f"page{times}"
    if black is None:
        page = _tiled(opencv.read_grey(book_pages(run, _PAGES)[-1]), times)
    else:
        shape = [round(side * times**0.5) for side in _PAPER]
        page = (np.random.default_rng(1).random(shape, np.float32) >= black) * np.uint8(255)
    module("tifffile").imwrite(source, page)

    def check() -> str:
        usual, read = (len(read_pages(path, 1)[0]) for path in (folder / "page1", base))
        if read > _MOST_NOISE_TEXT * times if black else not 0.9 * usual < read / times < 1.1 * usual:
            raise WrongResultError(f"{read} characters were read")
        return f"{read} characters"

    return _Job(["ocr", source, "-o", base], check)


def _cases() -> dict[str, Callable[[Run, Path, int], _Job]]:
    cases: dict[str, Callable[[Run, Path, int], _Job]] = {}
    for verb, by_frames in itertools.product(("canny", "denoise"), (False, True)):
        name = f"{verb}, {'frames' if by_frames else 'pixels'}"
        cases[name] = functools.partial(_images, verb=verb, by_frames=by_frames)
    for kind in ("list", "tif", "pdf"):
        cases[f"ocr, pages of a {kind}"] = functools.partial(_book, kind=kind)
    for black in (None, 0.2, 0.35, 0.5):
        name = f"ocr, pixels of {f'{black:.0%} noise' if black else 'text'}"
        cases[name] = functools.partial(_page, black=black)
    return cases


def _cost(run: Run, job: _Job) -> tuple[float, int]:
    """On one thread, whose time is all work: idle threads spin."""
    command = [program(run.settings.command), *job.words, "--device", "cpu", "--threads", 1, "--quiet"]
    costs = [usage(*command)]
    while len(costs) < _ROUNDS and costs[0][0] < _LONG_MS:
        costs.append(usage(*command))
    return min(costs)


def measure(run: Run) -> None:
    for case, make in _cases().items():
        with run.attempt(case), tempfile.TemporaryDirectory() as folder:
            usual_ms, usual_bytes = _cost(run, make(run, Path(folder), 1))
            job = make(run, Path(folder), _TIMES)
            ms, peak = _cost(run, job)
            usual = f"usual {usual_ms:.0f} ms, {usual_bytes / 2**20:.0f} MiB"
            check = f"{job.check()}; {peak / 2**20:.0f} MiB; {usual}"
            ratios = {"time / usual": ms / usual_ms, "memory / usual": peak / usual_bytes}
            run.rows.append(Row(OURS, "cpu", "files", ms, check, case, 1, ratios=ratios))
