"""As gabor, with the filter turned by 30 degrees."""

import gpuimg

from harness.denoising import plain_result, striped_photo, time_plain_iterations, time_pyvsnr
from harness.run import Run

_FILTER = gpuimg.Gabor(20, (3, 40), 30)


def measure(run: Run) -> None:
    image = striped_photo(run)
    time_pyvsnr(run)
    time_plain_iterations(run, image, plain_result(run, image, _FILTER), filters=[_FILTER], scaling="max")
