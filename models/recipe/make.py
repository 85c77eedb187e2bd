"""Makes the networks in models/. See README.md there.

make.py gather WORK [LANGUAGE]...    fonts, text and stock models from Debian's packages
make.py train WORK [LANGUAGE]...     tuned .traineddata files from those, on a GPU
make.py ship WORK [LANGUAGE]...      their networks, calibrated, into models/
"""

import subprocess
import sys
import zlib
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from pathlib import Path

import chinese.inputs
import chinese.material
import chinese.narrowing
import corpus
import packages
from gpuimg.train import _material
from gpuimg.train._command import _open_device
from gpuimg.train._model import CHARACTERS, NETWORK, RECODER, Model, split_parts
from gpuimg.train._options import parse_options
from gpuimg.train._training import Training

_STEPS = {
    "eng": 24_000,
    "fra": 7_500,
    "deu": 7_000,
    "chi_sim": 40_000,
    "rus": 6_000,
    "spa": 4_500,
    "ita": 4_500,
    "por": 4_500,
}
# Of text to draw from.
_CHARACTERS = {"eng": 12_600_000, "fra": 6_000_000, "deu": 4_200_000, "rus": 4_200_000}
_OTHERS_CHARACTERS = 2_700_000
_BATCH = 512
# The logits are divided by this, so that words on real pages have the confidence that the stock models give.
_TEMPERATURE = 1.4
_CHINESE_TEMPERATURE = 1.25
_AT_ONCE = 3  # trainings, so that the GPU works while one starts
_WORKERS = 9  # of each, to draw lines


def _alphabetic(languages: list[str]) -> list[str]:
    return [language for language in languages if language != "chi_sim"]


def gather(work: Path, languages: list[str]) -> None:
    if "chi_sim" in languages:
        chinese.inputs.gather(work)
    inputs = work / "inputs"
    packages.collect_fonts(work, inputs / "fonts")
    code, prose = packages.code(work), cache(partial(packages.prose, work))
    words = {name: packages.words(packages.stock_model(work, name)) for name in _alphabetic([*_STEPS])}
    latin = (word for name, text in words.items() if name != "rus" for word in text.split())
    accented = "\n".join(word for word in latin if not word.isascii())
    for language in _alphabetic(languages):
        stock = packages.stock_model(work, language)
        (inputs / stock.name).write_bytes(stock.read_bytes())
        others = (prose("eng"), "") if language == "rus" else (prose("rus"), accented)
        texts = corpus.Texts(prose(language), words[language], code, *others)
        length = _CHARACTERS.get(language, _OTHERS_CHARACTERS)
        (inputs / f"{language}.txt").write_text(corpus.compose(language, texts, length))


def _fonts(work: Path) -> list[Path]:
    """Each folder as often as its name says."""
    return [folder for folder in sorted((work / "inputs/fonts").iterdir()) for _ in range(int(folder.name))]


def _alphabetic_arguments(work: Path, language: str) -> list[object]:
    options = ["--keep-characters", "--rate", 0.01, "--hold-back", 0.02]
    return [*options, "--text", work / "inputs" / f"{language}.txt", "--fonts", *_fonts(work)]


def _train_one(work: Path, language: str) -> None:
    def say(message: str) -> None:
        print(f"{language}: {message}", file=sys.stderr, flush=True)

    stock, output = (work / folder / f"{language}.traineddata" for folder in ("inputs", "tuned"))
    output.parent.mkdir(exist_ok=True)
    arguments = [work / "inputs/chi_sim"] if language == "chi_sim" else _alphabetic_arguments(work, language)
    arguments += ["--from", stock, "-o", output, "--steps", _STEPS[language]]
    options = parse_options([*map(str, arguments), f"--batch={_BATCH}", f"--workers={_WORKERS}"])
    model, device = Model(stock), _open_device("auto")
    if language == "chi_sim":
        chinese.narrowing.narrow(model)
        material = chinese.material.gather(options.truth[0], model, _BATCH, _WORKERS, device)
    else:
        material = _material.gather(options, model, device, say)
    Training(options, model, material, device, say).run()


def train(work: Path, languages: list[str]) -> None:
    """Each language in a process of its own."""
    if len(languages) == 1:
        _train_one(work, languages[0])
        return
    commands = ([sys.executable, __file__, "train", str(work), language] for language in languages)
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(subprocess.check_call, commands))


def ship(work: Path, languages: list[str]) -> None:
    """The name holds a checksum of the stock model, by which the library knows what a network may replace."""
    models = Path(__file__).resolve().parent.parent
    for language in languages:
        tuned = Model(work / "tuned" / f"{language}.traineddata")
        *others, labels = tuned.weights()
        tuned.set_weights(
            [*others, labels / (_CHINESE_TEMPERATURE if language == "chi_sim" else _TEMPERATURE)]
        )
        stock = split_parts((work / "inputs" / f"{language}.traineddata").read_bytes())
        checksum = zlib.crc32(stock[NETWORK] + stock[CHARACTERS] + stock[RECODER])
        (models / f"{language}-{checksum}.lstm").write_bytes(split_parts(tuned.to_bytes())[NETWORK])


if __name__ == "__main__":
    stages = {"gather": gather, "train": train, "ship": ship}
    if len(sys.argv) < 3 or sys.argv[1] not in stages:
        sys.exit(__doc__)
    stages[sys.argv[1]](Path(sys.argv[2]), sys.argv[3:] or [*_STEPS])
