#!/usr/bin/env bash
# listing_test.sh GPUIMG POCL_LIBRARY MOCK_LIBRARY LOADER_LIBRARY
# What `gpuimg devices` says in sound and broken set-ups. A process reads its drivers once, hence a script.
set -euo pipefail
gpuimg=$1 pocl=$2 mock=$3 loader=$4
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset OPENCL_VENDOR_PATH OCL_ICD_FILENAMES
export OCL_ICD_VENDORS=$work/vendors GPUIMG_CACHE_DIR=$work/cache

# Starts a case in which these libraries are the registered drivers.
with_drivers() {
  echo "$1"
  shift
  rm -rf "$OCL_ICD_VENDORS"
  mkdir "$OCL_ICD_VENDORS"
  local count=0 library
  for library; do
    count=$((count + 1))
    echo "$library" >"$OCL_ICD_VENDORS/$count.icd"
  done
}

# Takes arguments for env.
list() {
  listing=$(env "$@" "$gpuimg" devices --json)
}

complain() {
  printf '%s in:\n%s\n' "$1" "$listing"
  exit 1
}

expect() {
  local text
  for text; do
    [[ $listing == *"$text"* ]] || complain "no '$text'"
  done
}

expect_no() {
  [[ $listing != *"$1"* ]] || complain "'$1'"
}

with_drivers "both devices of a platform are listed" "$pocl"
list POCL_DEVICES="pthread basic"
expect '"opencl:0"' '"opencl:1"' pthread basic
expect_no '"opencl:2"'

with_drivers "devices are numbered over all platforms" "$pocl" "$mock"
list GPUIMG_MOCK_NAME=" Acme 9000 " GPUIMG_MOCK_VERSION=4.5.6
expect '"opencl:1"' '"Acme 9000"' "Mock 4.5.6" "Portable Computing Language"

with_drivers "a platform that fails does not hide the others" "$mock" "$pocl"
list GPUIMG_MOCK_FAULT=listing
expect '"opencl:0"' "Portable Computing Language" "'Mock' does not work" CL_OUT_OF_RESOURCES
expect_no '"opencl:1"'

with_drivers "a driver that does not load is named" "$work/libgone.so" "$pocl"
list
expect '"opencl:0"' "1.icd names a driver that does not load" libgone.so "remove the file"

with_drivers "PoCL's cache cannot be written" "$pocl"
touch "$work/file"
list POCL_CACHE_DIR="$work/file/cache"
expect "PoCL cannot write its cache, $work/file/cache" POCL_CACHE_DIR
expect_no '"opencl:0"'

echo "PoCL's cache is damaged"
printf 'P5 8 8 255 %064d' 0 >"$work/in.pgm"
for file in program.bc blur/0-0-0/blur.so; do
  rm -rf "$work/pocl"
  mkdir -p "$work/pocl/AB/CD/blur/0-0-0"
  head -c 3000 "$mock" >"$work/pocl/AB/CD/$file"
  listing=$(POCL_CACHE_DIR=$work/pocl "$gpuimg" canny "$work/in.pgm" "$work/out.png" --device opencl 2>&1) &&
    complain "no failure"
  expect "PoCL's cache has a damaged file, $work/pocl/AB/CD/$file" "delete the cache"
done

# A real NVIDIA driver would be the diagnosis in the cases below.
with_drivers "no driver"
list
if [[ $listing == *libnvidia-opencl* ]]; then
  exit 0
fi
expect "there is no OpenCL driver" "check OCL_ICD_VENDORS" "apt install"
expect_no '"opencl:0"'

with_drivers "a driver without a device" "$pocl"
list POCL_DEVICES=none
expect "find no device" clinfo

mkdir "$work/nvidia"
ln -s "$mock" "$work/nvidia/libnvidia-opencl.so.1"
nvidia=LD_LIBRARY_PATH=$work/nvidia:${LD_LIBRARY_PATH:-}
cure="echo libnvidia-opencl.so.1 > $OCL_ICD_VENDORS/nvidia.icd"
with_drivers "NVIDIA's library without its file"
list "$nvidia"
expect "no .icd file names it" "$cure"
with_drivers "the same beside another platform" "$pocl"
list "$nvidia"
expect '"opencl:0"' "$cure"
with_drivers "the same after the cure" "$pocl" libnvidia-opencl.so.1
list "$nvidia"
expect '"opencl:1"'
expect_no "$cure"

# The system's loader stands in for Homebrew's: in a cellar, and looking in a folder that does not exist.
if compgen -G "/etc/OpenCL/vendors/*.icd" >/dev/null; then
  echo "Homebrew's loader misses the system's drivers"
  cellar=$work/brew/Cellar/opencl-icd-loader/lib
  mkdir -p "$cellar"
  LC_ALL=C sed 's|/etc/OpenCL/vendors|/etc/OpenCL/nothing|g' "$loader" >"$cellar/libOpenCL.so.1"
  list -u OCL_ICD_VENDORS LD_PRELOAD="$cellar/libOpenCL.so.1"
  expect "brew/etc/OpenCL/vendors and misses" "export OCL_ICD_VENDORS=/etc/OpenCL/vendors"
  list OCL_ICD_VENDORS=/etc/OpenCL/vendors LD_PRELOAD="$cellar/libOpenCL.so.1"
  expect_no Homebrew
fi
