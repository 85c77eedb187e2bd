add_subdirectory(formula)
add_subdirectory(install)

add_test(NAME layers COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/layers_test.sh)
add_test(NAME subproject COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/subproject_test.sh ${CMAKE_COMMAND})
add_test(NAME wheel_metadata COMMAND python3 ${CMAKE_CURRENT_SOURCE_DIR}/metadata_test.py)
set_tests_properties(subproject wheel_metadata PROPERTIES SKIP_RETURN_CODE 77)
