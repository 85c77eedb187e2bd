"""A striped photo, 2048^2 float32, --gabor 20,3,40,0, 50 iterations."""

from harness.denoising import ITERATIONS, STRIPES, striped_photo, time_gpuimg, time_pyvsnr
from harness.run import Run
from peers import vsnr


def measure(run: Run) -> None:
    image = striped_photo(run)
    expected = time_pyvsnr(run)
    if expected is None:
        scaled = image / image.max()
        power = vsnr.upright_gabor_power(scaled, STRIPES)
        expected = vsnr.solve_plainly(run, scaled, power, ITERATIONS) * image.max()
    time_gpuimg(run, image, expected, filters=[STRIPES], scaling="max")
