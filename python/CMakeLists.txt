find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -m nanobind --cmake_dir
  OUTPUT_VARIABLE nanobind_ROOT OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind CONFIG REQUIRED)

# The stable ABI takes effect from Python 3.12 on. Optimized for size, each call would take measurably longer.
nanobind_add_module(_core STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
  src/attention.cpp src/experts.cpp src/module.cpp src/plans.cpp src/products.cpp src/routing.cpp src/system.cpp
  src/torch_tensors.cpp src/view.cpp src/weight.cpp)
# Python writes its files and reads formats' names with the library's code, for which the C ABI has no calls.
target_sources(_core PRIVATE ../src/base/atomic_file.cpp ../src/base/matrix.cpp ../src/format/format.cpp)
target_include_directories(_core PRIVATE ../src)
target_compile_options(_core PRIVATE -Wall -Wextra)
target_link_libraries(_core PRIVATE bitmill::bitmill)
set_target_properties(_core PROPERTIES INSTALL_RPATH "$ORIGIN")
# A RUNPATH would hide the interpreter's own path. In a conda environment, the system's older libstdc++ would then be
# loaded in place of conda's, and a later `import torch` would fail.
target_link_options(_core PRIVATE LINKER:--disable-new-dtags)

install(TARGETS _core bitmill LIBRARY DESTINATION bitmill)
