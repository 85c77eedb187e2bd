"""gpuimg-train: checks the command line, finds the model and the device, and trains."""

import re
import sys
import warnings
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from .. import Error, LibraryNotFoundError, Report, languages, ocr
from ._errors import TrainingError
from ._model import Model
from ._options import Options, parse_options

if TYPE_CHECKING:
    import torch

_INTERRUPTED = 130


def _say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def _start_of(options: Options) -> tuple[Path, Path | None]:
    """The file, and for a language the tuned network that gpuimg reads it with, if any."""
    name = options.start
    if name.endswith(".traineddata") or Path(name).is_file():
        return Path(name), None
    report = Report()
    known = languages(options.tessdata_dir, report=report)
    folder = Path(str(report["tessdata_dir"]))
    if name not in known:
        raise TrainingError(
            f"the language '{name}' is not in {folder}, which has {', '.join(known) or 'none'}"
        )
    blank = np.zeros((8, 8), np.uint8)
    ocr(
        blank,
        language=name,
        tessdata_dir=folder,
        stock_model=options.stock_model,
        device="cpu",
        report=report,
    )
    network = report.get("tuned_network")
    return folder / f"{name}.traineddata", Path(str(network)) if network else None


def _check_output(options: Options, start: Path) -> None:
    output = options.output
    if output.exists() and start.exists() and output.samefile(start):
        raise TrainingError(f"{output} is the model to start from; choose another output")
    if output.is_dir() or (output.exists() and not options.overwrite):
        raise TrainingError(f"{output} exists; choose another output, or add --overwrite")


def _open_device(name: str) -> "torch.device":
    import torch

    if not re.fullmatch(r"auto|cpu|cuda(:\d+)?", name):
        raise TrainingError(f"the device '{name}' is unknown; give auto, cpu, cuda or cuda:N")
    if name == "cpu" or (name == "auto" and not torch.cuda.is_available()):
        _say("training on the CPU" + ", since PyTorch finds no GPU" * (name == "auto"))
        return torch.device("cpu")
    index = int(name.partition(":")[2] or 0)
    if index >= torch.cuda.device_count():
        raise TrainingError(
            f"PyTorch finds no device {name}; use --device cpu, or install its build for CUDA"
        )
    torch.cuda.set_device(index)
    torch.backends.cuda.matmul.allow_tf32 = True
    torch.backends.cuda.matmul.allow_bf16_reduced_precision_reduction = False
    warnings.filterwarnings("ignore", "RNN module weights are not part")  # cuDNN copies them, which is cheap
    _say(f"training on {torch.cuda.get_device_name(index)}")
    return torch.device("cuda", index)


def _train(options: Options) -> None:
    if not all(map(find_spec, ("torch", "PIL", "pylev"))):
        raise TrainingError("training needs PyTorch, Pillow and pylev: pip install 'gpuimg[train]'")
    start, network = _start_of(options)
    _check_output(options, start)
    model = Model(start, network)
    if network and (stock := Model(start)).shape != model.shape:  # a narrowed one has no room to learn more
        model, network = stock, None
    _say(f"starting from {start}" + " with gpuimg's tuned network" * bool(network))

    import torch

    from ._material import gather
    from ._training import Training

    device = _open_device(options.device)
    material = gather(options, model, device, _say)
    options.output.parent.mkdir(parents=True, exist_ok=True)
    try:
        Training(options, model, material, device, _say).run()
    except torch.cuda.OutOfMemoryError:
        raise TrainingError(f"the GPU's memory is full; give --batch less than {material.batch}") from None


def main(arguments: Sequence[str] | None = None) -> int:
    options = parse_options(arguments)
    try:
        _train(options)
    except (TrainingError, Error, LibraryNotFoundError, OSError) as error:
        _say(f"gpuimg-train: {error}")
        return 1
    except KeyboardInterrupt:
        return _INTERRUPTED
    return 0
