# The plug-in uses only the library's C ABI, and reaches onnxruntime through the table of functions that it is given.
add_library(bitmill_ort SHARED entry.cpp matmul.cpp node.cpp operation.cpp provider.cpp qmoe.cpp qmoe_weights.cpp
  rewrite.cpp)
add_library(bitmill::ort ALIAS bitmill_ort)
target_include_directories(bitmill_ort PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_include_directories(bitmill_ort SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party/onnxruntime)
target_compile_definitions(bitmill_ort PRIVATE ORT_API_MANUAL_INIT)
target_compile_options(bitmill_ort PRIVATE -Wall -Wextra)
target_link_libraries(bitmill_ort PUBLIC bitmill)
# onnxruntime may close the library while its kernels and the library's threads are still in use.
target_link_options(bitmill_ort PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map
  LINKER:--no-undefined LINKER:-z,nodelete)
set_target_properties(bitmill_ort PROPERTIES UNITY_BUILD ${BITMILL_UNITY_BUILD} EXPORT_NAME ort INSTALL_RPATH "$ORIGIN"
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
