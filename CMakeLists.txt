cmake_minimum_required(VERSION 3.25)
file(STRINGS include/bitmill/version.h version REGEX "^#define BITMILL_VERSION_[A-Z]+ [0-9]+$")
list(TRANSFORM version REPLACE ".* " "")
list(JOIN version . version)
project(bitmill VERSION ${version} DESCRIPTION "Low-bit matmuls for LLM inference" LANGUAGES C CXX)

option(BITMILL_TESTS "Build the C++ tests" OFF)
option(BITMILL_BENCHMARKS "Build the C++ benchmarks" OFF)
option(BITMILL_PYTHON "Build the Python binding" OFF)
option(BITMILL_INSTALL "Add install rules for the library, its headers and its CMake package" ${PROJECT_IS_TOP_LEVEL})
set(BITMILL_SANITIZE "" CACHE STRING "Sanitizers for host code, such as address,undefined or thread")

if(PROJECT_IS_TOP_LEVEL AND NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()

include(cmake/cuda.cmake)
find_package(Threads REQUIRED)

# Settings of the project's own code. Nothing here reaches a program that links the library.
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CUDA_VISIBILITY_PRESET hidden)
add_library(bitmill_settings INTERFACE)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
target_include_directories(bitmill_settings INTERFACE include src)
target_compile_options(bitmill_settings INTERFACE "$<$<COMPILE_LANGUAGE:CXX>:-Wall;-Wextra>")
target_link_libraries(bitmill_settings INTERFACE Threads::Threads)
if(BITMILL_SANITIZE)
  target_compile_options(bitmill_settings INTERFACE
    "$<$<COMPILE_LANGUAGE:CXX>:-fsanitize=${BITMILL_SANITIZE};-fno-sanitize-recover=all;-g1>")
  target_link_options(bitmill_settings INTERFACE -fsanitize=${BITMILL_SANITIZE})
endif()

# The library and the tests precompile these. `make lint` reads each file without them.
set(standard_headers <algorithm> <array> <bit> <cmath> <functional> <map> <memory> <mutex> <numeric> <optional> <span>
  <sstream> <string> <string_view> <variant> <vector>)

add_subdirectory(src)

if(BITMILL_INSTALL)
  include(cmake/install.cmake)
endif()
if(BITMILL_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
if(BITMILL_BENCHMARKS)
  add_subdirectory(benchmarks)
endif()
if(BITMILL_PYTHON)
  add_subdirectory(python)
endif()
