set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(bitmill_sweep sweep.cpp)
target_link_libraries(bitmill_sweep PRIVATE bitmill bitmill_settings)

# These look inside the planner.
foreach(name features fit_cost plan_time)
  add_executable(bitmill_${name} ${name}.cpp)
  target_link_libraries(bitmill_${name} PRIVATE bitmill_core bitmill_gpu)
endforeach()
