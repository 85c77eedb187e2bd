# shellcheck shell=bash
# How the scripts build gpuimg. Source it from the repository's root.

# What ccache asks for before it serves files that use a precompiled header.
export CCACHE_SLOPPINESS=${CCACHE_SLOPPINESS:-pch_defines,time_macros,include_file_mtime,include_file_ctime}
# Lets a new clone use what another one compiled.
export CCACHE_BASEDIR=$PWD CCACHE_NOHASHDIR=1
# Or it would hash the 100 MB of a precompiled header again for every file.
export CCACHE_INODECACHE=1
# Or it would run the preprocessor twice for every file that it does not have.
export CCACHE_DEPEND=1

# Results that stay valid from one clone to the next. Deleting the folder only costs time.
development_cache=${XDG_CACHE_HOME:-$HOME/.cache}/gpuimg-development

# unless_passed NAME PATH... -- COMMAND...: runs the command, unless it has passed under that name for the same
# contents of the paths. Put the version of any tool that matters into the name.
unless_passed() {
  local name=$1 paths=() stamp
  shift
  while [[ $1 != -- ]]; do
    paths+=("$1")
    shift
  done
  shift
  if ! git rev-parse --git-dir &>/dev/null; then
    "$@"
    return
  fi
  stamp=$development_cache/passed/$({ echo "$name" && files "${paths[@]}" | xargs -0 cksum; } | git hash-object --stdin)
  if [[ -e $stamp ]]; then
    echo "Passed before, and nothing has changed in: ${paths[*]}"
    return
  fi
  "$@"
  mkdir -p "${stamp%/*}"
  touch "$stamp"
}

# files [PATHSPEC]...: the tracked and new files that match, sorted, each ended by a null byte.
files() {
  local file
  git ls-files -z --cached --others --exclude-standard -- "$@" | LC_ALL=C sort -z | while IFS= read -r -d '' file; do
    if [[ -f $file ]]; then
      printf '%s\0' "$file"
    fi
  done
}

# Most of the time of tests on PoCL goes on compiling. With this, all of them share one copy of each kernel, which
# serves every work-group size.
share_pocl_kernels() {
  export POCL_CACHE_DIR=$development_cache/pocl POCL_WORK_GROUP_SPECIALIZATION=0
}

# CMAKE_BUILD_PARALLEL_LEVEL, or else the cores that this process may use.
job_count() {
  echo "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc 2>/dev/null || getconf _NPROCESSORS_ONLN)}"
}

# One architecture compiles several times faster than all: CUDAARCHS, the first card's, or the oldest served.
cuda_architecture() {
  local card
  card=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | head -n 1 | tr -d .) || true
  [[ $card =~ ^[0-9]+$ ]] || card=75
  echo "${CUDAARCHS:-$card}"
}

# configure_in FOLDER [CMAKE_OPTION]...: by default for this machine, with CUDA if its toolkit is installed.
configure_in() {
  local folder=$1 launcher werror=OFF
  shift
  launcher=$(command -v ccache || true)
  if [[ -n ${CI:-} ]]; then
    werror=ON
  fi
  cmake -S . -B "$folder" -G Ninja --no-warn-unused-cli --log-level=NOTICE \
    -DGPUIMG_WERROR="$werror" -DCMAKE_CUDA_ARCHITECTURES="$(cuda_architecture)" \
    -DCMAKE_{C,CXX,CUDA}_COMPILER_LAUNCHER="$launcher" "$@"
}

# build_in FOLDER [CMAKE_OPTION]...
build_in() {
  configure_in "$@"
  cmake --build "$1" --parallel "$(job_count)"
}

# The build that script/test and script/lint share. Whoever runs both at once makes it first, and says so.
build_with_tests() {
  if [[ -z ${GPUIMG_TESTS_ARE_BUILT:-} ]]; then
    build_in build-test -DGPUIMG_BUILD_TESTS=ON -DGPUIMG_QUICK_BUILD=ON
  fi
}
