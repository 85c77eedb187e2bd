"""A napari widget that removes stripes. It needs `pip install gpuimg[napari]`."""
