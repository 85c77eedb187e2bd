"""gpuimg on a Dask cluster, with one context and one GPU for each worker process.

gpuimg.dask.denoise("stack.zarr").to_zarr("clean.zarr")
gpuimg.dask.denoise("cells.ome.zarr", out="clean.ome.zarr")
gpuimg.dask.canny(frames, 50, 150).to_zarr("edges.zarr")
readings = gpuimg.dask.ocr(paths).compute()

Every call takes `device`, a list of ids with commas that are shared out among the workers of each host (by
default its GPUs), and `context_options`, a dict of the keywords of each worker's gpuimg.Context.
"""

from ._canny import canny
from ._denoise import denoise
from ._estimate import estimate
from ._ocr import Reading, ocr

__all__ = ["Reading", "canny", "denoise", "estimate", "ocr"]
