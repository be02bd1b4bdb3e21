set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# These look inside the library.
foreach(name expert_sweep fit_cost plan_time sweep)
  add_executable(bitmill_${name} ${name}.cpp)
  target_link_libraries(bitmill_${name} PRIVATE bitmill_core bitmill_gpu)
endforeach()
