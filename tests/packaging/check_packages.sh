#!/usr/bin/env bash
# check_packages.sh FOLDER: uses the wheel, the .deb and the tarball that script/package left there.
set -euo pipefail
dist=$(cd "$1" && pwd)
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cp "$checkout/bindings/testdata/page.png" "$work"
cd "$work"
unset GPUIMG_LIBRARY GPUIMG_BACKEND_PATH GPUIMG_DEVICE LD_LIBRARY_PATH PYTHONPATH TESSDATA_PREFIX
export GPUIMG_CACHE_DIR=$work/cache

fail() {
  echo "$*" >&2
  exit 1
}

expect_contains() {
  [[ $1 == *"$2"* ]] || fail "expected to find '$2' in: $1"
}

# commands_work FOLDER
commands_work() {
  "$1/gpuimg" canny -q page.png edges.png
  "$1/gpuimg" denoise -q page.png clean.png --dirac 1
  expect_contains "$("$1/gpuimg" ocr -q page.png)" "quick brown fox"
  expect_contains "$("$1/gpuimg-tesseract" page.png -)" "quick brown fox"
}

check_tarball() {
  mkdir tarball
  tar -xf "$dist"/gpuimg-*.tar.gz -C tarball --strip-components 1
  commands_work tarball/bin
  test -s tarball/share/man/man1/gpuimg.1
}

check_deb() {
  local depends
  dpkg-deb --extract "$dist"/gpuimg_*.deb deb
  commands_work deb/usr/bin
  depends=$(dpkg-deb --field "$dist"/gpuimg_*.deb Depends)
  for package in libfftw3 libqpdf libtbb libtesseract poppler-utils tesseract-ocr-eng; do
    expect_contains "$depends" "$package"
  done
  [[ $depends != *cufft* ]] || fail "gpuimg depends on cuFFT: $depends"
  apt-get install --simulate "$dist"/*.deb >/dev/null
}

# Every Linux has the libraries that are passed over here. cuFFT is optional.
wheel_needs_nothing_of_the_system() {
  local outside
  outside=$(ldd venv/lib/*/site-packages/gpuimg/native/{bin/*,lib/*.so*} | awk '$2 == "=>" && $3 !~ /\/venv\// { print $1 }' |
    grep -vE '^lib(c|m|mvec|dl|rt|pthread|resolv|stdc\+\+|gcc_s|z|atomic|cufft)\.so' | sort -u) || true
  [[ -z $outside ]] || fail "the wheel needs these of the system: $outside"
}

check_wheel() {
  python3 -m venv venv
  venv/bin/pip install --quiet --disable-pip-version-check "$dist"/gpuimg-*.whl
  wheel_needs_nothing_of_the_system
  commands_work venv/bin
  mkdir links
  ln -s "$PWD"/venv/bin/gpuimg* links
  commands_work links
  PATH=/nowhere venv/bin/python - <<'END'
import glob
from importlib import metadata
import gpuimg

assert gpuimg.__version__ == metadata.version("gpuimg") == gpuimg.library_version()
about = metadata.metadata("gpuimg")
assert "# gpuimg" in about.json["description"] and "GPL" in about["License-Expression"]
assert any("fftw" in name for name in about.get_all("License-File"))
page = gpuimg.read("page.png")
assert gpuimg.canny(page).any() and gpuimg.denoise(page).shape == page.shape
(own,) = glob.glob("venv/lib/*/site-packages/gpuimg/native/share/gpuimg/tessdata")
assert "quick brown fox" in gpuimg.ocr(page, tessdata_dir=own).text
END
  # A system without languages is played by an empty folder over theirs, where a user may mount one.
  if unshare --map-root-user --mount mount -t tmpfs none /usr/share/tesseract-ocr 2>/dev/null; then
    expect_contains "$(unshare --map-root-user --mount sh -c \
      'mount -t tmpfs none /usr/share/tesseract-ocr && venv/bin/gpuimg ocr -q page.png')" "quick brown fox"
  fi
}

for check in check_tarball check_deb check_wheel; do
  echo "$check"
  "$check"
done
