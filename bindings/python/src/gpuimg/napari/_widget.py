"""The widget: a layer, a kind and a direction in, and layers of the result and of what was removed out."""

import functools
from collections.abc import Callable
from typing import Any

import napari
import numpy as np
from magicgui.widgets import ComboBox, Container, Label, ProgressBar, PushButton
from napari.qt.threading import create_worker
from qtpy.QtCore import Qt, QTimer

from .._denoise_options import DenoiseSettings
from ._cleaning import Cleaned, clean, clean_slice

_KINDS = [("Automatic", None), ("Lines", "lines"), ("Shadows", "shadows"), ("Streaks", "streaks")]
_DIRECTIONS = [("Automatic", None), ("Vertical", "y"), ("Horizontal", "x"), ("Through the slices", "z")]
_TRIAL = "gpuimg_trial"  # in the metadata of the layers that the next run replaces


def _samples(layer: Any) -> Any:
    return layer.data[0] if layer.multiscale else layer.data


class StripesWidget(Container):  # type: ignore[misc]
    def __init__(self, napari_viewer: "napari.Viewer") -> None:  # napari passes it by this name
        self._viewer = viewer = napari_viewer
        self._share = 0.0
        self._is_stopped = False
        self.layer = ComboBox(label="Layer", choices=self._images)
        self.kind = ComboBox(label="Kind", choices=_KINDS)
        self.direction = ComboBox(label="Direction", choices=_DIRECTIONS)
        self.try_slice = PushButton(text="Try on this slice")
        self.apply = PushButton(text="Apply to the stack")
        self.stop = PushButton(text="Stop", visible=False)
        self.bar = ProgressBar(label=" ", visible=False)
        self.status = Label(label=" ")
        self.status.native.setWordWrap(True)
        self.status.native.setTextFormat(Qt.TextFormat.PlainText)
        buttons = [self.try_slice, self.apply, self.stop]
        super().__init__(widgets=[self.layer, self.kind, self.direction, *buttons, self.bar, self.status])
        self._timer = QTimer(self.native, interval=100, timeout=self._show_progress)
        self.try_slice.clicked.connect(lambda: self._start(is_trial=True))
        self.apply.clicked.connect(lambda: self._start(is_trial=False))
        self.stop.clicked.connect(self._stop)
        viewer.layers.events.inserted.connect(self.reset_choices)
        viewer.layers.events.removed.connect(self.reset_choices)
        self._set_busy(False)

    def _images(self, _box: object) -> list[tuple[str, Any]]:
        images = (layer for layer in self._viewer.layers if isinstance(layer, napari.layers.Image))
        return [(layer.name, layer) for layer in images if _TRIAL not in layer.metadata]

    def _shown_slice(self, layer: Any) -> tuple[int, ...]:
        place = layer.world_to_data(self._viewer.dims.point)[:-2]
        sizes = _samples(layer).shape
        return tuple(min(max(round(at), 0), size - 1) for at, size in zip(place, sizes, strict=False))

    def _start(self, is_trial: bool) -> None:
        if (layer := self.layer.value) is None:
            self.status.value = "Open an image first."
            return
        settings: DenoiseSettings = {"kind": self.kind.value, "along": self.direction.value}
        work: Callable[..., Cleaned] = clean
        if is_trial:
            work = functools.partial(clean_slice, index=self._shown_slice(layer))
        self._share, self._is_stopped = 0.0, False
        self._set_busy(True)
        create_worker(
            lambda: work(_samples(layer), rgb=bool(layer.rgb), settings=settings, progress=self._note),
            _connect={
                "returned": lambda result: self._show(layer, result, is_trial),
                "errored": self._complain,
                "finished": lambda: self._set_busy(False),
            },
        )

    # On the library's threads, which must not touch Qt.
    def _note(self, share: float) -> bool:
        self._share = share
        return self._is_stopped

    def _stop(self) -> None:
        self._is_stopped = True

    def _show_progress(self) -> None:
        self.bar.value = round(self._share * self.bar.max)

    def _set_busy(self, is_busy: bool) -> None:
        self.try_slice.enabled = self.apply.enabled = not is_busy
        self.stop.visible = self.bar.visible = is_busy
        (self._timer.start if is_busy else self._timer.stop)()

    def _complain(self, error: Exception) -> None:
        self.status.value = "Stopped." if self._is_stopped else str(error)

    def _show(self, source: Any, result: Cleaned, is_trial: bool) -> None:
        for layer in [layer for layer in self._viewer.layers if _TRIAL in layer.metadata]:
            self._viewer.layers.remove(layer)
        count = result.image.ndim - source.rgb
        shared = {"scale": source.scale[-count:], "translate": source.translate[-count:]}
        # What was removed has both signs, so colours are shown as their mean.
        removed = result.removed[..., :3].mean(axis=-1) if source.rgb else result.removed
        reach = max(float(np.nanmax(removed)), -float(np.nanmin(removed))) or 1.0
        look = {"colormap": source.colormap, "contrast_limits": source.contrast_limits, "gamma": source.gamma}
        for word, samples, own in (
            ("removed", removed, {"contrast_limits": (-reach, reach), "rgb": False}),
            ("clean", result.image, {"rgb": True} if source.rgb else {**look, "rgb": False}),
        ):
            name = f"{source.name} {word}{' (trial)' if is_trial else ''}"
            metadata = {_TRIAL: True} if is_trial else {}
            self._viewer.add_image(samples, name=name, metadata=metadata, **shared, **own)
        self.status.value = result.summary
