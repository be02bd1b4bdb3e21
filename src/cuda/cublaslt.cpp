// cuBLASLt as the timer's yardstick, and as gpu.hpp's route.
#include "cuda/cublaslt.hpp"

#include <array>
#include <mutex>

#include "base/error.hpp"
#include "cuda/cublaslt_calls.hpp"
#include "cuda/cuda_calls.hpp"
#include "cuda/owned.hpp"

namespace bitmill::gpu {
namespace {

constexpr size_t kWorkspaceBytes = size_t{32} << 20;  // what NVIDIA recommends from Hopper on

// The device must be the current one. Handles are never destroyed: calls may come from exit handlers.
cublasLtHandle_t handle_of(int device) {
  static auto* const handles = new std::array<CublasltObject<cublasLtHandle_t>, kMaxDevices>;
  static std::mutex mutex;
  const std::lock_guard lock(mutex);
  if (!handles->at(device)) handles->at(device) = create_cublaslt_handle();
  return handles->at(device).get();
}

}  // namespace

struct CublasLt::State {
  CublasltObject<cublasLtHandle_t> handle = create_cublaslt_handle();
  OwnedMemory workspace = allocate_owned(kWorkspaceBytes);
};

CublasLt::CublasLt() : state_(std::make_unique<State>()) {}
CublasLt::~CublasLt() = default;

DenseProduct CublasLt::product(const DenseProblem& problem, cudaStream_t stream) const {
  const auto shape = [&](int64_t rows, int64_t cols) {
    return bitmill_matrix{nullptr, problem.dtype, 0, rows, cols, cols, 1};
  };
  const CublasltProduct product{shape(problem.m, problem.k), shape(problem.n, problem.k), shape(problem.m, problem.n),
                                nullptr};
  const auto kernel = CublasltKernel::find(state_->handle.get(), product, state_->workspace.get(), kWorkspaceBytes);
  if (!kernel) {
    fail(BITMILL_UNSUPPORTED, "cuBLASLt has no kernel for M=", problem.m, ", N=", problem.n, ", K=", problem.k);
  }
  return [=, found = *kernel](const void* weights) { found.launch(problem.x, weights, problem.y, stream); };
}

void load_cublaslt(int device) {
  describe(device);
  const DeviceGuard guard(device);
  handle_of(device);
}

bool launch_cublaslt(int device, const CublasltProduct& product, void* stream) {
  const DeviceGuard guard(device);
  const auto kernel = CublasltKernel::find(handle_of(device), product, nullptr, 0);
  if (kernel) kernel->launch(product.x.data, product.w.data, product.y.data, static_cast<cudaStream_t>(stream));
  return kernel.has_value();
}

}  // namespace bitmill::gpu
