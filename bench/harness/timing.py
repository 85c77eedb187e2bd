"""Medians of wall-clock time."""

import itertools
import statistics
import time
from collections.abc import Callable

_LEAST_SAMPLES = 3
_PATIENCE = 15  # slow work gets fewer samples once it has taken this many times the time asked for


def elapsed_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def median_ms(
    step: Callable[[int], object], seconds: float, wait: Callable[[], object] = lambda: None, burst: int = 1
) -> float:
    """The time of one step, which the caller has warmed up by checking its result.

    Steps get a rising number, to rotate their inputs by. A sample is `burst` steps and then the `wait`.
    """
    numbers = itertools.count(1)

    def sample() -> None:
        for number in itertools.islice(numbers, burst):
            step(number)
        wait()

    wait()
    samples: list[float] = []
    spent = 0.0
    while not samples or spent < seconds * (1 if len(samples) >= _LEAST_SAMPLES else _PATIENCE):
        samples.append(elapsed_ms(sample))
        spent += samples[-1] / 1e3
    return statistics.median(samples) / burst
