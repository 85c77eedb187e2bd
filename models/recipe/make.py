"""Makes the networks in models/. See README.md there.

make.py gather WORK [LANGUAGE]...    fonts, text and stock models from Debian's packages
make.py train WORK [LANGUAGE]...     tuned .traineddata files from those, on a GPU
make.py ship WORK [LANGUAGE]...      their networks, calibrated, into models/
"""

import subprocess
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import chinese.inputs
import chinese.training
import corpus
import packages
from gpuimg.train._model import CHARACTERS, NETWORK, RECODER, Model, split_parts

_STEPS = {"eng": 22_000, "fra": 11_000, "deu": 6_000, "spa": 4_000, "ita": 3_200, "por": 3_400}
_BATCH = 512
# The logits are divided by this, so that words on real pages have the confidence that the stock models give.
_TEMPERATURE = 1.4
_CHINESE_TEMPERATURE = 1.1
_CHARACTERS_A_STEP = 600
_AT_ONCE = 3  # trainings, so that the GPU works while one starts


def _latin(languages: list[str]) -> list[str]:
    return [language for language in languages if language != "chi_sim"]


def gather(work: Path, languages: list[str]) -> None:
    if "chi_sim" in languages:
        chinese.inputs.gather(work)
    inputs = work / "inputs"
    packages.collect_fonts(work, inputs / "fonts")
    (inputs / "foreign.prose").write_text(packages.prose(work, "rus"))
    (inputs / "code").write_text(packages.code(work))
    words = {language: packages.words(packages.stock_model(work, language)) for language in _STEPS}
    accented = (word for text in words.values() for word in text.split() if not word.isascii())
    (inputs / "accented").write_text("\n".join(accented))
    for language in _latin(languages):
        stock = packages.stock_model(work, language)
        (inputs / stock.name).write_bytes(stock.read_bytes())
        (inputs / f"{language}.prose").write_text(packages.prose(work, language))
        (inputs / f"{language}.words").write_text(words[language])


def _fonts(work: Path) -> list[Path]:
    """Each folder as often as its name says."""
    return [folder for folder in sorted((work / "inputs/fonts").iterdir()) for _ in range(int(folder.name))]


def training_command(work: Path, language: str) -> list[str]:
    """Also writes the text that it names."""
    inputs, text = work / "inputs", work / f"{language}.txt"
    names = f"{language}.prose", f"{language}.words", "code", "foreign.prose", "accented"
    texts = corpus.Texts(*((inputs / name).read_text() for name in names))
    text.write_text(corpus.compose(language, texts, _STEPS[language] * _CHARACTERS_A_STEP))
    model = f"{language}.traineddata"
    files = ["--from", str(inputs / model), "-o", str(work / "tuned" / model), "--text", str(text)]
    options = ["--keep-characters", "--overwrite", "--workers", "5", "--rate", "0.01", "--hold-back", "0.02"]
    options += ["--batch", str(_BATCH), "--steps", str(_STEPS[language])]
    return [sys.executable, "-m", "gpuimg.train", *files, *options, "--fonts", *map(str, _fonts(work))]


def _train_one(work: Path, language: str) -> None:
    with (work / f"{language}.log").open("w") as log:
        subprocess.run(training_command(work, language), stderr=log, check=True)


def train(work: Path, languages: list[str]) -> None:
    with ProcessPoolExecutor(_AT_ONCE) as pool:
        list(pool.map(_train_one, [work] * len(languages), _latin(languages)))
    if "chi_sim" in languages:
        chinese.training.train(work)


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
    stages[sys.argv[1]](Path(sys.argv[2]), sys.argv[3:] or [*_STEPS, "chi_sim"])
