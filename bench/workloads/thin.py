"""As gabor, with --gabor 20,0.4,40,45, whose band leaves out no frequency along either axis."""

import gpuimg

from harness.denoising import plain_result, striped_photo, time_plain_iterations, time_pyvsnr
from harness.run import Run

_FILTER = gpuimg.Gabor(20, (0.4, 40), 45)


def measure(run: Run) -> None:
    image = striped_photo(run)
    time_pyvsnr(run)
    time_plain_iterations(run, image, plain_result(run, image, _FILTER), filters=[_FILTER], scaling="max")
