# One suite, written against the C ABI, in two executables. docs/testing.md describes them.
find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
set(Boost_USE_STATIC_LIBS ON)  # like the other two, so that the executables run on a machine without them
find_package(Boost CONFIG REQUIRED COMPONENTS context)
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(bitmill_test_settings INTERFACE)
target_include_directories(bitmill_test_settings INTERFACE .)
# g++ remarks on every kernel argument that holds a tensor map that its ABI changed in version 4.6.
target_compile_options(bitmill_test_settings INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)
target_link_libraries(bitmill_test_settings INTERFACE bitmill_settings GTest::gmock rapidcheck)

# Compiles the files that match some patterns, at an optimization level that weighs their build against their run.
function(bitmill_test_objects name level)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  add_library(${name} OBJECT ${sources})
  target_link_libraries(${name} PUBLIC bitmill_test_settings)
  target_compile_options(${name} PRIVATE $<$<COMPILE_LANGUAGE:CXX>:${level}>)
endfunction()

# Reading GoogleTest's headers and instantiating its templates is most of a file's build, so several share that.
function(bitmill_unity name files)
  set_target_properties(${name} PROPERTIES UNITY_BUILD ${BITMILL_UNITY_BUILD} UNITY_BUILD_BATCH_SIZE ${files})
endfunction()

# Code that runs on the emulator's fibers. ASan and TSan lose track of it when stacks are switched, and the emulator checks
# every access itself. The options go on the files because a target's own come before those it links.
function(bitmill_on_fibers)
  file(GLOB sources CONFIGURE_DEPENDS ${ARGN})
  set_source_files_properties(${sources} PROPERTIES LANGUAGE CXX COMPILE_DEFINITIONS BITMILL_EMULATOR
    COMPILE_OPTIONS -fno-sanitize=address,thread)
endfunction()

