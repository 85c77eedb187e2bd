#!/usr/bin/env bash
# Installs the build in $1, moves the prefix, and uses it there as a user would. CTest names the tools.
set -euo pipefail

build=$1
consumer=$(cd "$(dirname "$0")/consumer" && pwd)
if [[ $BINDIR == /* || $LIBDIR == /* ]]; then
  echo "This build installs to absolute folders, so its prefix cannot be moved."
  exit 77
fi
work=$(mktemp -d "${TMPDIR:-/tmp}/gpuimg-install-XXXXXX")
trap 'rm -rf "$work"' EXIT
cd "$work"
prefix=$(pwd -P)/moved
lib=$prefix/$LIBDIR
gpuimg=$prefix/$BINDIR/gpuimg
edges_of_a_step="0 255 0"
unset DESTDIR GPUIMG_BACKEND_PATH GPUIMG_DEVICE
export GPUIMG_CACHE_DIR=$work/cache

if [[ $(uname) == Darwin ]]; then
  soname=libgpuimg.1.dylib
  exported_by() { nm -gUj "$1" | sed 's/^_//'; }
  soname_of() { basename "$(otool -D "$1" | tail -n 1)"; }
  needed_by() { otool -L "$1" | awk 'NR > 1 { print $1 }'; }
else
  soname=libgpuimg.so.1
  exported_by() { nm -D --defined-only "$1" | awk '{ print $3 }'; }
  soname_of() { objdump -p "$1" | awk '$1 == "SONAME" { print $2 }'; }
  needed_by() { ldd "$1" | awk '{ print $1 }'; }
fi

fail() {
  printf '%s\n' "$@" >&2
  exit 1
}

expect_equal() {
  [[ $1 == "$2" ]] || fail "expected: $2" "got: $1"
}

expect_contains() {
  [[ $1 == *"$2"* ]] || fail "expected to find: $2" "in: $1"
}

library_exports_the_header_and_nothing_else() {
  local declared
  declared=$(grep -oE 'gpuimg_[a-z0-9_]+\(' "$prefix"/include/gpuimg.h | tr -d '(' | sort -u)
  diff <(echo "$declared") <(exported_by "$lib/$soname" | sort)
}

library_has_its_soname() {
  expect_equal "$(soname_of "$lib/$soname")" "$soname"
}

library_leaves_heavy_dependencies_to_modules() {
  local needed
  needed=$(needed_by "$lib/$soname")
  expect_contains "$needed" tbb
  expect_equal "$(grep -iE 'libcu(da|fft)|opencl|fftw|libgif|libheif|qpdf|tesseract' <<<"$needed")" ""
}

command_finds_its_library_and_modules() {
  local devices
  devices=$("$gpuimg" devices --json | tr -d ' \n')
  expect_contains "$devices" '"id":"cpu"'
  [[ $devices != *libgpuimg_tesseract* ]] || fail "the tesseract module was not loaded: $devices"
}

program_builds_with_pkg_config() {
  local flags
  read -ra flags <<<"${CFLAGS:-} $(PKG_CONFIG_PATH=$lib/pkgconfig "$PKG_CONFIG" --cflags --libs gpuimg)"
  "$CC" -std=c99 -pedantic -Wall -Wextra -Werror "$consumer/first_program.c" "${flags[@]}" \
    -Wl,-rpath,"$lib" -o with_pkg_config
  expect_equal "$(./with_pkg_config)" "$edges_of_a_step"
}

example_makes_a_searchable_pdf() {
  local flags checkout=$consumer/../../../..
  read -ra flags <<<"${CFLAGS:-} $(PKG_CONFIG_PATH=$lib/pkgconfig "$PKG_CONFIG" --cflags --libs gpuimg)"
  "$CC" "$checkout/examples/c/searchable.c" "${flags[@]}" -Wl,-rpath,"$lib" -o searchable
  ./searchable book.pdf "$checkout/bindings/testdata/page.png"
  expect_contains "$(pdftotext book.pdf -)" "quick brown fox"
}

program_builds_with_find_package() {
  "$CMAKE" -S "$consumer" -B with_cmake -DCMAKE_PREFIX_PATH="$prefix" >/dev/null
  "$CMAKE" --build with_cmake >/dev/null
  expect_equal "$(with_cmake/first_program)" "$edges_of_a_step"
}

man_pages_have_the_flags() {
  expect_contains "$(<"$prefix/share/man/man1/gpuimg.1")" 'gpuimg\-canny(1)'
  expect_contains "$(<"$prefix/share/man/man1/gpuimg-canny.1")" '\-\-sigma S'
  expect_contains "$(<"$prefix/share/man/man1/gpuimg-tesseract.1")" '\-\-psm'
}

# What bash offers for the last of the words.
completed() {
  local COMP_WORDS=("$@") COMPREPLY=()
  PATH=${gpuimg%/*}:$PATH _gpuimg "$1" "${COMP_WORDS[$# - 1]}" "${COMP_WORDS[$# - 2]}" || true
  echo "${COMPREPLY[*]:-}"
}

shells_complete_commands_flags_and_values() {
  # shellcheck source=/dev/null
  source "$prefix/share/bash-completion/completions/gpuimg"
  expect_equal "$(completed gpuimg de)" "denoise devices"
  expect_equal "$(completed gpuimg canny in.png --sig)" --sigma
  expect_equal "$(completed gpuimg denoise --kind s)" "shadows streaks"
  expect_equal "$(completed gpuimg help o)" ocr
  expect_contains "$(completed gpuimg ocr --lang en)" eng
  expect_contains "$(<"$prefix/share/zsh/site-functions/_gpuimg")" '--sigma['
  expect_contains "$(<"$prefix/share/fish/vendor_completions.d/gpuimg.fish")" '-l sigma'
}

brewed_build_names_brews_option() {
  mkdir -p Cellar/gpuimg
  cp -R "$prefix" Cellar/gpuimg/1
  rm -f "Cellar/gpuimg/1/$LIBDIR/libgpuimg_cuda.so"
  expect_contains "$("Cellar/gpuimg/1/$BINDIR/gpuimg" devices)" "brew reinstall gpuimg --with-cuda"
}

# This also shows that the modules in use were the moved ones, not those of the build.
deleted_module_is_named_with_its_cure() {
  local devices
  rm "$lib/libgpuimg_tesseract.so"
  devices=$("$gpuimg" devices)
  expect_contains "$devices" "there is no libgpuimg_tesseract.so in $lib"
  expect_contains "$devices" "reinstall gpuimg"
}

"$CMAKE" --install "$build" --prefix "$work/installed" >/dev/null
mv installed "$prefix"
for check in \
  library_exports_the_header_and_nothing_else \
  library_has_its_soname \
  library_leaves_heavy_dependencies_to_modules \
  command_finds_its_library_and_modules \
  program_builds_with_pkg_config \
  program_builds_with_find_package \
  example_makes_a_searchable_pdf \
  man_pages_have_the_flags \
  shells_complete_commands_flags_and_values \
  brewed_build_names_brews_option \
  deleted_module_is_named_with_its_cure; do
  echo "$check"
  "$check"
done
