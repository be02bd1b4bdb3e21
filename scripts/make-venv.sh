#!/usr/bin/env bash
# Usage: make-venv.sh PYTHON FOLDER
# Makes a virtual environment with all that building, running and testing bitmill need, except torch.
set -euo pipefail

python=$1
venv=$2
scripts=$(dirname "$0")

if ! "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))'; then
  echo "bitmill needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12" >&2
  exit 1
fi

# Debian and Ubuntu ship these parts of Python separately.
"$python" -c 'import ensurepip' 2>/dev/null || "$scripts/install-packages.sh" python3-venv
[[ -f $("$python" -c 'import sysconfig; print(sysconfig.get_path("include"))')/Python.h ]] ||
  "$scripts/install-packages.sh" python3-dev
command -v "${CXX:-c++}" >/dev/null || "$scripts/install-packages.sh" g++

[[ -x $venv/bin/pip ]] || "$python" -m venv "$venv"

# pip takes -C from 23.1 on.
requirements=("pip>=23.1")
mapfile -t -O 1 requirements < <("$python" "$scripts/requirements.py" test)
command -v ninja >/dev/null || requirements+=(ninja)
cmake_version=$(cmake --version 2>/dev/null | awk 'NR == 1 { print $3 }' || true)
printf '%s\n' 3.25 "${cmake_version:-0}" | sort --version-sort --check=quiet || requirements+=("cmake>=3.25")
"$venv/bin/pip" install --quiet "${requirements[@]}"
