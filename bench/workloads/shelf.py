"""The command's peak memory on ten times the volume's pages, over that on the volume."""

import tempfile
import time
from pathlib import Path

from harness.reading import book_pages, ocr_command, read_pages
from harness.run import OURS, Row, Run, WrongResultError, label, peak_memory

_TIMES = 10


def measure(run: Run) -> None:
    pages = book_pages(run, run.settings.pages)
    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder, "shelf")
        for device, threads in run.targets():
            with run.attempt(label(device, threads)):
                small = peak_memory(*ocr_command(run, pages, base, device, threads))
                texts = read_pages(base, len(pages))
                start = time.perf_counter()
                large = peak_memory(*ocr_command(run, pages * _TIMES, base, device, threads))
                ms = (time.perf_counter() - start) * 1e3
                if read_pages(base, len(pages) * _TIMES) != texts * _TIMES:
                    raise WrongResultError("a page was read in two ways")
                check = f"{large / 2**20:.0f} MiB, against {small / 2**20:.0f}"
                row = Row(OURS, device, "files", ms, check, f"{len(pages) * _TIMES} pages", threads)
                row.ratios[f"memory / {len(pages)} pages"] = large / small
                run.rows.append(row)
