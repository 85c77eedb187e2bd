"""OCR of each kind of page in DATA/documents: the whole command on one thread, in user and system time."""

import tempfile
from dataclasses import dataclass
from pathlib import Path

from harness.reading import ocr_command, read_pages, tesseract_name
from harness.run import OURS, MissingError, Row, Run, WrongResultError, execute, program, usage
from peers.word_score import WordScore, score_words

_LANGUAGES = {"chinese": "chi_sim", "photos": "fra", "typewritten": "fra"}
_IMAGES = {".jpg", ".png", ".tif"}
_REPEATS = 5
_RECALL_MARGIN = 5.0  # points below Tesseract's, on any one page


@dataclass(frozen=True)
class _Kind:
    name: str
    pages: list[Path]  # each with its truth beside it

    @property
    def language(self) -> list[str]:
        return ["-l", _LANGUAGES.get(self.name, "eng")]

    def scores(self, base: Path) -> list[WordScore]:
        truths = [page.with_suffix(".gt.txt").read_text("utf-8") for page in self.pages]
        return list(map(score_words, truths, read_pages(base, len(truths))))

    def row(self, who: str, ms: float, scores: list[WordScore]) -> Row:
        check = f"word F1 {sum(scores, WordScore()).f1:.1f} on {len(scores)} pages"
        return Row(who, "cpu", "files", ms, check, self.name, threads=1)


def _time_tesseract(kind: _Kind, base: Path) -> tuple[Row, list[WordScore]]:
    listing = base.with_suffix(".list")
    listing.write_text("".join(f"{page}\n" for page in kind.pages))
    ms, _ = usage("env", "OMP_THREAD_LIMIT=1", program("tesseract"), listing, base, *kind.language)
    scores = kind.scores(base)
    return kind.row(tesseract_name(), ms, scores), scores


def _time_gpuimg(run: Run, kind: _Kind, base: Path) -> tuple[Row, list[WordScore]]:
    command = [*ocr_command(run, kind.pages, base, "cpu", 1), *kind.language]
    times = sorted(usage(*command)[0] for _ in range(_REPEATS))
    scores = kind.scores(base)
    return kind.row(OURS, times[_REPEATS // 2], scores), scores


def _measure_kind(run: Run, kind: _Kind, folder: Path) -> None:
    if kind.language[1] not in execute(program("tesseract"), "--list-langs").split():
        raise MissingError(f"the language {kind.language[1]} is not installed")
    row, scores = _time_gpuimg(run, kind, folder / "ours")
    if run.wants("tesseract"):
        peer, peer_scores = _time_tesseract(kind, folder / "peer")
        run.rows.append(peer)
        for page, ours, theirs in zip(kind.pages, scores, peer_scores, strict=True):
            if ours.recall <= theirs.recall - _RECALL_MARGIN:
                raise WrongResultError(
                    f"{page.name} has a recall of {ours.recall:.1f}, and {theirs.recall:.1f} in Tesseract"
                )
    run.rows.append(row)


def measure(run: Run) -> None:
    for kind in sorted({truth.parent for truth in run.files("documents/*/*.gt.txt")}):
        pages = sorted(page for page in kind.iterdir() if page.suffix in _IMAGES)
        with tempfile.TemporaryDirectory() as folder, run.attempt(kind.name):
            _measure_kind(run, _Kind(kind.name, pages), Path(folder))
