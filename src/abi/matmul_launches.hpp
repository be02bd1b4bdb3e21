// Runs a checked and planned bitmill_matmul on a GPU.
#pragma once

#include "abi/fp8_activations.hpp"
#include "format/fusions.hpp"
#include "plan/launches.hpp"

namespace bitmill::api {

struct GpuCall {
  int device;
  void* stream;
  plan::Call call;  // its workspace is what the copies of x leave
  std::optional<Fp8Activations> fp8;
  void* fp8_memory;
  Fusions fused;  // those that the plan's own kernel applies
};

void launch_matmul(const GpuCall& whole, const plan::Problem& problem, const plan::Plan& plan);

// The same with the gate and the residual of `fusions`. Unless every launch can apply them, it makes none and says so.
bool launch_finishing(GpuCall whole, const plan::Problem& problem, const plan::Plan& plan, const Fusions& fusions);

}  // namespace bitmill::api
