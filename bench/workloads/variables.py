"""OCR of book pages with each variable and page mode that the fast engine takes, on one thread."""

import functools
import re
import string
import tempfile
from pathlib import Path

from harness.run import Run
from harness.same_flags import compare

_PAGES = 6  # spread over the books
_LISTED = string.ascii_letters + string.digits + " .,-"


def measure(run: Run) -> None:
    books = run.files("books/*.tif")
    pages = books[len(books) // _PAGES // 2 :: max(len(books) // _PAGES, 1)][:_PAGES]
    with tempfile.TemporaryDirectory() as folder:
        words, patterns = Path(folder, "words"), Path(folder, "patterns")
        truth = " ".join(page.with_suffix(".gt.txt").read_text("utf-8") for page in pages)
        words.write_text("\n".join(sorted(set(re.findall(r"[A-Z][a-z]{3,}", truth)))) + "\n")
        patterns.write_text("1\\d\\d\\d\n\\A\\A-\\d\\*\n")
        # The flags, and the characters that do not count.
        cases = {
            "eng+deu": (["-l", "eng+deu"], ""),
            "eng+rus": (["-l", "eng+rus"], ""),
            "white list": (["-c", f"tessedit_char_whitelist={_LISTED}"], r"[^A-Za-z0-9\s.,-]"),
            "black list": (["-c", "tessedit_char_blacklist=|_~;"], "[|_~;]"),
            "wide spaces": (["-c", "preserve_interword_spaces=1"], ""),
            "user words": (["-c", f"user_words_file={words}", "-c", f"user_patterns_file={patterns}"], ""),
            "no dictionary": (["-c", "load_system_dawg=0", "-c", "load_freq_dawg=0"], ""),
            "a default": (["-c", "textord_heavy_nr=0"], ""),
            **{f"mode {mode}": (["--psm", str(mode)], "") for mode in (1, 11, 12)},
        }
        for case, (flags, unlisted) in cases.items():
            with run.attempt(case):
                compare(run, case, pages, flags, functools.partial(re.sub, unlisted, ""))
