"""Groups a build's C++ files into batches that are likely to compile as one file."""

import functools
import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
MOST_FILES = 32
FLAGS_THAT_MAY_DIFFER = ("-D", "-I", "-isystem", "-O", "-fPI")
FUZZ_TARGET = "LLVMFuzzerTestOneInput"

# clang-format starts what is declared in a namespace, and nothing else, in the first column.
DECLARED_NAME = re.compile(
    r"^(?!namespace|using namespace|template|static_assert|extern)(?=[\w\[])"
    r"[^(=;\n]*?[ *&](\w+)(?:[(\[{;]| [={:]| final)",
    re.MULTILINE,
)
# A module's entry points, and the kernels' headers, which have no guards.
ONLY_ONCE = re.compile(r'^GPUIMG_\w+\(|^#include "kernels/.+\.h"', re.MULTILINE)
INCLUDE = re.compile(r'^#include ([<"])(.+?)[>"]', re.MULTILINE)
NEEDS_OWN_FILE = re.compile(r'^#define \w+\s|foreach_target|^extern "C" \{\n#', re.MULTILINE)


@functools.cache
def _names_in(path: Path) -> frozenset[str]:
    text = path.read_text()
    return frozenset([*DECLARED_NAME.findall(text), *ONLY_ONCE.findall(text)]) - {"main", FUZZ_TARGET}


@functools.cache
def _with_headers(path: Path) -> frozenset[Path]:
    """The file, and the C++ headers of the project that it includes."""
    names = (name for _, name in INCLUDE.findall(path.read_text()) if name.endswith(".hpp"))
    places = (folder / name for name in names for folder in (path.parent, ROOT / "lib", ROOT / "tests", ROOT))
    return frozenset([path]).union(*(_with_headers(place.resolve()) for place in places if place.exists()))


def _clash(first: Path, second: Path) -> bool:
    """Whether the two declare a name in files that they do not share."""
    ours, theirs = _with_headers(first), _with_headers(second)
    names = set[str]().union(*map(_names_in, ours - theirs))
    return any(not names.isdisjoint(_names_in(path)) for path in theirs - ours)


@dataclass
class Source:
    path: Path
    flags: list[str]
    objects: list[Path]

    @functools.cached_property
    def text(self) -> str:
        return self.path.read_text()

    @functools.cached_property
    def kind(self) -> tuple[str, ...]:
        """What it must have in common with the others of a batch."""
        if self.path.suffix != ".cpp" or NEEDS_OWN_FILE.search(self.text):
            return (str(self.path),)
        parts = self.path.relative_to(ROOT).parts
        family = parts[:3] if "backends" in parts else parts[:1]
        return (*family, *(flag for flag in self.flags if not flag.startswith(FLAGS_THAT_MAY_DIFFER)))


def flags_of(command: str) -> list[str]:
    """Without the compiler, its files, and what is only for GCC."""
    words, flags = iter(shlex.split(command)[1:]), []
    for word in words:
        if word in ("-o", "-c", "-include", "-isystem"):
            value = next(words)
            if word in ("-include", "-isystem") and "cmake_pch" not in value:
                flags.append(word + value)
        elif not word.startswith("-Wno-error="):
            flags.append(word)
    return flags


def sources_of(build: Path) -> list[Source]:
    sources: dict[Path, Source] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        folder, words = Path(entry["directory"]), shlex.split(entry["command"])
        path = (folder / entry["file"]).resolve()
        if path.suffix in (".c", ".cpp") and not path.is_relative_to(build.resolve()):
            source = sources.setdefault(path, Source(path, flags_of(entry["command"]), []))
            source.objects.append(folder / words[words.index("-o") + 1])
    return list(sources.values())


def batches(sources: list[Source]) -> list[list[Source]]:
    """No two files of a batch clash. The largest come first."""
    made: list[list[Source]] = []
    for source in sources:
        for batch in made:
            fits = batch[0].kind == source.kind and len(batch) < MOST_FILES
            if fits and not any(_clash(source.path, other.path) for other in batch):
                batch.append(source)
                break
        else:
            made.append([source])
    return sorted(made, key=lambda batch: -sum(len(source.text) for source in batch))


def joined_flags(batch: list[Source]) -> list[str]:
    """One file's variables may shadow another's; the compiler has checked each by itself."""
    return [*dict.fromkeys(flag for source in batch for flag in source.flags), "-Wno-shadow"]


def _with_whole_paths(source: Source) -> str:
    def whole(line: re.Match[str]) -> str:
        beside = source.path.parent / line[2]
        return f'#include "{beside}"' if line[1] == '"' and beside.exists() else line[0]

    return INCLUDE.sub(whole, source.text)


def joined_text(batch: list[Source]) -> str:
    """Like main, a noexcept function must not throw. Libraries' headers go before CMocka's macros."""
    bodies = [
        re.sub(r"\nint main(\(.*?\))", rf"\nint main_{index}\1 noexcept", _with_whole_paths(source)).replace(
            f"int {FUZZ_TARGET}(", f"int fuzz_{index}("
        )
        for index, source in enumerate(batch)
    ]
    tests = (source for source in batch if source.path.is_relative_to(ROOT / "tests"))
    openings = "\n".join(source.text.partition("\n#if")[0] for source in tests)
    headers = (
        line[0] for line in INCLUDE.finditer(openings) if line[1] == "<" or (ROOT / "lib" / line[2]).exists()
    )
    return "\n".join([*headers, *bodies])
