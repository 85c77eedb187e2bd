pkg_check_modules(LEPTONICA REQUIRED IMPORTED_TARGET lept)
find_package(Threads REQUIRED)

set(topics long_running)
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize=thread) # whose operator new cannot be replaced
  list(APPEND topics allocation)
endif()
if(NOT CMAKE_CXX_FLAGS MATCHES sanitize) # which reserves all its addresses at the start
  list(APPEND topics address_limit)
endif()
foreach(topic IN LISTS topics)
  gpuimg_add_test(faults_${topic} ${topic}_test.cpp)
  target_include_directories(test_faults_${topic} PRIVATE ${PROJECT_SOURCE_DIR})
  target_link_libraries(test_faults_${topic} PRIVATE test_image PkgConfig::LEPTONICA Threads::Threads ${CMAKE_DL_LIBS})
  # So that the library and its modules call the program's own operator new, if it has one.
  set_target_properties(test_faults_${topic} PROPERTIES ENABLE_EXPORTS ON CXX_VISIBILITY_PRESET default)
endforeach()

function(gpuimg_add_card_run topic device)
  if(topic IN_LIST topics)
    add_test(NAME faults_${topic}_on_${device} COMMAND test_faults_${topic} ${device})
    set_tests_properties(faults_${topic}_on_${device} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 RUN_SERIAL ON)
  endif()
endfunction()

gpuimg_add_card_run(long_running cuda)
gpuimg_add_card_run(long_running opencl)
gpuimg_add_card_run(allocation cuda) # an OpenCL driver's own C++ would not survive it

if(CMAKE_SYSTEM_NAME STREQUAL Linux)
  add_subdirectory(files)
endif()
add_subdirectory(drivers)
