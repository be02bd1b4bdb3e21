// The entry points of experts.h.
#include <bitmill/experts.h>

#include <climits>
#include <limits>

#include "abi/handles.hpp"
#include "abi/operands.hpp"
#include "abi/problem.hpp"
#include "cuda/gpu.hpp"
#include "device/pairs.hpp"
#include "format/elements.hpp"
#include "ops/moe.hpp"
#include "ops/product.hpp"

struct bitmill_experts : bitmill::ops::Experts {};

namespace bitmill::abi {
namespace {

constexpr int64_t kMostExperts = 1 << 14;

ops::Stack read_stack(const bitmill_weight_spec* spec, const char* name, int64_t count, int device, const void* data,
                      size_t bytes) {
  const Storage weight = read_spec(spec, name);
  const size_t needed = count * weight.size();
  if (data == nullptr || reinterpret_cast<uintptr_t>(data) % kernels::kVectorBytes != 0) {
    reject(name, "'s buffer is at ", data, "; pass memory that is aligned to ", kernels::kVectorBytes, " bytes");
  }
  if (bytes < needed) {
    reject(name, "_bytes is ", bytes, " but ", count, " experts need ", needed,
           "; size each with bitmill_weight_bytes");
  }
  if (device != BITMILL_CPU) {
    gpu::check_pointer(device, data, name);
    ops::load_kernels(device, plan::Operation::experts, weight.layout);
  }
  return {weight, {static_cast<const std::byte*>(data), needed}};
}

Activation read_activation(const bitmill_experts_spec& spec, const Storage& up, const Storage& down) {
  static_assert(static_cast<int>(Activation::Kind::gpt_oss) == BITMILL_ACTIVATION_GPT_OSS);
  const bool has_gate = up.layout.n == 2 * down.k();
  if (!has_gate && up.layout.n != down.k()) {
    reject("up has ", up.layout.n, " rows and down has K = ", down.k(),
           "; up must have as many rows, or twice as many with a gate");
  }
  if (spec.activation < 0 || spec.activation > BITMILL_ACTIVATION_GPT_OSS) {
    reject("activation is ", spec.activation, "; pass a BITMILL_ACTIVATION constant");
  }
  if (!(spec.limit == 0 || spec.limit >= std::numeric_limits<float>::min())) {
    reject("limit is ", spec.limit, "; pass a positive number, such as 7, or 0 for none");
  }
  if (!has_gate && (spec.limit != 0 || spec.activation == BITMILL_ACTIVATION_GPT_OSS)) {
    reject(spec.limit != 0 ? "a limit" : "gpt-oss's activation", " needs a gate, and these experts have none; ",
           "pass their gates, or leave it out");
  }
  const bool is_limited = spec.limit != 0 && spec.limit < std::numeric_limits<float>::max();
  return {static_cast<Activation::Kind>(std::max<int64_t>(spec.activation, BITMILL_ACTIVATION_SILU)), has_gate,
          is_limited ? static_cast<float>(spec.limit) : HUGE_VALF};
}

void check_top_k(int64_t top_k, const char* name) {
  if (top_k >= 1 && top_k <= kernels::kMostTopK) return;
  reject(name, " is ", top_k, "; a token must have from 1 to ", kernels::kMostTopK, " ids");
}

// Returns a problem of which only the type counts.
plan::Problem check_moe_x(const bitmill_matrix& x, const ops::Experts& experts) {
  check_x(x, experts.up.weight.k(), experts.device);
  plan::Problem problem{.dtype = x.dtype};
  for (const ops::Stack* stack : {&experts.up, &experts.down}) {
    problem.weight = stack->weight;
    if (experts.device != BITMILL_CPU) check_gpu_dtype(problem, "x");
  }
  return problem;
}

plan::ExpertOperands read_choices(const bitmill_matrix& ids, const bitmill_matrix& weights, const plan::Problem& typed,
                                  int64_t m, const bitmill_moe_options& options) {
  check_dtype(ids, "ids", {BITMILL_I32, BITMILL_I64});
  check_top_k(ids.cols, "the number of ids' columns");
  require_shape(ids, "ids", m, ids.cols, "[M, top_k]");
  is_f32(typed, weights.dtype, "weights");
  require_shape(weights, "weights", m, ids.cols, "[M, top_k]");
  plan::ExpertOperands chosen{.ids = ids, .weights = weights, .weights_on_input = options.weights_on_input != 0};
  if (options.expert_map == nullptr) return chosen;
  chosen.map = checked_matrix(options.expert_map, "expert_map");
  check_dtype(chosen.map, "expert_map", {BITMILL_I32});
  if (chosen.map.rows != 1 || chosen.map.cols < 1 || chosen.map.cols > INT_MAX) {
    reject("expert_map is [", chosen.map.rows, ", ", chosen.map.cols, "]; pass one row, with an entry for each id");
  }
  return chosen;
}

// Both products read one list of tiles, so they have one width.
void read_schedules(ops::MoeCall& call, const bitmill_moe_options& options, int device) {
  for (const auto& [given, its] : {std::pair(options.up_schedule, &call.up), {options.down_schedule, &call.down}}) {
    *its = {.forced = plan::parse_schedule(given != nullptr ? given : ""), .invariant = options.invariant != 0};
    const plan::Schedule& forced = its->forced;
    if (device == BITMILL_CPU && forced != plan::Schedule{}) {
      reject("a schedule is \"", given, "\" and the call is on the CPU, which has none; leave it out");
    }
    if (std::max({forced.tile, forced.pair, forced.fp8, forced.cublaslt, forced.body}) > 0) {
      reject("a schedule is \"", given,
             "\", and experts have only stream kernels; leave out tile, pair, fp8, cublaslt and body");
    }
  }
  int &up = call.up.forced.tokens, &down = call.down.forced.tokens;
  if (up != plan::kFree && down != plan::kFree && up != down) {
    reject("up_schedule has tokens=", up, " and down_schedule has tokens=", down, "; give both the same");
  }
  up = down = std::max(up, down);
}

void moe(const bitmill_matrix& x, const ops::Experts& experts, const bitmill_matrix& ids, const bitmill_matrix& weights,
         const bitmill_matrix& y, const bitmill_moe_options& options) {
  const bitmill_matrix up = byte_range(experts.up.packed.data(), experts.up.packed.size(), experts.device);
  const bitmill_matrix down = byte_range(experts.down.packed.data(), experts.down.packed.size(), experts.device);
  check_places({{&up, "the experts"}, {&x, "x"}}, {});
  const plan::Problem typed = check_moe_x(x, experts);
  ops::MoeCall call{.on = {.x = x,
                           .y = y,
                           .workspace = options.workspace,
                           .workspace_bytes = options.workspace_bytes,
                           .stream = options.stream,
                           .pdl = options.no_dependent_launch == 0},
                    .chosen = read_choices(ids, weights, typed, x.rows, options),
                    .up_bias = options.up_bias,
                    .down_bias = options.down_bias,
                    .up = {},
                    .down = {}};
  call.chosen.activation = experts.activation;
  read_schedules(call, options, experts.device);
  is_f32(typed, y.dtype, "y");
  require_shape(y, "y", x.rows, experts.down.weight.layout.n, "[M, N]");
  check_like_x(options.up_bias, "up_bias", x, experts.count, experts.up.weight.layout.n, "[E, rows of up]");
  check_like_x(options.down_bias, "down_bias", x, experts.count, y.cols, "[E, N]");
  call.on.residual = read_residual(typed, options.residual, y);
  check_places({{&up, "the experts"},
                {&down, "the experts"},
                {&x, "x"},
                {&ids, "ids"},
                {&weights, "weights"},
                {options.expert_map, "expert_map"},
                {options.up_bias, "up_bias"},
                {options.down_bias, "down_bias"},
                {unless_it_is(options.residual, y), "residual"}},
               {{&y, "y"}});
  ops::moe(experts, call);
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_experts_create(const bitmill_experts_spec* spec, int32_t device, const void* up, size_t up_bytes,
                                      const void* down, size_t down_bytes, bitmill_experts** experts) {
  return abi::guarded([&] {
    abi::required(experts, "experts") = nullptr;
    const auto fields = abi::read_sized(spec, "spec");
    if (fields.count < 1 || fields.count > abi::kMostExperts) {
      reject("count is ", fields.count, "; there must be from 1 to ", abi::kMostExperts, " experts");
    }
    check_device(device, "device");
    const ops::Stack ups = abi::read_stack(fields.up, "up", fields.count, device, up, up_bytes);
    const ops::Stack downs = abi::read_stack(fields.down, "down", fields.count, device, down, down_bytes);
    *experts = new bitmill_experts{
        {static_cast<int>(fields.count), device, ups, downs, abi::read_activation(fields, ups.weight, downs.weight)}};
  });
}

void bitmill_experts_destroy(bitmill_experts* experts) { delete experts; }

bitmill_status bitmill_moe(const bitmill_matrix* x, const bitmill_experts* experts, const bitmill_matrix* ids,
                           const bitmill_matrix* weights, const bitmill_matrix* y, const bitmill_moe_options* options) {
  return abi::guarded([&] {
    abi::moe(checked_matrix(x, "x"), abi::required(experts, "experts"), checked_matrix(ids, "ids"),
             checked_matrix(weights, "weights"), checked_matrix(y, "y"), abi::read_options(options));
  });
}

bitmill_status bitmill_moe_workspace_bytes(const bitmill_experts* experts, int64_t max_m, int64_t top_k,
                                           size_t* bytes) {
  return abi::guarded([&] {
    if (max_m < 0 || max_m > plan::kMaxTokens) reject("max_m is ", max_m, "; it must be from 0 to ", plan::kMaxTokens);
    abi::check_top_k(top_k, "top_k");
    abi::required(bytes, "bytes") = ops::moe_workspace_bytes(abi::required(experts, "experts"), max_m, top_k);
  });
}
