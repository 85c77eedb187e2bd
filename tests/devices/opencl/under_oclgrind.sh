#!/usr/bin/env bash
# under_oclgrind.sh OCLGRIND BUILD_OPTIONS COMMAND...
# Oclgrind exits with 0 whatever it finds, so this fails if it logs anything.
set -euo pipefail
oclgrind=$1 options=$2
shift 2
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

GPUIMG_CACHE_DIR=$folder "$oclgrind" --data-races --check-api --local-mem-size 16384 --max-errors 10 \
  --build-options "$options" --log "$folder/log" "$@" | tee "$folder/output"
grep -q '^opencl:0: Oclgrind' "$folder/output"
if [[ -s $folder/log ]]; then
  cat "$folder/log"
  exit 1
fi
