# A project that takes bitmill in through add_subdirectory, and builds the C example with it.
cmake_minimum_required(VERSION 3.25)
project(subproject LANGUAGES C ${MORE_LANGUAGES})

add_subdirectory(../.. bitmill)

file(GLOB sources ../../examples/c/*.c)
add_executable(example ${sources})
target_link_libraries(example PRIVATE bitmill::bitmill m)
