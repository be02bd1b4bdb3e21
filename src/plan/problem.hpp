// All that a plan depends on, for every product. It holds no tensor.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "device/tensors.hpp"
#include "format/activation.hpp"
#include "format/storage.hpp"
#include "format/w8a8.hpp"
#include "plan/device.hpp"
#include "plan/schedule.hpp"

namespace bitmill::plan {

constexpr int64_t kMaxTokens = (int64_t{1} << 31) - 1;
constexpr int kFewTokens = 16;  // up to here, reading the weight takes longer than multiplying it

enum class Operation : uint8_t { matmul, scaled_mm, experts };

// For one of the two products of a mixture of experts. The problem's weight is then one expert's.
struct Experts {
  int routed = 0, shared = 0;
  int known = 0;  // the ids, with those of other ranks
  int top_k = 0;
  bool is_up = false;

  bool operator==(const Experts&) const = default;
};

// Whether x has 8 bits, and if so how 8-bit tensor cores would sum it.
enum class A8 : uint8_t {
  none,
  promoted,  // FP8, whose sums are promoted to FP32 every 128 of K
  fast,      // or never
  grouped,   // or every 128 of K, for which x has a scale
  integers,  // INT8
};

constexpr A8 fp8_of(bool grouped, bool fast) { return grouped ? A8::grouped : (fast ? A8::fast : A8::promoted); }

// What a caller asks for beside the tensors.
struct Options {
  Schedule forced{};
  A8 a8 = A8::none;
  ActivationScales x_scales = ActivationScales::per_token;  // where matmul quantizes x
  bool blocks_on_cpu = false;  // there, INT8 has a scale for each block in place of each token
  bool invariant = false;      // a token's bits are the same for every M
  bool norm = false;
  Gate gate = Gate::none;
  float gate_limit = HUGE_VALF;
  bool residual = false;
  bool bias = false;
  bool f32_output = false;

  [[nodiscard]] bool has_integers() const { return a8 == A8::integers; }
  [[nodiscard]] bitmill_dtype x_codes() const { return has_integers() ? BITMILL_I8 : BITMILL_E4M3; }
  [[nodiscard]] Activation activation() const { return {gate, gate != Gate::none, gate_limit}; }
  [[nodiscard]] bool finishes() const { return gate != Gate::none || residual; }
  // The products' kernels have no registers to spare for these gates, so they take a finish step on every route.
  [[nodiscard]] bool finishes_apart() const {
    return gate == Gate::relu2 || gate == Gate::gpt_oss || (gate != Gate::none && gate_limit != HUGE_VALF);
  }
  [[nodiscard]] bool has_fusions() const { return norm || finishes(); }
  bool operator==(const Options&) const = default;
};

enum class Cublaslt : uint8_t {
  if_forced,
  weighed,  // the caller has turned its routes on
  unfit,    // it cannot take the call's tensors
};

struct Problem {
  Operation operation = Operation::matmul;
  Storage weight{};
  int64_t m = 1;
  bitmill_dtype dtype = BITMILL_BF16;  // of matmul's x, and of y and the bias unless they are FP32
  const Device* device = nullptr;
  Options options{};
  size_t scratch_bytes = 0;    // what the staged tensors leave of the caller's workspace
  bool aligned = true;         // TMA can read the caller's x, and scaled_mm's weight
  bool copies_x = false;       // it cannot, and the workspace has room for a copy
  bool gamma_aligned = false;  // the norm's weights are whole, aligned vectors
  Cublaslt cublaslt = Cublaslt::if_forced;
  Experts experts{};

  [[nodiscard]] const Layout& layout() const { return weight.layout; }
  [[nodiscard]] bool has_experts() const { return operation == Operation::experts; }
  [[nodiscard]] int64_t pairs() const { return m * (experts.top_k + experts.shared); }
  [[nodiscard]] bool quantizes() const { return operation != Operation::scaled_mm && options.a8 != A8::none; }

  // Whether TMA can read what the product gets, since a copy of x in the workspace is always aligned.
  [[nodiscard]] bool feeds_tma() const {
    if (has_experts()) return aligned;
    return aligned || copies_x || options.norm || options.invariant || weight.gathers() || quantizes();
  }

  // Up to 8 tokens, reading x where it lies costs less than a launch.
  [[nodiscard]] bool gains_by_copy() const {
    return operation == Operation::matmul && m > kernels::kTokenTile && !feeds_tma();
  }

  // Whether a plan may take cuBLASLt without being forced to. A weight's copy in fp16 could lose its small values.
  [[nodiscard]] bool allows_cublaslt() const {
    return cublaslt == Cublaslt::weighed && (operation == Operation::scaled_mm || dtype == BITMILL_BF16);
  }

  bool operator==(const Problem&) const = default;
};

// x's type, unless a caller names one.
constexpr bitmill_dtype usual_dtype(const Format& format) {
  return format.is_dense() ? code_type(format.codes).dtype : BITMILL_BF16;
}

// Grouped kernels read whole vectors of x. What the down product reads is in the workspace, with padded rows.
inline Problem as_expert_product(Problem problem, const Experts& experts) {
  problem.operation = Operation::experts;
  problem.experts = experts;
  const bool has_vectors = problem.weight.k() % kernels::kVectorCols == 0 && (problem.aligned || problem.quantizes());
  problem.aligned = !problem.weight.gathers() && (has_vectors || !experts.is_up);
  problem.scratch_bytes = 0;
  return problem;
}

// scaled_mm's second factor, which is not packed and may be empty. Its k-steps are 128 columns.
inline Storage unpacked_weight(Sharing sharing, int64_t n, int64_t k, Codes codes = Codes::e4m3) {
  const Format format{codes, Scales::f32, Zeros::none, sharing, sharing == Sharing::block ? kBlockSide : 0};
  const auto bytes = static_cast<size_t>(n * k);
  return {{.format = format, .n = n, .k = k, .k_tiles = cdiv(k, kBlockSide), .group = k, .bytes = bytes}};
}

// scaled_mm on contiguous tensors with the shape and the kind of scales of the problem's weight.
inline Problem as_scaled_mm(Problem problem, bool fast_accumulation) {
  constexpr int kTmaBytes = 16;
  const Layout layout = problem.layout();
  const bool blocks = has_block_scales(layout);
  const Sharing unblocked = layout.format.sharing == Sharing::tensor ? Sharing::tensor : Sharing::row;
  problem.operation = Operation::scaled_mm;
  problem.weight = unpacked_weight(blocks ? Sharing::block : unblocked, layout.n, layout.k, layout.format.codes);
  problem.options.a8 = is_integer(layout.format.codes) ? A8::integers : fp8_of(blocks, fast_accumulation);
  problem.aligned = problem.aligned && layout.k % kTmaBytes == 0;
  return problem;
}

}  // namespace bitmill::plan
