"""The volume's pages as grey JPEGs in one PDF, to text and a searchable PDF. Tesseract gets the JPEGs."""

import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from harness.pdf import save_jpeg, write_pdf
from harness.reading import Book, book_pages, time_book
from harness.run import Run


def measure(run: Run) -> None:
    pages = book_pages(run, run.settings.pages)
    distinct = sorted(set(pages))
    with tempfile.TemporaryDirectory() as name, ThreadPoolExecutor() as pool:
        folder = Path(name)
        saved = dict(zip(distinct, pool.map(lambda page: save_jpeg(page, folder), distinct), strict=True))
        jpegs = [saved[page] for page in pages]
        write_pdf(jpegs, folder / "book.pdf")
        time_book(run, Book(pages, [jpeg[0] for jpeg in jpegs], [folder / "book.pdf"], to_pdf=True))
