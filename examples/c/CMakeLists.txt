cmake_minimum_required(VERSION 3.20)
project(bitmill_c_example LANGUAGES C)

find_package(bitmill REQUIRED)
add_executable(example main.c)
target_compile_features(example PRIVATE c_std_99)
target_link_libraries(example PRIVATE bitmill::bitmill)
