#!/usr/bin/env bash
# subproject_test.sh CMAKE: configures a project that has gpuimg as a subproject, and sees what it would build.
set -euo pipefail
command -v ninja >/dev/null || exit 77
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
cat >CMakeLists.txt <<END
cmake_minimum_required(VERSION 3.22)
project(parent LANGUAGES C)
add_subdirectory("$checkout" gpuimg EXCLUDE_FROM_ALL)
add_executable(first_program "$checkout/tests/packaging/install/consumer/first_program.c")
target_link_libraries(first_program PRIVATE gpuimg::gpuimg)
END
unset CMAKE_BUILD_TYPE CFLAGS
"$1" -S . -B build -G Ninja -DGPUIMG_WITH_CUDA=OFF >/dev/null
ninja -C build -t commands first_program >plan.txt

set -x
grep -qx 'CMAKE_BUILD_TYPE:STRING=' build/CMakeCache.txt
test "$(grep 'first_program\.c$' plan.txt | grep -cE -- '-O3|NDEBUG|-Wshadow')" = 0
grep 'context\.cpp$' plan.txt | grep -c -- -O3
for module in cpu pdf tesseract; do
  grep -q -- "-o gpuimg/lib/libgpuimg_$module.so" plan.txt
done
