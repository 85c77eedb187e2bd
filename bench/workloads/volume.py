"""OCR of the book pages, in order and repeated: the whole command, to the last byte written."""

from harness.reading import Book, book_pages, time_book
from harness.run import Run


def measure(run: Run) -> None:
    pages = book_pages(run, run.settings.pages)
    time_book(run, Book(pages, pages, pages))
