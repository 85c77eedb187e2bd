"""gpuimg and Tesseract on the same pages with the same flags: one thread, in user and system time."""

import json
import tempfile
from collections.abc import Callable, Sequence
from pathlib import Path

from peers.error_rate import percent_wrong

from .reading import ocr_command, read_pages, tesseract_name
from .run import OURS, Row, Run, WrongResultError, program, usage

_REPEATS = 3
# A result counts if its error rate is at most this factor of Tesseract's, or this many points above it.
_WORSE_BY = 1.1
_MARGIN = 0.1


def compare(
    run: Run, case: str, pages: list[Path], flags: Sequence[str], prepare: Callable[[str], str] = str
) -> None:
    """Each page has its truth beside it. `prepare` is applied to the truth and to both texts."""
    truths = [prepare(page.with_suffix(".gt.txt").read_text("utf-8")) for page in pages]

    def row_of(who: str, ms: float, base: Path) -> tuple[Row, float]:
        rate = percent_wrong(truths, [prepare(text) for text in read_pages(base, len(pages))])
        return Row(who, "cpu", "files", ms, f"CER {rate:.2f}% on {len(pages)} pages", case, threads=1), rate

    with tempfile.TemporaryDirectory() as folder:
        base = Path(folder, "ours")
        command = [*ocr_command(run, pages, base, "cpu", 1), *flags]
        row, rate = row_of(OURS, sorted(usage(*command)[0] for _ in range(_REPEATS))[_REPEATS // 2], base)
        row.check += ", " + json.loads(base.with_suffix(".json").read_text())["engine"]
        if run.wants("tesseract"):
            base, listing = Path(folder, "peer"), Path(folder, "list")
            listing.write_text("".join(f"{page}\n" for page in pages))
            ms, _ = usage("env", "OMP_THREAD_LIMIT=1", program("tesseract"), listing, base, *flags)
            peer, peer_rate = row_of(tesseract_name(), ms, base)
            run.rows.append(peer)
            if rate > max(_WORSE_BY * peer_rate, peer_rate + _MARGIN):
                raise WrongResultError(f"a CER of {rate:.2f}%, and {peer_rate:.2f}% in Tesseract")
            if peer_rate > 0:
                row.ratios["errors / tesseract"] = rate / peer_rate
        run.rows.append(row)
