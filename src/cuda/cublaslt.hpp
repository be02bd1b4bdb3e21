// Dense 16-bit products through cuBLASLt. It is loaded on first use, so the library runs without it.
#pragma once

#include <cuda_runtime_api.h>

#include <memory>

#include "base/timer.hpp"

namespace bitmill::gpu {

class CublasLt {
 public:
  // For the current device. Fails with BITMILL_UNSUPPORTED where cuBLASLt is not installed.
  CublasLt();
  ~CublasLt();
  CublasLt(const CublasLt&) = delete;
  CublasLt& operator=(const CublasLt&) = delete;

  // Runs the first choice of cuBLASLt's heuristic. All products share one workspace, so give them one stream.
  DenseProduct product(const DenseProblem& problem, cudaStream_t stream) const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace bitmill::gpu
