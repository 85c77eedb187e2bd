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
case ${GPUIMG_TEST_SANITIZER:-} in
  *.tsan-*)
    echo "skipped: Python crashes at its start with ThreadSanitizer's library preloaded"
    exit 77
    ;;
esac
set -- -q -p no:cacheprovider "$(dirname "$0")" "$@"
if [ -n "${GPUIMG_TEST_SANITIZER:-}" ]; then
  # Python needs the sanitizer's library, but the command has its own. _exit leaves Python's leaks unreported.
  LD_PRELOAD="$GPUIMG_TEST_SANITIZER libstdc++.so.6" exec "$python" -u -c \
    'import os, pytest; del os.environ["LD_PRELOAD"]; os._exit(pytest.main())' --capture=sys "$@"
fi
exec "$python" -m pytest "$@"
