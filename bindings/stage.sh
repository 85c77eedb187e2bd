# shellcheck shell=sh
# What the bindings' scripts share. Source it from a script in a binding's folder.

bindings=$(cd "$(dirname "$0")/.." && pwd)

# Prints the comment at the top of the script, and exits.
usage() {
  sed -n '1d; /^#/!q; s/^# //p' "$0" >&2
  exit 2
}

# use_prefix PREFIX: pkg-config finds the library that is installed there.
use_prefix() {
  description=$(find "$(cd "$1" && pwd)" -name gpuimg.pc | head -n 1)
  if [ -z "$description" ]; then
    echo "$1 has no gpuimg.pc; install the library there first" >&2
    exit 1
  fi
  export PKG_CONFIG_PATH="${description%/*}"
}

# Programs that are linked against that library find it when they start.
link_to_prefix() {
  LD_LIBRARY_PATH=$(dirname "$PKG_CONFIG_PATH")${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
  export LD_LIBRARY_PATH DYLD_FALLBACK_LIBRARY_PATH="$LD_LIBRARY_PATH"
}

# stage SCRATCH BINDING: copies a binding and its example out of the checkout, and enters the copy.
# Its place and its files' times are always the same, so that compilers can reuse their work.
stage() {
  mkdir -p "$1"
  scratch=$(cd "$1" && pwd)
  rm -rf "${scratch:?}/$2-stage"
  mkdir "$scratch/$2-stage"
  tar -C "$bindings" --exclude target --exclude Cargo.lock --exclude build -chf - "$2" testdata |
    tar -C "$scratch/$2-stage" -xf -
  cp -Rp "$bindings/../examples/$2" "$scratch/$2-stage/example"
  cd "$scratch/$2-stage/$2" || exit
  export GPUIMG_CACHE_DIR="$scratch/cache"
  # Else PoCL compiles each kernel once more for every work-group size.
  export POCL_WORK_GROUP_SPECIALIZATION=0
}

# manual_examples LANGUAGE: prints the code in that language's page of the manual.
manual_examples() {
  awk -v opening="\`\`\`$1" '/^```/ { inside = $0 == opening; next } inside' "$bindings/../docs/$1.md"
}

# Cargo builds outside the stage, and takes crates from Debian's packages where those are installed.
configure_cargo() {
  export CARGO_TARGET_DIR="$scratch/rust-target"
  set -- /usr/share/cargo/registry/image-*
  if [ -d "$1" ]; then
    mkdir .cargo
    printf '%s\n' '[source.crates-io]' 'replace-with = "debian"' \
      '[source.debian]' 'directory = "/usr/share/cargo/registry"' >.cargo/config.toml
  fi
}

# Go's cache notices neither another prefix nor a changed header there, but it does notice a changed flag.
configure_go() {
  header=$(pkg-config --variable=includedir gpuimg | sed 's/\\ / /g')/gpuimg.h
  digest=$(cksum "$header" | cksum | cut -d ' ' -f 1)
  export CGO_ENABLED=1 CGO_CPPFLAGS="-DGPUIMG_HEADER_DIGEST=$digest" GOFLAGS=-buildvcs=false
  [ -n "${HOME:-}${GOCACHE:-}" ] || export GOCACHE="$scratch/go-cache"
}
