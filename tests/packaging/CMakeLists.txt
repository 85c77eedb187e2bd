add_subdirectory(formula)
add_subdirectory(install)
