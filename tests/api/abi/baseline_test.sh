#!/usr/bin/env bash
# Changes a copy of the header in one way at a time. The baseline must notice each, and record only additions.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
mkdir -p "$work/include" "$work/tests/api/abi"
"$here/baseline.sh" check

# expect recorded|refused SED_SCRIPT
expect() {
  local baseline=$work/tests/api/abi/baseline.sh outcome=refused
  cp "$here"/{baseline.sh,gpuimg.abi,exports.txt} "$work/tests/api/abi"
  sed "$2" "$here/../../../include/gpuimg.h" >"$work/include/gpuimg.h"
  if "$baseline" check &>/dev/null; then
    outcome=unnoticed
  elif "$baseline" update &>/dev/null; then
    outcome=recorded
  fi
  if [[ $outcome != "$1" ]]; then
    echo "$2 is $outcome, not $1" >&2
    exit 1
  fi
}

grow='s/^} gpuimg_canny_options;/double more; &/'
expect recorded "$grow; s/GPUIMG_I32 = 8/&, GPUIMG_MORE = 100/; s/^GPUIMG_API void gpuimg_buffer_destroy/void gpuimg_more(void); &/"
expect recorded 's/void \*reserved;/void *used;/'
expect refused "$grow; s/double high;//; s/double low;/double high, low;/"
expect refused "$grow; s/double high;/int64_t high;/"
expect refused 's/double high;/double upper;/'
expect refused 's/^} gpuimg_edge_point;/double more; &/'
expect refused 's/int64_t done,/int32_t done,/'
expect refused 's/int64_t x, int64_t y, int64_t z,/int64_t x, int64_t y,/'
expect refused 's/const char \*device, int64_t bytes/const char *device, int32_t bytes/'
expect refused 's/GPUIMG_I32 = 8/GPUIMG_I32 = 100/'
expect refused '/gpuimg_buffer_data/d'
