#!/bin/sh
# The wheel installs this under each command's name. A launcher in Python would take longer than a small job.
self=$0
if [ -L "$self" ]; then
  self=$(readlink -f "$self")
fi
folder=${self%/*}
for packages in "$folder"/../lib*/python*/*-packages "$folder"/..; do
  program=$packages/gpuimg/native/bin/${self##*/}
  if [ -x "$program" ]; then
    exec "$program" "$@"
  fi
done
echo "$0: gpuimg/native/bin is not in this environment's packages; install the wheel again" >&2
exit 1
