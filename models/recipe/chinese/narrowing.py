"""Makes the stock network small enough to be fast: lower strips, and fewer cells in two layers."""

import numpy as np
from gpuimg.train._layers import Matrix
from gpuimg.train._model import Model

_HEIGHT = 27
_CELLS = {1: 48, 4: 256}  # by the layer's place among those with weights; the stock ones have 64 and 512


def _keep_cells(layer: Matrix, following: Matrix, count: int) -> tuple[Matrix, Matrix]:
    """Those that the following layer heeds most."""
    cells = len(layer) // 4
    inputs = layer.shape[1] - cells - 1
    kept = np.sort(np.argsort(-np.linalg.norm(following[:, :cells], axis=0))[:count])
    rows = (4 * kept[:, None] + np.arange(4)).ravel()
    columns = np.r_[:inputs, inputs + kept, inputs + cells]
    return layer[np.ix_(rows, columns)], following[:, np.r_[kept, cells : following.shape[1]]]


def narrow(model: Model) -> None:
    weights = model.weights()
    for index, count in _CELLS.items():
        weights[index : index + 2] = _keep_cells(weights[index], weights[index + 1], count)
    model.set_weights(weights)
    model.set_height(_HEIGHT)
