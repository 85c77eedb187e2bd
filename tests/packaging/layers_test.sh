#!/usr/bin/env bash
# Plants one include at a time in a copy of the sources. The check of layers must refuse those that point upwards
# or sideways.
set -euo pipefail
root=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp -R "$root"/{cli,docs,include,kernels,lib} "$work"
cd "$work"

# expect allowed|refused FOLDER INCLUDE
expect() {
  local outcome=allowed
  mkdir -p "$2"
  printf '// Planted.\n#include %s\n' "$3" >"$2/planted.cpp"
  python3 "$root/script/lib/layers.py" "$2/planted.cpp" 2>log || outcome=refused
  if [[ $outcome != "$1" ]] || { [[ $outcome == refused ]] && ! grep -q "^$2/planted.cpp:" log; }; then
    echo "$3 in $2 is $outcome, and should be $1: $(cat log)" >&2
    exit 1
  fi
}

expect allowed lib/ocr '"core/error.hpp"'
expect allowed lib/core '<vector>'
expect allowed cli '"io/files/output_file.hpp"'
expect refused lib/core '"runtime/context.hpp"'
expect refused lib/io/formats '"ocr/ocr.hpp"'
expect refused lib/io '"../ocr/ocr.hpp"'
expect refused lib/io '<ocr/ocr.hpp>'
expect refused lib/io/files '"io/format.hpp"'
expect refused lib/canny '"denoise/denoise.hpp"'
expect refused lib/backends/cuda '"backends/opencl/api.hpp"'
expect refused kernels/cpu '"backends/cpu/canny.hpp"'
expect refused cli '"runtime/context.hpp"'
expect refused lib/unlisted '"core/error.hpp"'

# The table itself may not point upwards.
# shellcheck disable=SC2016 # Markdown's backticks
sed '/^| `lib\/core\/`/s/|$/`lib\/api\/` |/' "$root/docs/internals/architecture.md" >docs/internals/architecture.md
if python3 "$root/script/lib/layers.py" 2>log; then
  echo "a table with a cycle is accepted" >&2
  exit 1
fi
grep -q 'further down' log
