#!/bin/sh
# Checks files against tifffile, Pillow, NumPy and mrcfile: run.sh PYTHON LIBRARY COMMAND [PYTEST_OPTION]...
set -eu
python=$1
export GPUIMG_TEST_LIBRARY="$2" GPUIMG_TEST_COMMAND="$3" PYTHONDONTWRITEBYTECODE=1
shift 3
if [ ! -x "$python" ]; then
  echo "skipped: there is no $python; run script/setup test"
  exit 77
fi
exec "$python" -m pytest -q -p no:cacheprovider "$(dirname "$0")" "$@"
