// Calls into cuBLASLt. It is loaded on first use, so the library runs without it.
#pragma once

#include <cublasLt.h>

#include <memory>
#include <optional>
#include <type_traits>

#include "cuda/gpu.hpp"

namespace bitmill::gpu {

// Fails with BITMILL_UNSUPPORTED where cuBLASLt is not installed.
void* find_cublaslt_symbol(const char* name);

// The function of that name in the loaded library.
#define BITMILL_CUBLASLT(name)                                                                     \
  ([] {                                                                                            \
    static const auto function = reinterpret_cast<decltype(&(name))>(find_cublaslt_symbol(#name)); \
    return function;                                                                               \
  }())

template <class Handle>
using CublasltObject = std::shared_ptr<std::remove_pointer_t<Handle>>;

// For the current device.
CublasltObject<cublasLtHandle_t> create_cublaslt_handle();

// A product with the first choice of cuBLASLt's heuristic. With no workspace, its kernel never adds into y.
class CublasltKernel {
 public:
  // Nothing if there is no such kernel. Of x, w and y, only the shapes count.
  static std::optional<CublasltKernel> find(cublasLtHandle_t handle, const CublasltProduct& product, void* workspace,
                                            size_t workspace_bytes);

  void launch(const void* x, const void* w, void* y, cudaStream_t stream) const;

 private:
  cublasLtHandle_t handle_ = nullptr;
  CublasltObject<cublasLtMatmulDesc_t> operation_;
  CublasltObject<cublasLtMatrixLayout_t> x_, w_, y_;
  cublasLtMatmulAlgo_t algorithm_{};
  void* workspace_ = nullptr;
  size_t workspace_bytes_ = 0;
};

}  // namespace bitmill::gpu
