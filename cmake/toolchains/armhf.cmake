# 32-bit Arm Linux with NEON and VFPv4: Cortex-A7, A15 and later, such as the Odroid XU3's.
set(CMAKE_SYSTEM_PROCESSOR armv7l)
set(triplet arm-linux-gnueabihf)
set(qemu_architecture arm)
# Debian's baseline has no NEON, and here Highway 1.0 cannot choose it at run time. Highway needs the fp16 format.
# -Wno-psabi silences GCC's notes on how it passed arguments before version 7.
set(CMAKE_CXX_FLAGS_INIT "-mfpu=neon-vfpv4 -mfp16-format=ieee -Wno-psabi")
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)
