"""What a call did."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from ._filters import Filter


class FailedPage(NamedTuple):
    page: int  # from 0
    message: str


class Report(Mapping[str, Any]):
    """Pass one as `report=`, and the call fills it. It maps the keys of the JSON form: report["total_ms"]."""

    def __init__(self) -> None:
        self._fill(b"{}", [])

    def _fill(self, text: bytes, filters: list[Filter]) -> None:
        self.filters = filters  # those that denoising used, given or estimated
        self._text = text or b"{}"
        self._parsed: dict[str, Any] | None = None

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
