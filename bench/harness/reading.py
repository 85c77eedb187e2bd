"""What the OCR workloads share: a book, read by Tesseract and by the command, and checked."""

import itertools
import json
import math
import os
import tempfile
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from peers.error_rate import percent_wrong

from .run import OURS, Row, Run, WrongResultError, execute, label, program
from .timing import elapsed_ms, median_ms

ONE_THREAD = {**os.environ, "OMP_THREAD_LIMIT": "1"}

_PAGES_A_PROCESS = 11
_SECONDS = 1.0
# A result counts if its error rate, in percent, is within this of Tesseract's; without that, below a cap.
_MARGIN = 0.1
_CAP = 10.0  # some truths lack their captions: Tesseract itself scores 8.2 on the first four pages


@dataclass(frozen=True)
class Book:
    originals: list[Path]  # each with its truth beside it
    images: list[Path]  # what Tesseract reads
    inputs: list[Path]  # what gpuimg reads
    to_pdf: bool = False  # besides the text

    @property
    def case(self) -> str:
        return f"{len(self.originals)} pages"

    def error_rates(self, texts: list[str]) -> tuple[float, str]:
        """Over all pages, to check by; and in words, over each page once however often it is repeated."""
        truths = [page.with_suffix(".gt.txt").read_text("utf-8") for page in self.originals]
        distinct = len(set(self.originals))
        once = percent_wrong(truths[:distinct], texts[:distinct])
        return percent_wrong(truths, texts), f"CER {once:.3f}% on {distinct} pages"


def book_pages(run: Run, count: int) -> list[Path]:
    pages = list(itertools.islice(itertools.cycle(run.files("books/*.tif")), count))
    for page in set(pages):
        page.read_bytes()  # so that nobody pays for a cold disk
    return pages


def read_pages(base: Path, count: int) -> list[str]:
    pages = base.with_suffix(".txt").read_text("utf-8").split("\f")
    if len(pages) < count or "".join(pages[count:]).strip():
        raise WrongResultError(f"there are {len(pages)} pages of text for {count} pages")
    return pages[:count]


def tesseract_name() -> str:
    return " ".join(execute(program("tesseract"), "--version").split()[:2])


def ocr_command(
    run: Run, inputs: Sequence[Path], base: Path, device: str, threads: int | None
) -> list[object]:
    """It writes BASE.txt, and its report to BASE.json."""
    flags = ["-o", base, "--device", device, "--engine", run.settings.engine, "--quiet"]
    flags += ["--report", base.with_suffix(".json"), *(["--threads", threads] if threads else [])]
    return [program(run.settings.command), "ocr", *inputs, *flags]


def _time_tesseract(book: Book, processes: int, folder: Path) -> tuple[Row, float]:
    tesseract, pages = program("tesseract"), book.images
    size = min(_PAGES_A_PROCESS, math.ceil(len(pages) / processes))
    shares = {folder / f"share{i}": pages[i : i + size] for i in range(0, len(pages), size)}
    for base, share in shares.items():
        base.with_suffix(".list").write_text("".join(f"{page}\n" for page in share))
    flags = ["-c", "tessedit_create_txt=1", "-c", "tessedit_create_pdf=1"] if book.to_pdf else []

    def read(base: Path) -> None:
        execute(tesseract, base.with_suffix(".list"), base, *flags, environment=ONE_THREAD)

    with ThreadPoolExecutor(processes) as pool:
        ms = elapsed_ms(lambda: list(pool.map(read, shares)))
    rate, check = book.error_rates(
        [text for base, share in shares.items() for text in read_pages(base, len(share))]
    )
    return Row(tesseract_name(), "cpu", "files", ms, check, book.case, processes), rate


def _time_gpuimg(run: Run, book: Book, device: str, threads: int | None, base: Path) -> tuple[Row, list[str]]:
    command = ocr_command(run, book.inputs, base, device, threads)
    command += ["--format", "txt,pdf"] if book.to_pdf else []
    execute(*command, "--pages", f"1-{min(2, len(book.images))}")
    ms = median_ms(lambda _: execute(*command), _SECONDS)
    if book.to_pdf and base.with_suffix(".pdf").stat().st_size < sum(i.stat().st_size for i in book.images):
        raise WrongResultError("the PDF is smaller than its images")
    ran = json.loads(base.with_suffix(".json").read_text())
    row = Row(OURS, device, "files", ms, f"{ran['engine']} on {ran['device']}", book.case, threads)
    return row, read_pages(base, len(book.images))


def time_book(run: Run, book: Book) -> None:
    cap = _CAP
    with tempfile.TemporaryDirectory() as folder:
        for processes in run.thread_counts() if run.wants("tesseract") else []:
            with run.attempt(label("tesseract", processes)):
                row, rate = _time_tesseract(book, processes, Path(folder))
                run.rows.append(row)
                cap = rate + _MARGIN
        first: list[str] = []
        on_cpu = None
        for device, threads in run.targets():
            with run.attempt(label(device, threads)):
                row, texts = _time_gpuimg(run, book, device, threads, Path(folder, "volume"))
                if not first:
                    rate, check = book.error_rates(texts)
                    if rate > cap:
                        raise WrongResultError(
                            f"a CER of {rate:.3f}% is over {cap:.3f}% (in {row.ms:.0f} ms)"
                        )
                    first = texts
                elif texts != first:
                    raise WrongResultError("its text differs from the first device's")
                row.check = f"{check}, {row.check}"
                if device == "cpu":
                    on_cpu = row
                elif on_cpu:
                    row.ratios[f"speed / {label('cpu', on_cpu.threads)}"] = on_cpu.ms / row.ms
                run.rows.append(row)
