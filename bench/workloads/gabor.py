"""A striped photo, 2048^2 float32, --gabor 20,3,40,0, 50 iterations."""

from harness.denoising import STRIPES, plain_result, striped_photo, time_plain_iterations, time_pyvsnr
from harness.run import Run


def measure(run: Run) -> None:
    image = striped_photo(run)
    expected = time_pyvsnr(run)
    if expected is None:
        expected = plain_result(run, image, STRIPES)
    time_plain_iterations(run, image, expected, filters=[STRIPES], scaling="max")
