// The entry points of bitmill_matmul and of its workspace's size.
#include "abi/boundary.hpp"
#include "abi/matmul_call.hpp"

namespace bitmill::api {
namespace {

bitmill_matmul_options read_options(const bitmill_matmul_options* options) {
  return options != nullptr ? read_sized(options, "options") : bitmill_matmul_options{};
}

}  // namespace
}  // namespace bitmill::api

bitmill_status bitmill_matmul(const bitmill_matrix* x, const bitmill_weight* weight, const bitmill_matrix* y,
                              const bitmill_matmul_options* options) {
  using namespace bitmill;
  return api::guarded([&] {
    const bitmill_matrix& input = checked_matrix(x, "x");
    const bitmill_weight& packed = api::filled_weight(weight, "weight");
    const bitmill_matrix& output = checked_matrix(y, "y");
    const bitmill_matmul_options given = api::read_options(options);
    const api::MatmulCall call = api::checked_call(input, packed, output, given);
    if (input.rows == 0) return;
    packed.device == BITMILL_CPU ? api::run_on_cpu(call) : api::run_on_gpu(call);
  });
}

bitmill_status bitmill_matmul_workspace_bytes(const bitmill_weight* weight, int64_t max_m,
                                              const bitmill_matmul_options* options, size_t* bytes) {
  using namespace bitmill;
  return api::guarded([&] {
    const bitmill_weight& known = api::required(weight, "weight");
    size_t& result = api::required(bytes, "bytes");
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    const bitmill_matmul_options given = api::read_options(options);
    const bool fp8 = api::read_activations(known.layout, given.activations, nullptr, 0).has_value();
    const Fusions fusions = api::read_fusions(given, known);
    result =
        known.device == BITMILL_CPU ? 0 : api::most_workspace_bytes(known, max_m, fusions, fp8, given.invariant != 0);
  });
}

bitmill_status bitmill_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  return bitmill_matmul_workspace_bytes(weight, max_m, nullptr, bytes);
}

bitmill_status bitmill_fp8_workspace_bytes(const bitmill_weight* weight, int64_t max_m, size_t* bytes) {
  bitmill_matmul_options options{};
  options.size = sizeof(options);
  options.activations = BITMILL_ACTIVATIONS_FP8;
  return bitmill_matmul_workspace_bytes(weight, max_m, &options, bytes);
}
