cmake_minimum_required(VERSION 3.20)
project(bitmill_cpp_example LANGUAGES CXX)

find_package(bitmill REQUIRED)
add_executable(example main.cpp)
target_compile_features(example PRIVATE cxx_std_17)
target_link_libraries(example PRIVATE bitmill::bitmill)

add_executable(decode decode.cpp)
target_compile_features(decode PRIVATE cxx_std_17)
target_link_libraries(decode PRIVATE bitmill::bitmill)
