function(gpuimg_add_driver_program name)
  add_executable(test_${name} ${ARGN})
  target_include_directories(test_${name} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_${name} PRIVATE test_image test_device_memory PkgConfig::LEPTONICA)
  add_dependencies(test_${name} gpuimg_modules)
endfunction()

# A program whose own functions stand in for those of the libraries that follow, also in the target `module`.
function(gpuimg_add_fault_program backend module)
  gpuimg_add_driver_program(driver_faults_${backend} faults_test.cpp ${backend}_calls.cpp)
  set_target_properties(test_driver_faults_${backend} PROPERTIES ENABLE_EXPORTS ON)
  target_link_libraries(test_driver_faults_${backend} PRIVATE -Wl,--no-as-needed ${ARGN})
  add_test(NAME faults_cover_${backend} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/covers_module.sh
    $<TARGET_FILE:${module}> $<TARGET_FILE:test_driver_faults_${backend}>)
endfunction()

# A program cannot stand in for a library's functions there.
if(APPLE)
  return()
endif()

pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)
gpuimg_add_driver_program(scarcity scarcity_test.cpp)

foreach(backend cuda opencl)
  add_test(NAME scarcity_on_card_${backend} COMMAND test_scarcity ${backend}:0)
  set_tests_properties(scarcity_on_card_${backend} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 RUN_SERIAL ON)
endforeach()

if(TARGET gpuimg_opencl)
  find_package(OpenCL REQUIRED)
  gpuimg_add_fault_program(opencl gpuimg_opencl OpenCL::OpenCL)
endif()

if(TARGET gpuimg_cuda)
  # The module's own objects, but with the runtime as a shared library.
  find_package(CUDAToolkit REQUIRED)
  add_library(faulty_cuda MODULE $<TARGET_OBJECTS:gpuimg_cuda>)
  set_target_properties(faulty_cuda PROPERTIES LINKER_LANGUAGE CXX PREFIX lib OUTPUT_NAME gpuimg_cuda
    LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(faulty_cuda PRIVATE gpuimg_gpu CUDA::cudart CUDA::cufft ${CMAKE_DL_LIBS})
  target_link_options(faulty_cuda PRIVATE LINKER:--wrap=dlsym)
  gpuimg_restrict_exports(faulty_cuda)

  gpuimg_add_fault_program(cuda faulty_cuda CUDA::cudart CUDA::cufft)
  add_dependencies(test_driver_faults_cuda faulty_cuda)
  add_test(NAME cuda_every_call_fails COMMAND test_driver_faults_cuda)
  set_tests_properties(cuda_every_call_fails PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT GPUIMG_BACKEND_PATH=${CMAKE_CURRENT_BINARY_DIR})
endif()
