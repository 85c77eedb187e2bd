"""OpenCV's Canny and pyvsnr's vsnr2d, for scripts that already call those. Only the import changes:

from gpuimg.compat import Canny, vsnr2d
"""

from ._like_opencv import Canny
from ._like_pyvsnr import vsnr2d

__all__ = ["Canny", "vsnr2d"]
