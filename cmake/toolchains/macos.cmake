# Compiles for Apple silicon with the Clang, libc++ and system headers that Zig brings, and links nothing.
# ZIG_ROOT is Zig's folder. CMAKE_FIND_ROOT_PATH holds Debian's arm64 libraries without glibc's headers, as
# script/cross makes it.

if(NOT ZIG_ROOT OR NOT CMAKE_FIND_ROOT_PATH)
  message(FATAL_ERROR "ZIG_ROOT or CMAKE_FIND_ROOT_PATH is not set. Use script/cross macos.")
endif()
list(APPEND CMAKE_TRY_COMPILE_PLATFORM_VARIABLES ZIG_ROOT CMAKE_FIND_ROOT_PATH)

set(CMAKE_SYSTEM_NAME Darwin)
set(CMAKE_SYSTEM_VERSION 22.4)
set(CMAKE_SYSTEM_PROCESSOR arm64)
set(CMAKE_LIBRARY_ARCHITECTURE aarch64-linux-gnu)
set(libraries ${CMAKE_FIND_ROOT_PATH}/usr)

# Not `zig c++`, which turns off libc++'s marks of what the oldest macOS lacks.
set(CMAKE_C_COMPILER ${ZIG_ROOT}/zig clang)
set(CMAKE_CXX_COMPILER ${ZIG_ROOT}/zig clang)
set(CMAKE_C_FLAGS_INIT "--target=arm64-apple-macos13.3 -nostdinc")
foreach(folder ${ZIG_ROOT}/lib/include ${ZIG_ROOT}/lib/libc/include/any-darwin-any
    ${libraries}/include ${libraries}/include/${CMAKE_LIBRARY_ARCHITECTURE})
  string(APPEND CMAKE_C_FLAGS_INIT " -idirafter \"${folder}\"")
endforeach()
set(CMAKE_CXX_FLAGS_INIT "${CMAKE_C_FLAGS_INIT} -isystem \"${ZIG_ROOT}/lib/libcxx/include\"")
foreach(feature VENDOR_AVAILABILITY_ANNOTATIONS THREADS MONOTONIC_CLOCK TERMINAL FILESYSTEM RANDOM_DEVICE LOCALIZATION
    UNICODE WIDE_CHARACTERS)
  string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_HAS_${feature}")
endforeach()
foreach(setting ABI_VERSION=1 ABI_NAMESPACE=__1 PSTL_BACKEND_SERIAL HARDENING_MODE=_LIBCPP_HARDENING_MODE_NONE
    ASSERTION_SEMANTIC_DEFAULT=_LIBCPP_ASSERTION_SEMANTIC_IGNORE)
  string(APPEND CMAKE_CXX_FLAGS_INIT " -D_LIBCPP_${setting}")
endforeach()

set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)
find_program(DO_NOTHING true REQUIRED)
foreach(tool RANLIB INSTALL_NAME_TOOL CXX_LINKER_LAUNCHER)
  set(CMAKE_${tool} ${DO_NOTHING} CACHE FILEPATH "Not used")
endforeach()

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_PACKAGE ONLY)
set(ENV{PKG_CONFIG_SYSROOT_DIR} ${CMAKE_FIND_ROOT_PATH})
set(ENV{PKG_CONFIG_LIBDIR} ${libraries}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/pkgconfig:${libraries}/share/pkgconfig)
unset(ENV{PKG_CONFIG_PATH})
