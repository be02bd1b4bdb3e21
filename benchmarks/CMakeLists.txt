set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(bitmill_sweep sweep.cpp)
target_link_libraries(bitmill_sweep PRIVATE bitmill bitmill_settings)

add_executable(bitmill_fit_cost fit_cost.cpp)
target_link_libraries(bitmill_fit_cost PRIVATE bitmill_core bitmill_gpu)
