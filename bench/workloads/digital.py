"""The own text of a born-digital PDF, in user and system time, against pdftotext. Child processes count."""

import itertools
import tempfile
import textwrap
from pathlib import Path

from harness.pdf import write_typed_pdf
from harness.run import OURS, Row, Run, WrongResultError, execute, program, usage

_PAGE_COUNTS = (1, 30, 400)
_LINES_A_PAGE, _CHARACTERS_A_LINE = 54, 95
_REPEATS = 5


def _typed_pages(run: Run, count: int) -> list[list[str]]:
    text = " ".join(path.read_text("utf-8") for path in run.files("books/*.gt.txt"))
    # pdftotext drops any hyphen that ends a line, even a dash, so no line ends in one.
    lines = [line.rstrip("- ") for line in textwrap.wrap(text, _CHARACTERS_A_LINE)]
    endless = itertools.cycle(lines)
    return [list(itertools.islice(endless, _LINES_A_PAGE)) for _ in range(count)]


def _least_ms(*command: object) -> float:
    return min(usage(*command)[0] for _ in range(_REPEATS))


def measure(run: Run) -> None:
    pages = _typed_pages(run, max(_PAGE_COUNTS))
    for count in _PAGE_COUNTS:
        case = f"{count} pages"
        with tempfile.TemporaryDirectory() as folder, run.attempt(case):
            pdf = Path(folder, "typed.pdf")
            write_typed_pdf(pages[:count], pdf)
            peer = [program("pdftotext"), pdf, "-"]
            ours = [program(run.settings.command), "ocr", pdf, "--quiet"]
            words = execute(*peer).split()
            if execute(*ours).split() != words:
                raise WrongResultError("the words are not pdftotext's")
            theirs = Row("pdftotext", "cpu", "files", _least_ms(*peer), f"{len(words)} words", case)
            row = Row(OURS, "cpu", "files", _least_ms(*ours), "the same words", case)
            row.ratios["time / pdftotext"] = row.ms / theirs.ms
            run.rows += [theirs, row]
