# bitmill_core is all host logic. It needs one implementation of cuda/gpu.hpp to link: bitmill_gpu below, or the
# tests' emulator.
add_library(bitmill_core OBJECT)
# Reading the headers is most of a file's build, so each folder is compiled as one.
set_target_properties(bitmill_core PROPERTIES UNITY_BUILD ${BITMILL_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
foreach(folder abi base cpu families format ops plan select steps tune)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  target_sources(bitmill_core PRIVATE ${sources})
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${folder})
endforeach()
target_link_libraries(bitmill_core PUBLIC bitmill_settings)
target_include_directories(bitmill_core SYSTEM PRIVATE ${PROJECT_SOURCE_DIR}/third_party)

# Highway compiles the CPU's kernels for each of these instruction sets that the compiler's architecture has.
set(highway ${PROJECT_SOURCE_DIR}/third_party/highway)
set(instruction_sets HWY_AVX3_DL|HWY_AVX2|HWY_SSE2|HWY_NEON_BF16|HWY_NEON_WITHOUT_AES|HWY_EMU128|HWY_SCALAR)
set(highway_sources cpu/kernels.cpp ${highway}/hwy/targets.cc ${highway}/hwy/abort.cc)
target_sources(bitmill_core PRIVATE ${highway_sources})
target_include_directories(bitmill_core SYSTEM PRIVATE ${highway})
set_source_files_properties(${highway_sources} PROPERTIES COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=~(${instruction_sets})"
  SKIP_UNITY_BUILD_INCLUSION ON)
# Its loops are unrolled as written, so -O3 would only double the time that it takes to compile.
if(NOT BITMILL_SANITIZE)
  set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS -O2)
else()  # Checks of each inlined temporary would take over ten minutes to compile. Those of the heap remain.
  set_source_files_properties(cpu/kernels.cpp PROPERTIES COMPILE_OPTIONS
    "-fno-sanitize=undefined;-fno-sanitize-address-use-after-scope;-g0")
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
set_source_files_properties(abi/system.cpp PROPERTIES COMPILE_DEFINITIONS
  "BITMILL_VERSION=\"${PROJECT_VERSION}\";BITMILL_CUDA_VERSION=\"${cuda_version}\";BITMILL_TARGETS=\"${architecture_list}\"")

if(BITMILL_HAS_CUDA)
  file(GLOB_RECURSE gpu_sources CONFIGURE_DEPENDS *.cu)
  # Exact roots and quotients are slow, and nothing hides the end of a short call. These are within two last places.
  set_source_files_properties(${gpu_sources} PROPERTIES COMPILE_OPTIONS "--prec-div=false;--prec-sqrt=false")
  set_source_files_properties(steps/exact.cu PROPERTIES COMPILE_OPTIONS "")
  set_source_files_properties(steps/packing.cu PROPERTIES COMPILE_OPTIONS --fmad=false)
  list(FILTER gpu_sources EXCLUDE REGEX "\\.sm90a\\.cu$")
  file(GLOB runtime_sources CONFIGURE_DEPENDS cuda/*.cpp)
  list(FILTER runtime_sources EXCLUDE REGEX "absent\\.cpp$")
  set_source_files_properties(${runtime_sources} PROPERTIES UNITY_GROUP cuda)
  add_library(bitmill_gpu OBJECT ${gpu_sources} ${runtime_sources})
  set_target_properties(bitmill_gpu PROPERTIES UNITY_BUILD ${BITMILL_UNITY_BUILD} UNITY_BUILD_MODE GROUP)
  target_link_libraries(bitmill_gpu PUBLIC CUDA::cudart_static ${CMAKE_DL_LIBS})
  set(kernel_targets bitmill_gpu)

  # No other architecture can run these, so none pays for compiling them.
  if(BITMILL_ARCHITECTURES MATCHES "90a")
    file(GLOB_RECURSE sm90a_sources CONFIGURE_DEPENDS *.sm90a.cu)
    add_library(bitmill_sm90a OBJECT ${sm90a_sources})
    set_target_properties(bitmill_sm90a PROPERTIES CUDA_ARCHITECTURES 90a-real)
    target_link_libraries(bitmill_sm90a PUBLIC bitmill_settings)
    target_sources(bitmill_gpu INTERFACE $<TARGET_OBJECTS:bitmill_sm90a>)
    list(APPEND kernel_targets bitmill_sm90a)
  endif()

  set(cuda_flags --expt-relaxed-constexpr -Xptxas=-warn-spills -Xfatbin=-compress-all)
  foreach(target IN LISTS kernel_targets)
    target_compile_options(${target} PRIVATE "$<$<COMPILE_LANGUAGE:CUDA>:${cuda_flags}>")
    set_target_properties(${target} PROPERTIES CUDA_RUNTIME_LIBRARY Static)
  endforeach()
else()
  add_library(bitmill_gpu OBJECT cuda/absent.cpp)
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
