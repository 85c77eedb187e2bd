add_library(fuzz_main INTERFACE)
if(GPUIMG_FUZZ)
  target_link_options(fuzz_main INTERFACE -fsanitize=fuzzer)
else()
  add_library(fuzz_replay OBJECT replay.cpp)
  target_link_libraries(fuzz_main INTERFACE $<TARGET_OBJECTS:fuzz_replay>)
endif()

# The library's own objects, for targets that call what it does not export.
add_library(fuzz_internals INTERFACE)
target_link_libraries(fuzz_internals INTERFACE $<TARGET_OBJECTS:gpuimg> $<TARGET_PROPERTY:gpuimg,LINK_LIBRARIES>)

# fuzz_NAME, from NAME.cpp and any other sources; and a test that replays corpus/NAME.
function(gpuimg_add_fuzzer name library)
  add_executable(fuzz_${name} ${name}.cpp ${ARGN})
  target_link_libraries(fuzz_${name} PRIVATE fuzz_main ${library})
  add_dependencies(fuzz_${name} gpuimg gpuimg_modules)
  # Beside the modules, where the library's code looks for them.
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_LIBRARY_OUTPUT_DIRECTORY})
  add_test(NAME fuzz_${name} COMMAND fuzz_${name} -runs=0 ${CMAKE_CURRENT_SOURCE_DIR}/corpus/${name})
endfunction()

add_library(fuzz_file_checks OBJECT file_checks.cpp)
target_link_libraries(fuzz_file_checks PUBLIC fuzz_internals)
foreach(name images mrc npy pdf tiff)
  gpuimg_add_fuzzer(${name} fuzz_file_checks)
endforeach()
gpuimg_add_fuzzer(y4m gpuimg_cli_shared ${PROJECT_SOURCE_DIR}/cli/y4m.cpp)
target_include_directories(fuzz_y4m PRIVATE ${PROJECT_SOURCE_DIR})
gpuimg_add_fuzzer(arguments gpuimg)
gpuimg_add_fuzzer(profile fuzz_internals)
gpuimg_add_fuzzer(traineddata gpuimg)
