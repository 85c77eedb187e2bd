"""The course of a training: schedule, progress, checkpoints and the result."""

import io
import itertools
import json
import math
import os
import pickle
import signal
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from pathlib import Path
from threading import Event

import torch

from ._errors import TrainingError
from ._evaluation import Judge
from ._lines import SizedBatch
from ._material import Material
from ._model import Model
from ._options import Options
from ._stepper import Stepper, seed_device

_RATE = 0.009  # for batches of 256; smaller ones get less, by the square root
_WARM_UP = 100  # steps
_DECAYING = 0.75  # the last share of a training, over which the rate falls to nothing
_REVIEWS = 10
_STEPS_IN_FLIGHT = 16  # the host waits for the device this often, so that the clock tells the progress
_DRAWN_STEPS = 10_000
_REAL_STEPS = 600
_EPOCHS = 30


@dataclass
class _Progress:
    step: int = 0
    seconds: float = 0
    reviews: int = 0
    best_errors: dict[str, float] = field(default_factory=dict)


def write_whole(path: Path, data: bytes) -> None:
    """Leaves the old file or the new one, whatever happens."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        unfinished.unlink(missing_ok=True)
        raise TrainingError(f"{path} cannot be written: {error.strerror}") from None


@contextmanager
def _stop_requests() -> Iterator[Event]:
    """Ctrl-C and SIGTERM let the current step end."""
    asked = Event()
    before = {
        number: signal.signal(number, lambda *_: asked.set()) for number in (signal.SIGINT, signal.SIGTERM)
    }
    try:
        yield asked
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def _described(errors: dict[str, float]) -> str:
    return ", ".join(f"{rate:.2f}% on {name} lines" for name, rate in errors.items())


def _deciding(errors: dict[str, float]) -> float:
    return errors.get("real", errors.get("drawn", math.inf))


class Training:
    def __init__(
        self,
        options: Options,
        model: Model,
        material: Material,
        device: torch.device,
        say: Callable[[str], None],
    ) -> None:
        self._options, self._model, self._material = options, model, material
        self._device, self._say = device, say
        self._checkpoint = options.output.with_name(options.output.name + ".checkpoint")
        real_steps = max(_REAL_STEPS, _EPOCHS * material.real_lines // material.batch)
        self._steps = options.steps or max(real_steps, _DRAWN_STEPS * bool(options.text))
        self._rate = options.rate or _RATE * math.sqrt(material.batch / 256)
        plan = options.seed, options.hold_back, options.seconds, self._steps, self._rate, material.batch
        self._identity = zlib.crc32(repr(plan).encode() + model.to_bytes(), material.checksum)
        self._stepper = Stepper(model, device)
        self._best = [matrix.clone() for matrix in self._stepper.weights]
        self._progress = _Progress()
        seed_device(device, options.seed)
        self._judges = {name: Judge(model, source.held_back()) for name, source in material.sources.items()}

    def _errors(self) -> dict[str, float]:
        return {name: judge.error_rate(self._stepper.weights) for name, judge in self._judges.items()}

    def _save(self) -> None:
        arrays, buffer = [array.cpu() for array in self._stepper.state() + self._best], io.BytesIO()
        torch.save(
            {"identity": self._identity, "progress": json.dumps(asdict(self._progress)), "arrays": arrays},
            buffer,
        )
        write_whole(self._checkpoint, buffer.getvalue())

    def _resume(self) -> None:
        try:
            saved = torch.load(self._checkpoint, weights_only=True)
        except (OSError, RuntimeError, EOFError, KeyError, IndexError, pickle.UnpicklingError):
            raise TrainingError(f"{self._checkpoint} cannot be read; delete it to start again") from None
        if not isinstance(saved, dict) or saved.get("identity") != self._identity:
            raise TrainingError(
                f"{self._checkpoint} is from a training with other input or options; "
                "repeat those to resume it, or delete it to start again"
            )
        for target, source in zip(self._stepper.state() + self._best, saved["arrays"], strict=True):
            target.copy_(source)
        self._progress = _Progress(**json.loads(saved["progress"]))
        self._say(f"resuming at step {self._progress.step}")

    def _share_done(self) -> float:
        seconds = self._options.seconds
        return self._progress.seconds / seconds if seconds else self._progress.step / self._steps

    def _batches(self) -> Iterator[SizedBatch]:
        """The sources take turns."""
        sources, step = list(self._material.sources.values()), self._progress.step
        count = len(sources)
        turns = [sources[turn % count].batches(turn // count) for turn in range(step, step + count)]
        return map(next, itertools.cycle(turns))

    def _review(self, lines: int, since: float) -> None:
        progress, loss = self._progress, self._stepper.take_loss()
        speed, errors = lines / (time.monotonic() - since), self._errors()
        if _deciding(errors) <= _deciding(progress.best_errors):
            progress.best_errors, self._best = errors, [matrix.clone() for matrix in self._stepper.weights]
        progress.reviews = int(self._share_done() * _REVIEWS)
        self._save()
        self._say(
            f"{min(self._share_done(), 1):4.0%}  step {progress.step}  {progress.seconds:.0f} s  "
            f"{speed:,.0f} lines/s  loss {loss:.4f}  errors {_described(errors)}"
        )

    def _learn(self, stop: Event) -> None:
        progress, batches = self._progress, self._batches()
        lines, since = 0, time.monotonic()
        start = since - progress.seconds
        while self._share_done() < 1 and not stop.is_set():
            warm_up = (progress.step + 1) / min(_WARM_UP, self._steps / 10)
            rate = self._rate * min(1, warm_up, (1 - self._share_done()) / _DECAYING)
            sized = next(batches)
            self._stepper.step(sized, rate, hash((self._options.seed, progress.step)))
            progress.step += 1
            lines += len(sized.batch.counts)
            if self._device.type == "cuda" and progress.step % _STEPS_IN_FLIGHT == 0:
                torch.cuda.synchronize()
            progress.seconds = time.monotonic() - start
            if int(self._share_done() * _REVIEWS) > progress.reviews:
                self._review(lines, since)
                lines, since = 0, time.monotonic()

    def _write_result(self) -> None:
        *others, labels = (matrix.cpu().numpy() for matrix in self._best)
        temperature = next(iter(self._judges.values())).temperature(self._best)
        self._model.set_weights([*others, labels / temperature])
        write_whole(self._options.output, self._model.to_bytes())
        self._say(
            f"wrote {self._options.output}" + f", less sure by a factor of {temperature}" * (temperature > 1)
        )

    def run(self) -> None:
        """Raises KeyboardInterrupt after saving a checkpoint, if it was asked to stop."""
        before = self._errors()
        self._say(f"errors before: {_described(before)}")
        if self._checkpoint.exists():
            self._resume()
        self._save()  # shows at once that the folder can be written to
        with _stop_requests() as stop:
            self._learn(stop)
            if self._share_done() < 1:
                self._save()
                self._say(f"stopped at step {self._progress.step}; the same command resumes from there")
                raise KeyboardInterrupt
        after = self._progress.best_errors
        self._say(f"errors after: {_described(after)}")
        is_worse = _deciding(after) > _deciding(before)
        if not is_worse:
            self._write_result()
        self._checkpoint.unlink()
        if is_worse:
            raise TrainingError(
                "the model reads the held-back lines worse than at its start, so nothing was written; "
                "check the truth, add lines, or lower --rate"
            )
