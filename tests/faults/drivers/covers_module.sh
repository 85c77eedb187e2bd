#!/bin/sh
# Fails if MODULE calls a function of its driver that PROGRAM does not stand in for.
#
#   covers_module.sh MODULE PROGRAM
set -eu

symbols() {
  nm -D "$@" | sed 's/.* //; s/@.*//' | grep -E '^(cl|cuda|cufft)[A-Z]'
}

called=$(symbols --undefined-only "$1")
defined=$(symbols --defined-only "$2")
# The last two cannot fail; nvcc's launch stubs, which are never run, bring in the first.
! echo "$called" | grep -vxF "$defined" | grep -vxE 'cudaLaunchKernel|cudaGetErrorString|cudaGetLastError'
