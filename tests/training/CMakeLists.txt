if(CMAKE_CXX_FLAGS MATCHES sanitize) # a plain Python cannot load such a library
  return()
endif()

# gpuimg-train needs PyTorch, which only `script/setup train` installs. TEST_TORCH_PYTHON names another Python.
add_test(NAME training COMMAND sh -c
  "python=\${TEST_TORCH_PYTHON:-/usr/bin/python3}; \"$python\" -c 'import PIL, pylev, pytest, torch' || exit 77
   exec \"$python\" -B -m pytest -q -rs -p no:cacheprovider \"$0\""
  ${CMAKE_CURRENT_SOURCE_DIR})
set_tests_properties(training PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 600 ENVIRONMENT
  "PYTHONPATH=${PROJECT_SOURCE_DIR}/bindings/python/src;GPUIMG_LIBRARY=$<TARGET_FILE:gpuimg>;OMP_NUM_THREADS=1"
  ENVIRONMENT_MODIFICATION PATH=path_list_prepend:$<TARGET_FILE_DIR:gpuimg_cli>)
