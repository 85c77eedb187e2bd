#!/usr/bin/env bash
# baseline.sh check|update
# `check` fails if gpuimg.h differs in any way from gpuimg.abi and exports.txt. `update` records it, if it
# only adds. The install test holds the library's exports to the header.
set -euo pipefail
cd "$(dirname "$0")"
header=../../../include/gpuimg.h
if ! command -v abidiff >/dev/null || [[ $(uname -m) != x86_64 ]]; then
  echo "skipped: the baseline needs libabigail, and is for x86-64"
  exit 77
fi
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

# The library's own debug information is mostly C++ that may change. A stand-in has only the header: a variable
# of each function's type, and an array as long as each constant, plus two.
grep -oE 'gpuimg_[a-z0-9_]+\(' "$header" | tr -d '(' | LC_ALL=C sort -u >"$work/exports.txt"
{
  echo '#include "gpuimg.h"'
  sed 's/.*/__typeof__(&) *type_of_&;/' "$work/exports.txt"
  grep -oE 'GPUIMG_[A-Z0-9_]+ = -?[0-9]' "$header" | sed 's/ = .*//; s/.*/char value_of_&[& + 2];/'
} >"$work/gpuimg.c"
cp "$header" "$work"
(cd "$work" && "${CC:-cc}" -g -fdebug-prefix-map="$work"=. -shared -fPIC gpuimg.c -o gpuimg.so)
abidw --no-show-locs --no-corpus-path --no-comp-dir-path --no-elf-needed --type-id-style hash \
  "$work/gpuimg.so" >"$work/gpuimg.abi"

# Prints what abidiff has to say beyond fields that were added or were reserved. A suppression for growing structs
# would hide their other changes too.
losses() {
  { abidiff --harmless --leaf-changes-only --no-added-syms gpuimg.abi "$work/gpuimg.abi" || (($? & 4)) || echo failed; } |
    sed -E -e "/^'struct gpuimg_edge_point'/b" -e "/^$|summary:|^'struct .*' changed:|^  type size |, at offset /d" \
      -e "/data member (insertions?|changes):|name of '[a-z_]+::reserved' changed/d"
}

if [[ $1 == update ]]; then
  if losses | grep '' >&2; then
    echo "gpuimg.h breaks programs that were built for the baseline." >&2
    exit 1
  fi
  cp "$work/gpuimg.abi" "$work/exports.txt" .
elif ! abidiff --harmless gpuimg.abi "$work/gpuimg.abi" || ! diff exports.txt "$work/exports.txt"; then
  echo "gpuimg.h has changed. If it only adds, record that with tests/api/abi/baseline.sh update." >&2
  exit 1
fi
