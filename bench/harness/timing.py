"""Medians of wall-clock time."""

import itertools
import statistics
import time
from collections.abc import Callable

_LEAST_SAMPLES = 3
_PATIENCE = 15  # slow work gets fewer samples once it has taken this many times the time asked for
_WARM_CALLS, _WARM_SECONDS = 12, 0.2
_ROUNDS = 9
_OUT_OF_RACE = 3  # times the fastest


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


def warm_up(work: Callable[[], object]) -> None:
    """A dozen calls, or as many as fill 0.2 s."""
    end = time.perf_counter() + _WARM_SECONDS
    for _ in range(_WARM_CALLS):
        work()
        if time.perf_counter() >= end:
            return


def _turn_ms(work: Callable[[], object], seconds: float) -> float:
    end = time.perf_counter() + seconds
    samples = [elapsed_ms(work)]
    while time.perf_counter() < end:
        samples.append(elapsed_ms(work))
    return statistics.median(samples)


def interleaved_ms(works: dict[str, Callable[[], object]], seconds: float) -> dict[str, float]:
    """The median of each warm work over rounds in which all take turns, so that drift meets them alike.

    Each gets about `seconds` in all. Slow work gets fewer rounds, and work that is far behind only two.
    """
    samples: dict[str, list[float]] = {name: [] for name in works}
    names, start = list(works), time.perf_counter()
    for done in range(1, _ROUNDS + 1):
        for name in names:
            samples[name].append(_turn_ms(works[name], seconds / _ROUNDS))
        spent = time.perf_counter() - start
        if done >= _LEAST_SAMPLES and spent > _LEAST_SAMPLES * seconds * len(works):
            break
        if done > 1:
            fastest = min((statistics.median(samples[name]) for name in names), default=0)
            names = [name for name in names if min(samples[name]) <= _OUT_OF_RACE * fastest]
        # No work always runs first, or after the same other.
        names = names[::-1] if done % 2 else names[1:] + names[:1]
    return {name: statistics.median(times) for name, times in samples.items()}
