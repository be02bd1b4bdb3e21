// cuBLASLt's part of cuda/gpu.hpp on the emulator: plain products on the host, which test all that leads up to the
// call.
#include <numeric>
#include <vector>

#include "base/error.hpp"
#include "cpu/cpu.hpp"
#include "cuda/gpu.hpp"
#include "emulated/devices.hpp"
#include "families/common.hpp"
#include "format/elements.hpp"

namespace bitmill::gpu {
namespace {

void multiply(const CublasltProduct& product) {
  std::vector<float> x(product.x.cols), w(product.w.cols), bias(product.y.cols);
  std::vector<double> y(product.y.cols);
  if (product.bias != nullptr) load_elements(*product.bias, 0, 0, bias);
  for (int64_t token = 0; token < product.x.rows; ++token) {
    load_elements(product.x, token, 0, x);
    for (int64_t row = 0; row < product.w.rows; ++row) {
      load_elements(product.w, row, 0, w);
      y[row] =
          std::inner_product(x.begin(), x.end(), w.begin(), double{bias[row]}, std::plus{}, std::multiplies<double>{});
    }
    store_elements(product.y, token, 0, y);
  }
}

}  // namespace

void load_cublaslt(int device) {
  describe(device);
  if (emulator::lacks_cublaslt) fail(BITMILL_UNSUPPORTED, "emulator: cuBLASLt is not installed");
}

bool launch_cublaslt(int device, const CublasltProduct& product, void* /*stream*/) {
  load_cublaslt(device);
  if (!families::suits_tma(product.x) || !families::suits_tma(product.w) || !families::suits_tma(product.y)) {
    fail(BITMILL_CUDA_ERROR, "emulator: cuBLASLt got a matrix that it cannot take");
  }
  if (describe(device).name == emulator::kDeviceWithoutCublasltKernels) return false;
  if (emulator::launched != nullptr) emulator::launched->emplace_back().kernel.name = "cublaslt";
  if (emulator::stopwatch != nullptr) {
    *emulator::stopwatch += 1;  // less than any launch of ours
  } else {
    product.fp8 != nullptr ? cpu::scaled_mm(*product.fp8) : multiply(product);
    if (emulator::after_cublaslt) emulator::after_cublaslt(product.y);
  }
  return true;
}

}  // namespace bitmill::gpu
