#!/usr/bin/env bash
# Runs the formatters' checks and the linters, or with --format rewrites the files. `make lint` and `make format` call
# it, with the virtual environment on PATH.
set -euo pipefail
cd "$(dirname "$0")/.."

build=${LINT_BUILD:-build/lint}

# Tracked and new files that match some patterns, each ended by a null.
sources() { git ls-files -z --cached --others --exclude-standard -- "$@" ':!third_party'; }
native=('*.c' '*.h' '*.cpp' '*.hpp' '*.cu' '*.cuh')

scripts/install-packages.sh clang-format
python scripts/requirements.py lint | pip install --quiet --requirement /dev/stdin

if [[ ${1:-} == --format ]]; then
  sources "${native[@]}" | xargs -0 clang-format -i
  ruff check --select I --fix
  ruff format
  exit
fi

sources "${native[@]}" | xargs -0 clang-format --dry-run -Werror
ruff check
ruff format --check
mypy

# From version 22 on, clang-tidy skips system headers, which takes two thirds off its time.
scripts/install-packages.sh clang-tidy-22

# Configured for its compile commands alone. A file that it leaves out borrows the command of its nearest neighbour.
scripts/install-packages.sh libgtest-dev libgmock-dev librapidcheck-dev libboost-context-dev
cmake -S . -B "$build" --log-level=WARNING -DCMAKE_EXPORT_COMPILE_COMMANDS=ON -DBITMILL_CUDA=ON \
  -DBITMILL_TESTS=ON -DBITMILL_BENCHMARKS=ON -DBITMILL_PYTHON=ON \
  -DPython_EXECUTABLE="$(command -v python)"
tidy=("$(command -v clang-tidy-22 || echo clang-tidy)" --quiet --extra-arg=-fno-caret-diagnostics
  --extra-arg="-I$PWD/include" --extra-arg="-I$PWD/plugins/onnxruntime/include"
  --extra-arg="-isystem$PWD/third_party/onnxruntime")
sources '*.c' | xargs -0 -I FILE "${tidy[@]}" FILE -- -std=c11
# Reading headers is most of the time, so files are checked in the groups in which they are built.
mapfile -t groups < <(find "$build" -name 'unity_*.cxx')
{
  printf '%s\0' "${groups[@]}"
  sources '*.cpp' | grep -zvxFf <(sed -n "s|^#include \"$PWD/\(.*\)\"|\1|p" "${groups[@]}")
} | xargs -0 -n 1 -P "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${tidy[@]}" --config-file=.clang-tidy -p "$build"
