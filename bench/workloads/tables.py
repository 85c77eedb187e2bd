"""Tables: cells of drawn ones, the structure of real ones, false ones in books, and the time of Markdown."""

import json
import statistics
import tempfile
from pathlib import Path
from typing import Any

from harness.drawn_tables import draw_table
from harness.run import OURS, Row, Run, WrongResultError, execute, program, usage
from harness.table_truths import icdar_tables, pubtables_table, pubtabnet_tables
from peers.table_score import Cell, best_match, cells_right, structure_similarity, tables_of

_SEEDS = range(3000, 3096)
_LEAST_CELLS = 97.0  # percent
_LEAST_SIMILARITY = 0.8
_MOST_FALSE_PAGES = 1
_REPEATS = 5
_MOST_TIMED_FILES = 50
_SCAN_DPI = 200
_TIMED = {
    "md, books": ["books/*.tif"],
    "md, documents": [f"documents/{kind}/*.[jp][pn]g" for kind in ("tables", "office", "magazines")],
    "md, own text": ["icdar2013/*.pdf"],
}


def _command(run: Run, inputs: list[Path], base: Path, kind: str) -> list[object]:
    flags = ["-o", base, "--format", kind, "--device", "cpu", "--engine", run.settings.engine, "--quiet"]
    return [program(run.settings.command), "ocr", *inputs, *flags, "--threads", 1]


def _read(run: Run, inputs: list[Path], folder: Path) -> tuple[float, list[Any]]:
    ms, _ = usage(*_command(run, inputs, folder / "read", "json"))
    return ms, json.loads((folder / "read.json").read_text("utf-8"))["pages"]


def _add(run: Run, case: str, ms: float, check: str, is_right: bool = True) -> None:
    if not is_right:
        raise WrongResultError(check)
    run.rows.append(Row(OURS, "cpu", "files", ms, check, case, threads=1))


def _drawn(run: Run, case: str, folder: Path) -> None:
    truths, paths = [], [folder / f"{seed}.tif" for seed in _SEEDS]
    for seed, path in zip(_SEEDS, paths, strict=True):
        page, cells = draw_table(seed, is_scanned="scan" in case)
        page.save(path)
        truths.append(cells)
    ms, pages = _read(run, paths, folder)
    found = [best_match(truth, tables_of(page)) for truth, page in zip(truths, pages, strict=True)]
    count = sum(map(len, truths))
    share = 100 * sum(map(cells_right, truths, found)) / count
    _add(run, case, ms, f"{share:.2f}% of {count} cells right and in place", share >= _LEAST_CELLS)


def _add_similarity(run: Run, case: str, ms: float, pairs: list[tuple[list[Cell], Any]]) -> None:
    mean = statistics.mean(
        structure_similarity(truth, best_match(truth, tables_of(page))) for truth, page in pairs
    )
    _add(run, case, ms, f"TEDS-S {mean:.3f} on {len(pairs)} tables", mean >= _LEAST_SIMILARITY)


def _icdar(run: Run, case: str, folder: Path) -> None:
    total, pairs = 0.0, []
    for path in run.files("icdar2013/*-str.xml"):
        pdf, tables = path.with_name(path.name.replace("-str.xml", ".pdf")), icdar_tables(path)
        if "pixels" in case:
            numbers = sorted({number for number, _ in tables})
            for n in numbers:
                execute(
                    program("pdftoppm"),
                    "-r",
                    _SCAN_DPI,
                    "-f",
                    n,
                    "-l",
                    n,
                    "-singlefile",
                    pdf,
                    folder / str(n),
                )
            ms, pages = _read(run, [folder / f"{n}.ppm" for n in numbers], folder)
            pairs += [(cells, pages[numbers.index(number)]) for number, cells in tables]
        else:
            ms, pages = _read(run, [pdf], folder)
            pairs += [(cells, pages[number - 1]) for number, cells in tables]
        total += ms
    _add_similarity(run, case, total, pairs)


def _pubtabnet(run: Run, case: str, folder: Path) -> None:
    path = run.files("pubtabnet/*.json")[0]
    truths = pubtabnet_tables(path)
    ms, pages = _read(run, [path.with_name(name) for name in truths], folder)
    _add_similarity(run, case, ms, list(zip(truths.values(), pages, strict=True)))


def _pubtables(run: Run, case: str, folder: Path) -> None:
    paths = run.files("pubtables/*.xml")
    ms, pages = _read(run, [path.with_suffix(".jpg") for path in paths], folder)
    _add_similarity(run, case, ms, list(zip(map(pubtables_table, paths), pages, strict=True)))


def _books(run: Run, case: str, folder: Path) -> None:
    ms, pages = _read(run, run.files("books/*.tif"), folder)
    names = [Path(page["source"]).name for page in pages if tables_of(page)]
    _add(
        run,
        case,
        ms,
        f"{len(names)} of {len(pages)} pages have a table {names}",
        len(names) <= _MOST_FALSE_PAGES,
    )


def _time_markdown(run: Run, case: str, folder: Path) -> None:
    inputs = [path for pattern in _TIMED[case] for path in run.files(pattern)][:_MOST_TIMED_FILES]
    rounds = [
        [usage(*_command(run, inputs, folder / "timed", kind))[0] for kind in ("txt", "md")]
        for _ in range(_REPEATS)
    ]
    text, markdown = map(min, zip(*rounds, strict=True))
    _add(run, case, markdown, f"{len(inputs)} files")
    run.rows[-1].ratios["time / txt"] = markdown / text


def measure(run: Run) -> None:
    for case, measure_case in {
        "drawn, clean": _drawn,
        "drawn, scanned": _drawn,
        "ICDAR 2013, own text": _icdar,
        "ICDAR 2013, pixels": _icdar,
        "PubTabNet": _pubtabnet,
        "PubTables-1M": _pubtables,
        "false tables": _books,
        **dict.fromkeys(_TIMED, _time_markdown),
    }.items():
        with tempfile.TemporaryDirectory() as folder, run.attempt(case):
            measure_case(run, case, Path(folder))
