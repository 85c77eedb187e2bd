"""The classic noisy disk, 2048^2 float32, 50 iterations. pyvsnr takes no kernel: its time is on gabor."""

import numpy as np

from harness.denoising import ITERATIONS, SIDE, time_plain_iterations, time_pyvsnr
from harness.run import Run
from peers import vsnr

_RADIUS = 0.8
_STRIPE_LENGTH = 20


def measure(run: Run) -> None:
    axis = np.linspace(-1, 1, SIDE)
    white = np.random.default_rng(1).standard_normal((SIDE, SIDE))
    noise = sum(np.roll(white, shift, axis=1) for shift in range(_STRIPE_LENGTH)) / _STRIPE_LENGTH
    image = ((np.hypot(axis, axis[:, None]) <= _RADIUS) + noise).astype(np.float32)
    psi = np.full((1, _STRIPE_LENGTH), 4 / _STRIPE_LENGTH, np.float32)

    time_pyvsnr(run)
    expected = vsnr.solve_plainly(run, image, vsnr.kernel_power(psi, image.shape), ITERATIONS)
    time_plain_iterations(run, image, expected, psi=psi, scaling="none")
