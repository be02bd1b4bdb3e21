#include "abi/routes.hpp"

#include <atomic>

#include "abi/boundary.hpp"
#include "cuda/gpu.hpp"

namespace bitmill::api {
namespace {

std::atomic<uint64_t> using_cublaslt = 0;  // a bit per GPU

uint64_t bit_of(int device) { return device >= 0 && device < 64 ? uint64_t{1} << device : 0; }

}  // namespace

plan::Cublaslt cublaslt_on(int device) {
  return (using_cublaslt.load() & bit_of(device)) != 0 ? plan::Cublaslt::weighed : plan::Cublaslt::if_forced;
}

bool has_cublaslt(int device) {
  try {
    gpu::load_cublaslt(device);
    return true;
  } catch (const Failure& failure) {
    if (failure.status() != BITMILL_UNSUPPORTED) throw;
    return false;
  }
}

}  // namespace bitmill::api

bitmill_status bitmill_use_cublaslt(int32_t device, int32_t use) {
  using namespace bitmill;
  return api::guarded([&] {
    if (device < 0) reject("device is ", device, "; pass a CUDA ordinal, from 0");
    if (use == 0) {
      api::using_cublaslt &= ~api::bit_of(device);
      return;
    }
    gpu::load_cublaslt(device);
    api::using_cublaslt |= api::bit_of(device);
  });
}
