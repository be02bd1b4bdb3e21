// A call of bitmill_matmul, checked, and the back ends that run it.
#pragma once

#include "abi/fp8_activations.hpp"
#include "abi/weight.hpp"
#include "format/fusions.hpp"
#include "plan/launches.hpp"

namespace bitmill::api {

struct MatmulCall {
  const bitmill_weight& weight;
  const bitmill_matmul_options& options;
  plan::Call tensors;
  Fusions fusions;
  std::optional<Fp8Activations> fp8;
  plan::Schedule forced;
};

MatmulCall checked_call(const bitmill_matrix& x, const bitmill_weight& weight, const bitmill_matrix& y,
                        const bitmill_matmul_options& options);

// Checks all but the matrices.
Fusions read_fusions(const bitmill_matmul_options& options, const bitmill_weight& weight);

// Only its first `bytes` need be apart from the operands.
void check_workspace(const MatmulCall& call, size_t bytes);

// M is at least 1.
void run_on_cpu(const MatmulCall& call);
void run_on_gpu(const MatmulCall& call);

// For a weight on a GPU.
size_t most_workspace_bytes(const bitmill_weight& weight, int64_t max_m, const Fusions& fusions, bool fp8,
                            bool invariant);

}  // namespace bitmill::api