file(GLOB_RECURSE instances CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/src/families/*.cu ${PROJECT_SOURCE_DIR}/src/steps/*.cu)
bitmill_on_fibers(emulator/*.cpp ${instances} emulated/*strictness_test.cpp gpu/probes_on_emulator.cpp)
bitmill_test_objects(bitmill_emulator -O3 emulator/*.cpp)
# Most of a run is spent in the emulator itself, so UBSan checks only the kernels that it runs.
get_target_property(emulator_sources bitmill_emulator SOURCES)
set_property(SOURCE ${emulator_sources} APPEND PROPERTY COMPILE_OPTIONS -fno-sanitize=undefined)
target_link_libraries(bitmill_emulator PUBLIC Boost::context)
# Under TSan only the threads' few products run, and an unoptimized build takes half the time.
set(kernel_level -O1)
if(BITMILL_SANITIZE STREQUAL thread)
  set(kernel_level -O0)
endif()
bitmill_test_objects(bitmill_emulator_kernels ${kernel_level} ${instances})
# The emulator checks every address itself, and UBSan's checks of them would double the kernels' build.
if(BITMILL_SANITIZE)
  set_property(SOURCE ${instances} APPEND PROPERTY COMPILE_OPTIONS
    -fno-sanitize=null,alignment,pointer-overflow,object-size)
endif()

bitmill_test_objects(bitmill_test_support -O2 support/*.cpp)
bitmill_unity(bitmill_test_support 0)
bitmill_test_objects(bitmill_suite -O0 suite/*.cpp)
bitmill_unity(bitmill_suite 12)

bitmill_test_objects(bitmill_emulated -O0 emulated/*.cpp)
bitmill_unity(bitmill_emulated 0)
add_executable(bitmill_emulator_tests)
target_link_libraries(bitmill_emulator_tests PRIVATE bitmill_core bitmill_emulator bitmill_emulator_kernels bitmill_emulated
  bitmill_suite bitmill_test_support GTest::gtest_main)

bitmill_test_objects(bitmill_library_only -O0 library/*.cpp)
bitmill_unity(bitmill_library_only 0)
# The frozen table is compiled in, so that the executables need no file beside them.
file(READ library/table_v1.json table_v1)
file(CONFIGURE OUTPUT table_v1.inc CONTENT "R\"json(@table_v1@)json\"" @ONLY)
target_include_directories(bitmill_library_only PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
add_executable(bitmill_tests)
target_link_libraries(bitmill_tests PRIVATE bitmill bitmill_library_only bitmill_suite bitmill_test_support
  GTest::gtest_main)

if(BITMILL_HAS_CUDA)
  bitmill_test_objects(bitmill_gpu_only -O1 gpu/*.cpp gpu/*.cu)
  bitmill_unity(bitmill_gpu_only 0)
  target_compile_options(bitmill_gpu_only PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-std=c++20>)
  target_link_libraries(bitmill_gpu_only PUBLIC CUDA::cudart_static)
  target_link_libraries(bitmill_tests PRIVATE bitmill_gpu_only bitmill_emulator)
endif()

function(bitmill_add_test name executable filter)
  add_test(NAME ${name} COMMAND ${executable} --gtest_brief=1 --gtest_filter=${filter})
  set_tests_properties(${name} PROPERTIES ${ARGN} TIMEOUT 1800 FAIL_REGULAR_EXPRESSION "\\] 0 tests from")
endfunction()

# Long entries come first, for `ctest --parallel`. `.ci/run` picks by name. The threads' tests get fresh processes.
set(fusion_suites Fusions.*:FusedKernels.*:Invariance.*:InvariantPlans.*:Launches.*:OneRounding.*:Edges.*)
set(run_apart *.OneCaseEach/*:*.CandidateSchedules/*)
bitmill_add_test(emulator-cases bitmill_emulator_tests
  -Kernels.*:WgmmaKernels.*:Moe*:ScaledKernels.CandidateSchedules/*:Threads.*:${fusion_suites})
bitmill_add_test(emulator-fusions bitmill_emulator_tests ${fusion_suites})
bitmill_add_test(emulator-experts bitmill_emulator_tests Moe*)
bitmill_add_test(emulator-walk-gb10 bitmill_emulator_tests Kernels.*/gb10)
bitmill_add_test(emulator-walk bitmill_emulator_tests Kernels.*/h100:Kernels.*/a100-${run_apart})
bitmill_add_test(emulator-wgmma bitmill_emulator_tests WgmmaKernels.*-${run_apart})
bitmill_add_test(emulator-each-kernel bitmill_emulator_tests
  Kernels.OneCaseEach/h100:Kernels.OneCaseEach/a100:WgmmaKernels.OneCaseEach/*)
bitmill_add_test(emulator-schedules-a100 bitmill_emulator_tests Kernels.CandidateSchedules/a100)
bitmill_add_test(emulator-schedules-h100 bitmill_emulator_tests Kernels.CandidateSchedules/h100)
bitmill_add_test(emulator-schedules-wgmma bitmill_emulator_tests
  WgmmaKernels.CandidateSchedules/*:ScaledKernels.CandidateSchedules/*)
bitmill_add_test(emulator-threads bitmill_emulator_tests Threads.*)
bitmill_add_test(cpu bitmill_tests -*/gpu:Gpu*:Threads.*:Cpu.OtherKernels*)
bitmill_add_test(cpu-threads bitmill_tests Threads.*/cpu)
set(cpu_kernel_suites Edges OneRounding EveryValue HardCases Invariance Properties ByteActivations ScaledInt8)
list(JOIN cpu_kernel_suites .*/cpu: cpu_kernel_suites)
set(other_kernels portable avx2)
if(CMAKE_SYSTEM_PROCESSOR STREQUAL aarch64)
  set(other_kernels neon)
endif()
foreach(kernels ${other_kernels})
  bitmill_add_test(cpu-${kernels} bitmill_tests Cpu.*:${cpu_kernel_suites}.*/cpu ENVIRONMENT BITMILL_CPU_KERNELS=${kernels})
endforeach()
bitmill_add_test(gpu bitmill_tests */gpu:Gpu* SKIP_REGULAR_EXPRESSION "no GPU to test on")

add_test(NAME exports COMMAND ${CMAKE_COMMAND} -DNM=${CMAKE_NM} -DLIBRARY=$<TARGET_FILE:bitmill>
  -DHEADERS=${PROJECT_SOURCE_DIR}/include/bitmill -P ${CMAKE_CURRENT_SOURCE_DIR}/check_exports.cmake)
