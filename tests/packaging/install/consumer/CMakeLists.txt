cmake_minimum_required(VERSION 3.22)
project(first_program LANGUAGES C)

find_package(gpuimg 1.0 REQUIRED)
add_executable(first_program first_program.c)
target_link_libraries(first_program PRIVATE gpuimg::gpuimg)
