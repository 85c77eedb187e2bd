"""What a call did."""

import ctypes
import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from . import _abi
from ._filters import Dirac, Filter, Gabor, Gabor3, Treatment
from ._library import decoded, lib


def _reported_filter(report: int, index: int) -> Filter:
    if text := lib.report_treatment(report, index):
        return Treatment(decoded(text))
    raw = _abi.Filter()
    lib.report_filter(report, index, ctypes.byref(raw), ctypes.sizeof(raw))
    if raw.kind == _abi.FILTER_GABOR:
        return Gabor(raw.level, (raw.sigma_x, raw.sigma_y), raw.degrees, raw.frequency, raw.phase_degrees)
    if raw.kind == _abi.FILTER_GABOR3:
        sigma = raw.sigma_x, raw.sigma_y, raw.sigma_z
        return Gabor3(raw.level, sigma, (raw.x_degrees, raw.y_degrees, raw.degrees))
    return Dirac(raw.level)


class FailedPage(NamedTuple):
    page: int  # from 0
    message: str


class Report(Mapping[str, Any]):
    """Pass one as `report=`, and the call fills it. It maps the keys of the JSON form: report["total_ms"]."""

    def __init__(self) -> None:
        self.filters: list[Filter] = []  # those that denoising used, given or estimated
        self._text = b"{}"
        self._parsed: dict[str, Any] | None = None

    def _copy(self, report: int) -> None:
        """Takes the content of a gpuimg_report."""
        self.filters = [_reported_filter(report, index) for index in range(lib.report_filter_count(report))]
        self._text = lib.report_json(report) or b"{}"
        self._parsed = None

    @property
    def _entries(self) -> dict[str, Any]:
        if self._parsed is None:
            self._parsed = json.loads(self._text)
        return self._parsed

    def __getitem__(self, key: str) -> Any:
        return self._entries[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._entries)

    def __len__(self) -> int:
        return len(self._entries)

    def __repr__(self) -> str:
        return f"Report({self._entries})"

    @property
    def json(self) -> str:
        return self._text.decode()

    @property
    def device(self) -> str:
        """What ran, such as "cuda:0"."""
        return str(self.get("device", ""))

    @property
    def reason(self) -> str:
        """Why it ran there."""
        return str(self.get("reason", ""))

    @property
    def message(self) -> str:
        """The cause and cure of an error."""
        return str(self.get("message", ""))

    @property
    def warnings(self) -> list[str]:
        return list(self.get("warnings", ()))

    @property
    def failed_pages(self) -> list[FailedPage]:
        return [FailedPage(entry["page"], entry["message"]) for entry in self.get("failed_pages", ())]
