# 64-bit Arm Linux.
set(CMAKE_SYSTEM_PROCESSOR aarch64)
set(triplet aarch64-linux-gnu)
set(qemu_architecture aarch64)
include(${CMAKE_CURRENT_LIST_DIR}/debian_cross.cmake)
