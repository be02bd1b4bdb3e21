# `make run` and `make test` set up all that they need: a virtual environment, and one build tree that both share.

PYTHON ?= python3
VENV ?= .venv
BUILD ?= build/dev
ARGS ?=

# Empty builds for this machine's GPUs. With none, nothing can run the kernels, so the quickest to compile will do.
ARCHITECTURES ?= $(if $(shell nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null | grep '^[0-9]'),,80-real)
JOBS ?= $(shell nproc)

export PATH := $(abspath $(VENV))/bin:$(PATH)
export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)

.PHONY: run test test-libraries package wheel lint format clean

run: package
	$(VENV)/bin/bitmill bench $(ARGS)

test: package
	$(MAKE) --no-print-directory test-libraries
	cmake -S . -B $(BUILD) -DBITMILL_TESTS=ON
	cmake --build $(BUILD)
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error --progress
	$(VENV)/bin/python -m pytest --numprocesses 2 --dist worksteal

test-libraries:
	scripts/install-packages.sh libgtest-dev libgmock-dev librapidcheck-dev libboost-context-dev

# An editable install: Python changes count at once, and C++ changes after the next `make`.
package: $(VENV)/.ready
	@echo "Building bitmill in $(BUILD). The first build takes a few minutes."
	$(VENV)/bin/pip install --quiet --no-build-isolation --no-deps --editable . -Cbuild-dir=$(BUILD) \
	  '-Ccmake.define.BITMILL_CUDA_ARCHITECTURES=$(ARCHITECTURES)'

# For other machines, so it has machine code for every supported GPU, and PTX for later ones.
wheel: $(VENV)/.ready
	$(VENV)/bin/pip wheel --no-build-isolation --no-deps --wheel-dir dist . -Ccmake.define.BITMILL_CUDA=ON \
	  '-Ccmake.define.BITMILL_CUDA_ARCHITECTURES=80-real;89-real;90a-real;100-real;120-real;80-virtual'

$(VENV)/.ready: pyproject.toml scripts/make-venv.sh
	scripts/make-venv.sh $(PYTHON) $(VENV)
	touch $@

lint: $(VENV)/.ready
	scripts/lint.sh

format: $(VENV)/.ready
	scripts/lint.sh --format

clean:
	rm -rf build .venv
