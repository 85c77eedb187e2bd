"""As gabor, with the default beta and relaxation, to the objective that 50 plain iterations reach."""

from typing import Any

import gpuimg

from harness.checks import Array
from harness.denoising import ITERATIONS, STRIPES, plain_result, striped_photo, time_gpuimg, time_pyvsnr
from harness.run import Run, WrongResultError
from peers import vsnr

_DEFAULT_ITERATIONS = 30


def measure(run: Run) -> None:
    image = striped_photo(run)
    time_pyvsnr(run)
    peak = image.max()
    power = vsnr.gabor_power(image / peak, STRIPES)

    def objective(result: Array) -> float:
        return vsnr.objective(image / peak, result / peak, power)

    goal = objective(plain_result(run, image, STRIPES))
    # The boundary and the scaling are part of the problem, and so stay pyvsnr's.
    options: dict[str, Any] = {"filters": [STRIPES], "boundary": "periodic", "scaling": "max"}
    for iterations in range(_DEFAULT_ITERATIONS, ITERATIONS + 1):
        options["iterations"] = iterations
        if objective(gpuimg.denoise(image, device=run.settings.devices[-1], **options)) <= goal:
            break

    def check(result: Array) -> str:
        if not (ratio := objective(result) / goal) <= 1:
            raise WrongResultError(f"its objective is {ratio:.6f} times the goal")
        return f"objective {ratio:.6f} after {options['iterations']}"

    time_gpuimg(run, image, check, options)
