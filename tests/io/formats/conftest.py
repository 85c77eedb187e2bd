import os
from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def samples() -> Path:
    if not os.environ.get("GPUIMG_TEST_DATA"):
        pytest.skip("GPUIMG_TEST_DATA is not set")
    return Path(os.environ["GPUIMG_TEST_DATA"]) / "formats"
