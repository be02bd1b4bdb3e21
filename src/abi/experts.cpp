// Making experts.
#include "abi/boundary.hpp"
#include "abi/expert_fields.hpp"
#include "abi/handles.hpp"
#include "abi/problem.hpp"
#include "cuda/gpu.hpp"
#include "device/pairs.hpp"
#include "ops/product.hpp"

namespace bitmill::abi {
namespace {

void attach(ops::Stack& stack, const char* name, int64_t count, int device, const void* data, size_t bytes) {
  const size_t needed = count * stack.weight.size();
  if (data == nullptr || reinterpret_cast<uintptr_t>(data) % kernels::kVectorBytes != 0) {
    reject(name, "'s buffer is at ", data, "; pass memory that is aligned to ", kernels::kVectorBytes, " bytes");
  }
  if (bytes < needed) {
    reject(name, "_bytes is ", bytes, " but ", count, " experts need ", needed,
           "; size each with bitmill_weight_bytes");
  }
  if (device != BITMILL_CPU) {
    gpu::check_pointer(device, data, name);
    ops::load_kernels(device, plan::Operation::experts, stack.weight.layout);
  }
  stack.packed = {static_cast<const std::byte*>(data), needed};
}

Activation read_activation(const bitmill_experts_spec& spec, const Storage& up, const Storage& down) {
  const bool is_gated = has_gate(up, down);
  const Gate kind = read_gate(spec.activation, "activation");
  const float limit = read_limit(spec.limit, "limit");
  if (!is_gated && (spec.limit != 0 || kind == Gate::gpt_oss)) {
    reject(spec.limit != 0 ? "a limit" : "gpt-oss's activation", " needs a gate, and these experts have none; ",
           "pass their gates, or leave it out");
  }
  return {kind == Gate::none ? Gate::silu : kind, is_gated, limit};
}

ops::Experts read_experts(const bitmill_experts_spec& spec) {
  check_expert_counts(spec.count, "count", spec.shared);
  const Storage up = read_spec(spec.up, "up"), down = read_spec(spec.down, "down");
  return {static_cast<int>(spec.count - spec.shared),
          static_cast<int>(spec.shared),
          {up},
          {down},
          read_activation(spec, up, down)};
}

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_experts_create(const bitmill_experts_spec* spec, int32_t device, const void* up, size_t up_bytes,
                                      const void* down, size_t down_bytes, bitmill_experts** experts) {
  return abi::guarded([&] {
    abi::required(experts, "experts") = nullptr;
    ops::Experts made = abi::read_experts(abi::read_sized(spec, "spec"));
    check_device(device, "device");
    made.device = device;
    abi::attach(made.up, "up", made.count(), device, up, up_bytes);
    abi::attach(made.down, "down", made.count(), device, down, down_bytes);
    *experts = new bitmill_experts{made};
  });
}

void bitmill_experts_destroy(bitmill_experts* experts) { delete experts; }
