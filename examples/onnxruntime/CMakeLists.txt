cmake_minimum_required(VERSION 3.20)
project(bitmill_onnxruntime_example LANGUAGES CXX)

find_package(bitmill REQUIRED)
find_path(ORT_HEADERS onnxruntime_cxx_api.h PATH_SUFFIXES onnxruntime onnxruntime/core/session REQUIRED)
find_library(ORT_LIBRARY onnxruntime REQUIRED)

# onnxruntime loads the plug-in, so the program needs only its header.
add_executable(example main.cpp)
target_compile_features(example PRIVATE cxx_std_17)
target_include_directories(example SYSTEM PRIVATE ${ORT_HEADERS}
  $<TARGET_PROPERTY:bitmill::ort,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_libraries(example PRIVATE ${ORT_LIBRARY})
