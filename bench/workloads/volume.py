"""OCR of the book pages, in order and repeated: the whole command, to the last byte written."""

import itertools
import json
import math
import os
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.run import OURS, Row, Run, WrongResultError, execute, label, program
from harness.timing import elapsed_ms
from peers.error_rate import percent_wrong

_PAGES_A_PROCESS = 11
_WARM_UP_PAGES = 2
# A result counts if its error rate, in percent, is within this of Tesseract's; without that, below a cap.
_MARGIN = 0.1
_CAP = 10.0  # some truths lack their captions: Tesseract itself scores 8.2 on the first four pages


def _read_pages(path: Path, count: int) -> list[str]:
    pages = path.read_text("utf-8").split("\f")
    if len(pages) < count or "".join(pages[count:]).strip():
        raise WrongResultError(f"there are {len(pages)} pages of text for {count} pages")
    return pages[:count]


def _error_rates(pages: list[Path], texts: list[str]) -> tuple[float, str]:
    """Over all pages, to check by; and in words, over each page once however often it is repeated."""
    truths = [page.with_suffix(".gt.txt").read_text("utf-8") for page in pages]
    distinct = len(set(pages))
    once = percent_wrong(truths[:distinct], texts[:distinct])
    return percent_wrong(truths, texts), f"CER {once:.3f}% on {distinct} pages"


def _time_tesseract(pages: list[Path], processes: int, folder: Path) -> tuple[Row, float]:
    tesseract = program("tesseract")
    who = " ".join(execute(tesseract, "--version").split()[:2])
    size = min(_PAGES_A_PROCESS, math.ceil(len(pages) / processes))
    shares = {folder / f"share{i}": pages[i : i + size] for i in range(0, len(pages), size)}
    for base, share in shares.items():
        base.with_suffix(".list").write_text("".join(f"{page}\n" for page in share))

    def read(base: Path) -> None:
        execute(
            tesseract, base.with_suffix(".list"), base, environment={**os.environ, "OMP_THREAD_LIMIT": "1"}
        )

    with ThreadPoolExecutor(processes) as pool:
        ms = elapsed_ms(lambda: list(pool.map(read, shares)))
    texts = [
        text for base, share in shares.items() for text in _read_pages(base.with_suffix(".txt"), len(share))
    ]
    rate, check = _error_rates(pages, texts)
    return Row(who, "cpu", "files", ms, check, f"{len(pages)} pages", processes), rate


def _time_gpuimg(
    run: Run, pages: list[Path], device: str, threads: int | None, base: Path, cap: float
) -> Row:
    command, report = program(run.settings.command), base.with_suffix(".json")
    flags: list[object] = [
        "-o",
        base,
        "--device",
        device,
        "--engine",
        run.settings.engine,
        "--report",
        report,
        "--quiet",
    ]
    flags += ["--threads", threads] if threads else []
    execute(command, "ocr", *pages[:_WARM_UP_PAGES], *flags)
    ms = elapsed_ms(lambda: execute(command, "ocr", *pages, *flags))
    rate, check = _error_rates(pages, _read_pages(base.with_suffix(".txt"), len(pages)))
    if rate > cap:
        raise WrongResultError(f"a CER of {rate:.3f}% is over {cap:.3f}% (in {ms / 1e3:.1f} s)")
    ran = json.loads(report.read_text())
    return Row(
        OURS,
        device,
        "files",
        ms,
        f"{check}, {ran['engine']} on {ran['device']}",
        f"{len(pages)} pages",
        threads,
    )


def measure(run: Run) -> None:
    pages = list(itertools.islice(itertools.cycle(run.files("books/*.tif")), run.settings.pages))
    for page in set(pages):
        page.read_bytes()  # so that nobody pays for a cold disk
    cap = _CAP
    with tempfile.TemporaryDirectory() as folder:
        for processes in run.thread_counts() if run.wants("tesseract") else []:
            with run.attempt(label("tesseract", processes)):
                row, rate = _time_tesseract(pages, processes, Path(folder))
                run.rows.append(row)
                cap = rate + _MARGIN
        for device, threads in run.targets():
            if device not in ("cpu", "auto"):
                run.missing[f"OCR on {device}"] = "Tesseract runs only on the CPU"
                continue
            with run.attempt(label(device, threads)):
                run.rows.append(_time_gpuimg(run, pages, device, threads, Path(folder, "volume"), cap))
