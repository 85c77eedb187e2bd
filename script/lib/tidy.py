"""Runs clang-tidy on the C and C++ files of a finished build: tidy.py BUILD_FOLDER JOBS.

A file that passed is not checked again until its object file, the settings or clang-tidy change. The build
renews an object file whenever its source, a header or a flag changes.
"""

import json
import shlex
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SETTINGS = Path(__file__).resolve().parents[2] / ".clang-tidy"


def objects_by_source(build: Path) -> dict[Path, list[Path]]:
    objects: dict[Path, list[Path]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        folder = Path(entry["directory"])
        source = folder / entry["file"]
        words = shlex.split(entry["command"])
        if source.suffix in (".c", ".cpp"):
            objects.setdefault(source, []).append(folder / words[words.index("-o") + 1])
    return objects


def passes(program: Path, build: Path, source: Path, objects: list[Path]) -> bool:
    stamp = objects[0].with_suffix(".tidy")
    inputs = [*objects, SETTINGS, program]
    built = all(path.exists() for path in objects)
    if built and stamp.exists() and all(path.stat().st_mtime < stamp.stat().st_mtime for path in inputs):
        return True
    result = subprocess.run(
        [program, "--quiet", "-p", build, source], capture_output=True, text=True, check=False
    )
    if result.returncode != 0:
        print(f"clang-tidy: {source}\n{result.stdout}{result.stderr}", flush=True)
    elif built:
        stamp.touch()
    return result.returncode == 0


def main() -> None:
    build, jobs = Path(sys.argv[1]), int(sys.argv[2])
    program = shutil.which("clang-tidy")
    if program is None:
        sys.exit("clang-tidy is not installed; run script/setup lint")
    with ThreadPoolExecutor(jobs) as pool:
        checks = [
            pool.submit(passes, Path(program), build, *item) for item in objects_by_source(build).items()
        ]
    sys.exit(0 if all(check.result() for check in checks) else 1)


if __name__ == "__main__":
    main()
