"""Runs clang-tidy on the C and C++ files of a finished build: tidy.py BUILD_FOLDER JOBS CACHE_FOLDER.

Most of clang-tidy's time goes on the standard headers, so files are checked in batches, joined into one. A
batch that fails is halved, and only what a file does by itself is reported.

A file that passed is not checked again, in any clone, until its text, a header that it includes, its flags,
the settings or clang-tidy change.
"""

import functools
import hashlib
import os
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from batches import ROOT, Source, batches, joined_flags, joined_text, sources_of

SETTINGS = ROOT / ".clang-tidy"
# Huge pages for glibc's heap make clang-tidy a tenth faster.
HEAP = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=0x4000000"}


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


class Passes:
    """An empty file for each source that has passed, named by a hash of all that the result depends on."""

    def __init__(self, folder: Path, build: Path, program: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        self._folder = folder
        self._tool = [digest_of(program), digest_of(SETTINGS)]
        self._inputs: dict[Path, list[Path]] = {}
        self._stamps: dict[Path, Path] = {}
        listing = subprocess.check_output(["ninja", "-C", build, "-t", "deps"], text=True)
        for entry in listing.split("\n\n"):
            heading, *lines = entry.split("\n")
            self._inputs[build / heading.partition(": #")[0]] = [
                build / line.strip() for line in lines if line
            ]

    def stamp_of(self, source: Source) -> Path | None:
        """None for a source that the build left out. It is worked out once, before the check."""
        inputs = [path for path in self._inputs.get(source.objects[0], []) if "cmake_pch" not in path.name]
        if inputs and source.path not in self._stamps:
            flags = [flag.replace(str(ROOT), "") for flag in source.flags]
            parts = [*self._tool, str(source.path.relative_to(ROOT)), *flags, *sorted(map(digest_of, inputs))]
            self._stamps[source.path] = self._folder / hashlib.sha256("\n".join(parts).encode()).hexdigest()
        return self._stamps.get(source.path)

    def has(self, source: Source) -> bool:
        stamp = self.stamp_of(source)
        return stamp is not None and stamp.exists()

    def add(self, source: Source) -> None:
        if stamp := self.stamp_of(source):
            stamp.touch()


def check(program: Path, batch: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        path, flags = str(batch[0].path), batch[0].flags
        if len(batch) > 1:
            print(joined_text(batch), file=joined, flush=True)
            path, flags = joined.name, joined_flags(batch)
        command = [str(program), "--quiet", f"--config-file={SETTINGS}", path, "--", *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False, env=HEAP | os.environ)


def passes(program: Path, batch: list[Source], passed: Passes) -> bool:
    result = check(program, batch)
    if result.returncode == 0:
        for source in batch:
            passed.add(source)
        return True
    if len(batch) == 1:
        print(f"clang-tidy: {batch[0].path}\n{result.stdout}{result.stderr}", flush=True)
        return False
    middle = len(batch) // 2
    return passes(program, batch[:middle], passed) & passes(program, batch[middle:], passed)


def main() -> None:
    build, jobs = Path(sys.argv[1]).resolve(), int(sys.argv[2])
    found = shutil.which("clang-tidy")
    if found is None:
        sys.exit("clang-tidy is not installed; run script/setup lint")
    program = Path(found)
    passed = Passes(Path(sys.argv[3]), build, program)
    waiting = [source for source in sources_of(build) if not passed.has(source)]
    print(f"clang-tidy: {len(waiting)} files are new or have changed", flush=True)
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda batch: passes(program, batch, passed), batches(waiting)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
