// Making experts.
#include <algorithm>
#include <limits>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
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

}  // namespace

ops::Experts read_experts(const bitmill_experts_spec& spec) {
  if (spec.count < 1 || spec.count > kernels::kMostExperts) {
    reject("count is ", spec.count, "; there must be from 1 to ", kernels::kMostExperts, " experts");
  }
  const int64_t most_shared = std::min<int64_t>(spec.count, kernels::kMostTopK) - 1;
  if (spec.shared < 0 || spec.shared > most_shared) {
    reject("shared is ", spec.shared, "; of ", spec.count, " experts, from 0 to ", most_shared, " can be shared");
  }
  const Storage up = read_spec(spec.up, "up"), down = read_spec(spec.down, "down");
  return {static_cast<int>(spec.count - spec.shared),
          static_cast<int>(spec.shared),
          {up},
          {down},
          read_activation(spec, up, down)};
}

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
