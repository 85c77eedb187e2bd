"""Progress, cancelling, Ctrl-C and the GIL."""

import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gpuimg

# A solve that only ends if it is stopped.
ENDLESS = {"filters": [gpuimg.Gabor(10, (1, 20))], "iterations": 2**31 - 1, "device": "cpu"}


def test_progress_rises_to_its_total(noise, device):
    seen = []
    gpuimg.denoise(
        noise(3, 40, 50), [gpuimg.Dirac(1)], device=device, progress=lambda *pair: seen.append(pair)
    )
    assert seen == sorted(seen) and seen[-1][0] == seen[-1][1] > 0


def test_progress_cancels_by_returning_true(noise):
    with pytest.raises(gpuimg.CancelledError):
        gpuimg.denoise(noise(64, 64), **ENDLESS, progress=lambda done, total: True)


def test_exception_in_a_callback_reaches_the_caller_on_any_thread(noise):
    def solve():
        with pytest.raises(ZeroDivisionError):
            gpuimg.denoise(noise(64, 64), **ENDLESS, progress=lambda done, total: 1 / 0)

    solve()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(solve).result()


@pytest.mark.parametrize("progress", [None, lambda done, total: None])
def test_ctrl_c_stops_a_long_call_and_the_next_one_works(noise, progress):
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job starts without it
    timer = threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT))  # runs only if the GIL is free
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            gpuimg.denoise(noise(4, 64, 64), **ENDLESS, progress=progress)
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, usual)
    flat = np.full((8, 8), 9, np.uint8)
    assert np.array_equal(gpuimg.denoise(flat, ENDLESS["filters"]), flat)
