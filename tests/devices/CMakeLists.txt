add_subdirectory(harness)
add_subdirectory(opencl)

find_package(Threads REQUIRED)

add_executable(test_devices_process process_test.cpp)
target_include_directories(test_devices_process PRIVATE .. ${PROJECT_SOURCE_DIR}/include)
target_link_libraries(test_devices_process PRIVATE PkgConfig::CMOCKA Threads::Threads ${CMAKE_DL_LIBS})
add_dependencies(test_devices_process gpuimg gpuimg_modules)
add_test(NAME devices_process COMMAND test_devices_process $<TARGET_FILE:gpuimg>)

pkg_check_modules(FFTW_OF_PROGRAM IMPORTED_TARGET fftw3>=3.3.9)
find_library(FFTW_THREADS_LIBRARY fftw3_threads HINTS ${FFTW_OF_PROGRAM_LIBDIR})
if(FFTW_OF_PROGRAM_FOUND AND FFTW_THREADS_LIBRARY)
  gpuimg_add_test(devices_neighbours neighbours_test.cpp)
  target_link_libraries(test_devices_neighbours PRIVATE
    test_image ${FFTW_THREADS_LIBRARY} PkgConfig::FFTW_OF_PROGRAM Threads::Threads)
endif()

if(NOT TARGET gpuimg_opencl)
  return()
endif()

foreach(topic choice spread)
  add_executable(test_devices_${topic} ${topic}_test.cpp)
  target_link_libraries(test_devices_${topic} PRIVATE test_support test_image)
  add_dependencies(test_devices_${topic} gpuimg_modules)
endforeach()
target_compile_definitions(test_devices_choice PRIVATE
  PROFILE_VERSION_1="${CMAKE_CURRENT_SOURCE_DIR}/profile_version_1.json")

set(mock OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/devices/opencl/vendors/mock)
set(pocl OCL_ICD_VENDORS=${PROJECT_BINARY_DIR}/tests/devices/opencl/vendors/pocl)
gpuimg_add_opencl_test(choice NEEDS ${POCL_LIBRARY} WITH ${mock} COMMAND test_devices_choice)
gpuimg_add_opencl_test(spread NEEDS ${POCL_LIBRARY} WITH ${pocl} "POCL_DEVICES=pthread basic"
  COMMAND test_devices_spread)
add_custom_target(test_devices_samples ALL DEPENDS gpuimg_samples)
gpuimg_add_opencl_test(command NEEDS ${POCL_LIBRARY} WITH ${mock}
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/command_test.sh $<TARGET_FILE:gpuimg_cli> $<TARGET_FILE:gpuimg_samples>)
