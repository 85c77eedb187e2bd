#!/usr/bin/env bash
# The Slurm example, as three tasks at once of which one never ran, and then submitted again.
#
#   slurm_array_test.sh GPUIMG SOURCE_FOLDER
set -euo pipefail
PATH=$(dirname "$1"):$PATH
task=$2/samples/slurm_array.sh
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
export GPUIMG_DEVICE=cpu GPUIMG_CACHE_DIR=$scratch/cache
export SLURM_ARRAY_TASK_MIN=1 SLURM_ARRAY_TASK_MAX=3 SLURM_ARRAY_TASK_COUNT=3

fail() {
  echo "FAILED: $*" >&2
  exit 1
}

# submit INDICES ARGUMENT...
submit() {
  local index process processes=()
  for index in $1; do
    SLURM_ARRAY_TASK_ID=$index "$task" "${@:2}" &
    processes+=($!)
  done
  for process in "${processes[@]}"; do
    wait "$process" || return
  done
}

mkdir scans
for number in 1 2 3 10; do
  cp "$2/bindings/testdata/page.png" "scans/page $number.png"
done

for job in "canny --low 50 --high 150" "denoise --dirac 1 --iterations 2" "ocr --format txt,tsv"; do
  read -ra words <<<"$job scans --quiet --out-dir"
  rm -rf alone shared
  gpuimg "${words[@]}" alone
  submit "1 3" "${words[@]}" shared
  [[ $(find shared -type f | sed 's/.* //; s/\..*//' | sort -nu | xargs) == "1 3 10" ]] || fail "$job: wrong shares"

  touch -t 200001010000 shared/*
  submit "1 2 3" "${words[@]}" shared
  diff -r alone shared || fail "$job: the outputs are not those of one process"
  [[ -z $(find shared -type f -mtime -9 ! -name 'page 2.*') ]] || fail "$job: finished work was done again"
done

if SLURM_ARRAY_TASK_MAX=5 submit 1 canny scans --out-dir gaps 2>error || ! grep -q gaps error; then
  fail "an array with gaps was not refused"
fi
