"""As volume, with -l eng+deu, over the time with eng alone."""

import functools
import statistics
import tempfile
from pathlib import Path

from harness.reading import Book, book_pages, ocr_command, read_pages
from harness.run import OURS, Row, Run, WrongResultError, execute, label
from harness.timing import elapsed_ms

_LANGUAGES = ("eng", "eng+deu")
_MARGIN = 0.1  # points of CER


def _time_in_turns(commands: list[list[object]], rounds: int) -> list[float]:
    for command in commands:
        execute(*command, "--pages", "1")
    times = [[elapsed_ms(functools.partial(execute, *each)) for each in commands] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*times, strict=True)]


def measure(run: Run) -> None:
    pages = book_pages(run, run.settings.pages)
    book = Book(pages, pages, pages)
    first: list[list[str]] = []
    for device, threads in run.targets():
        with tempfile.TemporaryDirectory() as folder, run.attempt(label(device, threads)):
            bases = [Path(folder, language) for language in _LANGUAGES]
            commands = [[*ocr_command(run, pages, base, device, threads), "-l", base.name] for base in bases]
            times = _time_in_turns(commands, 1 if device == "cpu" else 5)
            texts = [read_pages(base, len(pages)) for base in bases]
            if not first:
                first = texts
                (alone, _), (both, _) = scores = [book.error_rates(text) for text in texts]
                if both > alone + _MARGIN:
                    raise WrongResultError(f"a CER of {both:.3f}%, and {alone:.3f}% with eng alone")
            elif texts != first:
                raise WrongResultError("its text differs from the first device's")
            for language, ms, (_, check) in zip(_LANGUAGES, times, scores, strict=True):
                run.rows.append(Row(OURS, device, "files", ms, check, f"{book.case}, {language}", threads))
            run.rows[-1].ratios["time / eng alone"] = times[1] / times[0]
