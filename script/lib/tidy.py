"""Runs clang-tidy on the C and C++ files of a finished build: tidy.py BUILD_FOLDER JOBS.

Most of clang-tidy's time goes on the standard headers, so files are checked in batches, joined into one. A
batch that fails is halved, and only what a file does by itself is reported.

A file that passed is not checked again until its object file, the settings or clang-tidy change. The build
renews an object file whenever its source, a header or a flag changes.
"""

import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from batches import ROOT, Source, batches, joined_flags, joined_text, sources_of

SETTINGS = ROOT / ".clang-tidy"


def stamp_of(source: Source) -> Path:
    return source.objects[0].with_suffix(".tidy")


def passed_before(program: Path, source: Source) -> bool:
    stamp, inputs = stamp_of(source), [*source.objects, SETTINGS, program]
    return stamp.exists() and all(
        path.exists() and path.stat().st_mtime < stamp.stat().st_mtime for path in inputs
    )


def check(program: Path, batch: list[Source]) -> subprocess.CompletedProcess[str]:
    with tempfile.NamedTemporaryFile("w", suffix=".cpp") as joined:
        path, flags = str(batch[0].path), batch[0].flags
        if len(batch) > 1:
            print(joined_text(batch), file=joined, flush=True)
            path, flags = joined.name, joined_flags(batch)
        command = [str(program), "--quiet", f"--config-file={SETTINGS}", path, "--", *flags]
        return subprocess.run(command, capture_output=True, text=True, check=False)


def passes(program: Path, batch: list[Source]) -> bool:
    result = check(program, batch)
    if result.returncode == 0:
        for source in batch:
            if source.objects[0].exists():
                stamp_of(source).touch()
        return True
    if len(batch) == 1:
        print(f"clang-tidy: {batch[0].path}\n{result.stdout}{result.stderr}", flush=True)
        return False
    middle = len(batch) // 2
    return passes(program, batch[:middle]) & passes(program, batch[middle:])


def main() -> None:
    build, jobs = Path(sys.argv[1]), int(sys.argv[2])
    found = shutil.which("clang-tidy")
    if found is None:
        sys.exit("clang-tidy is not installed; run script/setup lint")
    program = Path(found)
    waiting = [source for source in sources_of(build) if not passed_before(program, source)]
    with ThreadPoolExecutor(jobs) as pool:
        results = list(pool.map(lambda batch: passes(program, batch), batches(waiting)))
    sys.exit(0 if all(results) else 1)


if __name__ == "__main__":
    main()
