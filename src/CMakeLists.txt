# bitmill_core is all host logic. It needs one implementation of cuda/gpu.hpp to link: bitmill_gpu below, or the
# tests' twin.
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS abi/*.cpp base/*.cpp cpu/*.cpp families/*.cpp format/*.cpp
  layouts/*.cpp ops/*.cpp plan/*.cpp select/*.cpp tune/*.cpp)
add_library(bitmill_core OBJECT ${core_sources})
target_link_libraries(bitmill_core PUBLIC bitmill_settings)
target_include_directories(bitmill_core SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party)
# Reading these is nearly half of a file's build. But a compiler cache cannot store what a precompiled header went into.
if(NOT CMAKE_CXX_COMPILER_LAUNCHER)
  target_precompile_headers(bitmill_core PRIVATE ${standard_headers})
endif()

# The shipped routing tables become a list of string literals.
file(GLOB tables CONFIGURE_DEPENDS select/tables/*.json)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${tables})
set(literals "")
foreach(table IN LISTS tables)
  file(READ ${table} json)
  string(APPEND literals "R\"json(${json})json\",\n")
endforeach()
file(CONFIGURE OUTPUT shipped_tables.inc CONTENT "@literals@" @ONLY)
set_source_files_properties(select/table_json.cpp PROPERTIES INCLUDE_DIRECTORIES ${CMAKE_CURRENT_BINARY_DIR})

string(REPLACE ";" "," architecture_list "${BITMILL_ARCHITECTURES}")
if(BITMILL_HAS_CUDA)
  set(cuda_version ${CUDAToolkit_VERSION_MAJOR}.${CUDAToolkit_VERSION_MINOR})
else()
  set(cuda_version "")
endif()
set_source_files_properties(abi/info.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON COMPILE_DEFINITIONS
  "BITMILL_VERSION=\"${PROJECT_VERSION}\";BITMILL_CUDA_VERSION=\"${cuda_version}\";BITMILL_TARGETS=\"${architecture_list}\"")

if(BITMILL_HAS_CUDA)
  file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS cuda/*.cpp cuda/*.cu families/*.cu)
  list(FILTER gpu_sources EXCLUDE REGEX "absent[a-z_]*\\.cpp$")
  add_library(bitmill_gpu OBJECT ${gpu_sources})
  set(cuda_flags --expt-relaxed-constexpr -Xptxas=-warn-spills -Xfatbin=-compress-all)
  target_compile_options(bitmill_gpu PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
  # Exact roots and quotients are slow, and nothing hides the end of a short call. These are within two last places.
  file(GLOB fusing_sources families/stream/instances/fused.cu families/wgmma/instances/*.cu)
  set_source_files_properties(${fusing_sources} PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false")
  set_target_properties(bitmill_gpu PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  target_link_libraries(bitmill_gpu PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
else()
  file(GLOB gpu_sources CONFIGURE_DEPENDS cuda/absent*.cpp)
  add_library(bitmill_gpu OBJECT ${gpu_sources})
endif()
target_link_libraries(bitmill_gpu PUBLIC bitmill_settings)

add_library(bitmill SHARED)
add_library(bitmill::bitmill ALIAS bitmill)
target_link_libraries(bitmill PRIVATE bitmill_core bitmill_gpu)
target_include_directories(bitmill INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
target_link_options(bitmill PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/abi/exports.map
  LINKER:--no-undefined)
set_target_properties(bitmill PROPERTIES LINKER_LANGUAGE CXX LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
if(NOT BITMILL_PYTHON)  # a wheel cannot hold the symbolic links of a versioned library
  set_target_properties(bitmill PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR})
endif()
