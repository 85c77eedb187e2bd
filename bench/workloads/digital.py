"""The own text of a born-digital PDF, in user and system time, against pdftotext. Child processes count."""

import itertools
import resource
import tempfile
import textwrap
from collections.abc import Callable
from pathlib import Path

from harness.pdf import write_typed_pdf
from harness.run import OURS, Row, Run, WrongResultError, execute, module, program

_LINES_A_PAGE, _CHARACTERS_A_LINE = 54, 95
_REPEATS = 5
# The pages, and whether they are kerned.
_CASES = {
    "1 page": (1, False),
    "30 pages": (30, False),
    "400 pages": (400, False),
    "30 kerned pages": (30, True),
}


def _typed_pages(run: Run, count: int) -> list[list[str]]:
    text = " ".join(path.read_text("utf-8") for path in run.files("books/*.gt.txt"))
    endless = itertools.cycle(textwrap.wrap(text, _CHARACTERS_A_LINE))
    return [list(itertools.islice(endless, _LINES_A_PAGE)) for _ in range(count)]


def _used_ms() -> float:
    both = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return 1e3 * sum(used.ru_utime + used.ru_stime for used in both)


def _least_ms(ways: dict[str, Callable[[], object]]) -> dict[str, float]:
    """The ways take turns, so that a busy spell costs them all alike."""
    least = dict.fromkeys(ways, float("inf"))
    for _, name in itertools.product(range(_REPEATS), ways):
        start = _used_ms()
        ways[name]()
        least[name] = min(least[name], _used_ms() - start)
    return least


def _compare(run: Run, case: str, pdf: Path) -> None:
    gpuimg = module("gpuimg")
    ours = [program(run.settings.command), "ocr", pdf, "--quiet"]
    words = execute(program("pdftotext"), pdf, "-").split()
    if execute(*ours).split() != words or gpuimg.ocr(pdf).text.split() != words:
        raise WrongResultError("the words are not pdftotext's")
    out = pdf.with_suffix(".out")
    times = _least_ms(
        {
            "pdftotext": lambda: execute("pdftotext", pdf, out),
            "text": lambda: execute(*ours, "-o", out),
            "hOCR": lambda: execute(*ours, "-o", out, "--format", "hocr"),
            "Markdown": lambda: execute(*ours, "-o", out, "--format", "md"),
            "Python": lambda: gpuimg.ocr(pdf).text,
        }
    )
    theirs = Row("pdftotext", "cpu", "files", times.pop("pdftotext"), f"{len(words)} words", case)
    run.rows.append(theirs)
    for way, ms in times.items():
        row = Row(OURS, "cpu", "files", ms, "the same words", f"{case}, {way}")
        row.ratios["time / pdftotext"] = ms / theirs.ms
        run.rows.append(row)


def measure(run: Run) -> None:
    for case, (count, is_kerned) in _CASES.items():
        with tempfile.TemporaryDirectory() as folder, run.attempt(case):
            pdf = Path(folder, "typed.pdf")
            write_typed_pdf(_typed_pages(run, count), pdf, is_kerned)
            _compare(run, case, pdf)
