"""The command line of gpuimg-train. docs/training.md explains it."""

import argparse
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

Number = TypeVar("Number", int, float)

_EXAMPLES = """examples:
  gpuimg-train --from deu -o models/mine.traineddata ground-truth/
  gpuimg-train --from eng -o models/mine.traineddata --text words.txt --fonts fonts/
  gpuimg ocr page.png -l mine --tessdata-dir models"""


@dataclass(frozen=True)
class Options:
    truth: Sequence[Path]
    start: str
    output: Path
    text: Sequence[Path]
    fonts: Sequence[Path]
    tessdata_dir: Path | None
    stock_model: bool
    keep_characters: bool
    skip_bad: bool
    overwrite: bool
    steps: int | None
    seconds: float | None
    batch: int | None
    rate: float | None
    hold_back: float
    seed: int
    device: str
    workers: int | None


def _between(kind: Callable[[str], Number], least: float, most: float = math.inf) -> Callable[[str], Number]:
    def number(text: str) -> Number:
        if not least < (value := kind(text)) < most:
            limit = f" and below {most}" if most < math.inf else ""
            raise argparse.ArgumentTypeError(f"{text} is not above {least}{limit}")
        return value

    return number


def parse_options(arguments: Sequence[str] | None) -> Options:
    parser = argparse.ArgumentParser(
        prog="gpuimg-train",
        description="Tunes a .traineddata file on lines with their truth, or on a text drawn in fonts.",
        epilog=_EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add, count = parser.add_argument, _between(int, 0)
    add("truth", nargs="*", type=Path, help="line images with .gt.txt, PAGE XML, ALTO, or folders of them")
    add("--from", dest="start", required=True, metavar="MODEL", help="a language, or a .traineddata file")
    add("-o", "--output", required=True, type=Path, metavar="FILE", help="the .traineddata file to write")
    add("--text", nargs="+", action="extend", default=[], type=Path, metavar="FILE", help="text to draw")
    add("--fonts", nargs="+", action="extend", default=[], type=Path, metavar="PATH", help="files or folders")
    add("--tessdata-dir", type=Path, metavar="FOLDER", help="where the language is")
    add("--stock-model", action="store_true", help="start from the language's own network, not gpuimg's")
    add("--keep-characters", action="store_true", help="add no characters to the model")
    add("--skip-bad", action="store_true", help="name the bad inputs and go on without them")
    add("--overwrite", action="store_true", help="replace the output if it exists")
    length = parser.add_mutually_exclusive_group().add_argument
    length("--steps", type=count, metavar="N", help="batches to learn from (default: by the input)")
    length("--seconds", type=_between(float, 0), metavar="S", help="train for this long instead")
    add("--batch", type=count, metavar="N", help="lines a batch (default: up to 256 on a GPU, 16 on the CPU)")
    add(
        "--rate",
        type=_between(float, 0, 1),
        metavar="R",
        help="the highest learning rate (default: by the batch)",
    )
    add(
        "--hold-back",
        type=_between(float, 0, 1),
        default=0.1,
        metavar="SHARE",
        help="to judge by (default: 0.1)",
    )
    add("--seed", type=int, default=0, metavar="N", help="for everything random (default: 0)")
    add("--device", default="auto", metavar="NAME", help="auto, cpu, cuda or cuda:N")
    add(
        "--workers",
        type=_between(int, -1),
        metavar="N",
        help="processes that draw lines (default: by the cores)",
    )
    options = Options(**vars(parser.parse_intermixed_args(arguments)))
    if bool(options.text) != bool(options.fonts):
        parser.error("--text and --fonts go together")
    if not options.truth and not options.text:
        parser.error("there is nothing to learn from: give lines with their truth, or --text and --fonts")
    if options.output.suffix != ".traineddata":
        parser.error(f"the output {options.output} must end in .traineddata")
    return options
