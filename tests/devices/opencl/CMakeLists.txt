if(NOT TARGET gpuimg_opencl)
  return()
endif()

find_package(OpenCL REQUIRED)
find_library(POCL_LIBRARY NAMES pocl libpocl.so.2)
find_program(OCLGRIND_PROGRAM oclgrind)

# Each folder makes one driver the only one, as the value of OCL_ICD_VENDORS.
set(vendors ${CMAKE_CURRENT_BINARY_DIR}/vendors)
set(pocl OCL_ICD_VENDORS=${vendors}/pocl)
set(mock OCL_ICD_VENDORS=${vendors}/mock)

# Runs COMMAND with the variables in WITH and the build's own cache; skipped if the path in NEEDS was not found.
function(gpuimg_add_opencl_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" NEEDS "WITH;COMMAND")
  if(NOT test_NEEDS)
    set(test_COMMAND sh -c "echo skipped: ${test_NEEDS} && exit 77")
  endif()
  add_test(NAME opencl_${name} COMMAND ${test_COMMAND})
  # Else PoCL compiles each kernel once more for every work-group size, which is most of these tests' time.
  set_tests_properties(opencl_${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT "GPUIMG_CACHE_DIR=${CMAKE_CURRENT_BINARY_DIR}/cache;POCL_WORK_GROUP_SPECIALIZATION=0;${test_WITH}")
endfunction()

foreach(name buffers faults small_device)
  add_executable(test_opencl_${name} ${name}_test.cpp)
  target_link_libraries(test_opencl_${name} PRIVATE test_support test_image)
  add_dependencies(test_opencl_${name} gpuimg_modules)
endforeach()
target_link_libraries(test_opencl_buffers PRIVATE OpenCL::OpenCL)

if(POCL_LIBRARY AND NOT APPLE)
  add_library(mock_opencl_driver MODULE mock_driver/driver.cpp)
  set_target_properties(mock_opencl_driver PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_include_directories(mock_opencl_driver PRIVATE ${PROJECT_SOURCE_DIR}/tests ${OpenCL_INCLUDE_DIRS})
  target_compile_definitions(mock_opencl_driver PRIVATE GPUIMG_POCL_LIBRARY="${POCL_LIBRARY}")
  target_link_libraries(mock_opencl_driver PRIVATE ${CMAKE_DL_LIBS})
  file(GENERATE OUTPUT ${vendors}/mock/mock.icd CONTENT "$<TARGET_FILE:mock_opencl_driver>\n")
  file(GENERATE OUTPUT ${vendors}/pocl/pocl.icd CONTENT "${POCL_LIBRARY}\n")
else()
  set(POCL_LIBRARY PoCL-NOTFOUND)
endif()

set(clfft clFFT-NOTFOUND)
if(CLFFT_FOUND)
  set(clfft ${POCL_LIBRARY})
  target_compile_definitions(test_opencl_faults PRIVATE GPUIMG_HAS_CLFFT)
endif()

# On whatever devices the machine has.
gpuimg_add_opencl_test(harness NEEDS TRUE COMMAND test_harness opencl)
gpuimg_add_opencl_test(ocr_network NEEDS TRUE COMMAND test_ocr_network opencl)

set(brief_harness test_harness opencl --brief)
gpuimg_add_opencl_test(groups_of_32 NEEDS ${POCL_LIBRARY} WITH ${pocl} POCL_MAX_WORK_GROUP_SIZE=32
  COMMAND ${brief_harness})
gpuimg_add_opencl_test(ocr_network_in_groups_of_32 NEEDS ${POCL_LIBRARY} WITH ${pocl} POCL_MAX_WORK_GROUP_SIZE=32
  COMMAND test_ocr_network opencl)
gpuimg_add_opencl_test(two_devices NEEDS ${POCL_LIBRARY} WITH ${pocl} "POCL_DEVICES=pthread basic"
  COMMAND ${brief_harness})
gpuimg_add_opencl_test(clfft NEEDS ${clfft} WITH ${pocl} GPUIMG_OPENCL_FFT=clfft COMMAND ${brief_harness} denoise*)
gpuimg_add_opencl_test(fused NEEDS ${POCL_LIBRARY} WITH ${pocl} GPUIMG_OPENCL_FFT=fused
  COMMAND test_harness opencl denoise*shortcut*host*)
gpuimg_add_opencl_test(buffers NEEDS ${POCL_LIBRARY} WITH ${pocl} "POCL_DEVICES=pthread pthread"
  COMMAND test_opencl_buffers)
gpuimg_add_opencl_test(faults NEEDS ${POCL_LIBRARY} WITH ${mock} COMMAND test_opencl_faults)
gpuimg_add_opencl_test(relay NEEDS ${POCL_LIBRARY} WITH ${mock} COMMAND test_harness opencl canny*large_frames*)
gpuimg_add_opencl_test(every_call_fails NEEDS ${POCL_LIBRARY} WITH ${mock} COMMAND test_driver_faults_opencl)
gpuimg_add_opencl_test(scarcity NEEDS ${POCL_LIBRARY} WITH ${mock} COMMAND test_scarcity opencl:0)
gpuimg_add_opencl_test(small_device NEEDS ${POCL_LIBRARY} WITH ${mock} GPUIMG_MOCK_SMALL=1
  COMMAND test_opencl_small_device)
gpuimg_add_opencl_test(small_device_harness NEEDS ${POCL_LIBRARY} WITH ${mock} GPUIMG_MOCK_SMALL=1
  COMMAND ${brief_harness})
gpuimg_add_opencl_test(listing NEEDS ${POCL_LIBRARY} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/listing_test.sh
  $<TARGET_FILE:gpuimg_cli> ${POCL_LIBRARY} $<TARGET_FILE:mock_opencl_driver> ${OpenCL_LIBRARY})

# Oclgrind cannot run some intrinsics that LLVM brings in: for restrict where it inlines, and
# for Canny's shifts where it optimises. Without optimising, it would take many minutes over the FFTs.
set(checked ${CMAKE_CURRENT_SOURCE_DIR}/under_oclgrind.sh ${OCLGRIND_PROGRAM})
set(brief_program $<TARGET_FILE:test_harness> opencl --brief)
gpuimg_add_opencl_test(oclgrind_canny NEEDS ${OCLGRIND_PROGRAM}
  COMMAND ${checked} "-cl-opt-disable -Dalways_inline=" ${brief_program} canny*host*)
gpuimg_add_opencl_test(oclgrind_denoise NEEDS ${OCLGRIND_PROGRAM}
  COMMAND ${checked} -Drestrict= ${brief_program} denoise*stream*)
gpuimg_add_opencl_test(oclgrind_ocr_network NEEDS ${OCLGRIND_PROGRAM}
  COMMAND ${checked} "-cl-opt-disable -Dalways_inline=" $<TARGET_FILE:test_ocr_network> opencl --brief)
gpuimg_add_opencl_test(oclgrind_fused NEEDS ${OCLGRIND_PROGRAM} WITH GPUIMG_OPENCL_FFT=fused
  COMMAND ${checked} -Drestrict= ${brief_program} denoise*shortcut*stream*)
