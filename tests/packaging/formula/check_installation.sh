#!/usr/bin/env bash
# Uses an installed gpuimg as its user would. Both `brew test` and CTest run this.
#
#   check_installation.sh BIN_FOLDER LIB_FOLDER [cuda] [opencl]    the GPU modules that it must have, and no others
set -euo pipefail

gpuimg=$1/gpuimg
lib=$2
shift 2
modules=" ${*:-} "
program=$(cd "$(dirname "$0")" && pwd)/three_calls.c
work=$(mktemp -d "${TMPDIR:-/tmp}/gpuimg-check-XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
unset GPUIMG_BACKEND_PATH GPUIMG_DEVICE
export GPUIMG_CACHE_DIR=$work/cache

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

# A module may find no device here, but it must load.
only_the_wanted_modules_load() {
  local devices name
  devices=$("$gpuimg" devices)
  [[ $devices != *"module cannot be loaded"* ]] || fail "$devices"
  for name in cuda opencl; do
    if [[ $modules == *" $name "* ]]; then
      [[ $devices != *"libgpuimg_$name.so"* ]] || fail "the $name module is missing:" "$devices"
    else
      [[ ! -e $lib/libgpuimg_$name.so ]] || fail "the $name module was installed, but not asked for"
    fi
  done
}

program_builds_with_pkg_config() {
  local flags
  read -ra flags <<<"${CFLAGS:-} $(PKG_CONFIG_PATH=$lib/pkgconfig "${PKG_CONFIG:-pkg-config}" --cflags --libs gpuimg)"
  "${CC:-cc}" -std=c99 "$program" "${flags[@]}" -Wl,-rpath,"$lib" -o three_calls
}

program_runs_on_each_backend_with_a_device() {
  local devices device
  devices=$("$gpuimg" devices --json)
  ./three_calls cpu
  for device in cuda:0 opencl:0; do
    if [[ $devices == *"\"$device\""* ]]; then
      echo "  also on $device"
      ./three_calls "$device"
    fi
  done
}

command_runs_all_three_calls() {
  local text
  "$gpuimg" denoise striped.png clean.tif --gabor 20,0.1,1000,0
  "$gpuimg" canny clean.tif edges.png --low 50 --high 150
  [[ -s edges.png ]] || fail "canny wrote no edges.png"
  text=$("$gpuimg" ocr clean.tif)
  [[ $text == *HELLO* ]] || fail "expected the text HELLO, but read: $text"
}

for check in \
  only_the_wanted_modules_load \
  program_builds_with_pkg_config \
  program_runs_on_each_backend_with_a_device \
  command_runs_all_three_calls; do
  echo "$check"
  "$check"
done
