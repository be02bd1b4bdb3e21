// Where the tensors between the steps of a mixture of experts lie.
#pragma once

#include <algorithm>

#include "device/pairs.hpp"
#include "ops/moe.hpp"

namespace bitmill::ops {

// A long call takes its tokens in batches, which bound the workspace and the grids.
class MoeWorkspace {
 public:
  // Room for any form, with any kind of scales.
  struct Quantized {
    plan::Staged values, scales;
  };

  MoeWorkspace(const Experts& experts, const MoeOptions& options, int64_t m) {
    const int64_t per_token = options.top_k + experts.shared, inner = experts.down.weight.k();
    const int64_t n = experts.down.weight.layout.n;
    batch = std::min(m, longest_batch(per_token, pitch(inner) * 2 + pitch(n) * 4));
    const int64_t pairs = batch * per_token, routed_tokens = options.router ? batch : 0;
    ids = take(BITMILL_I32, routed_tokens, options.top_k);
    weights = take(BITMILL_F32, routed_tokens, options.top_k);
    sorted_pairs = take(BITMILL_I32, 1, pairs);
    rows = take(BITMILL_I32, 1, pairs);
    up_tiles = take(BITMILL_U8, 1, pairs * kernels::kVectorBytes);
    down_tiles = take(BITMILL_U8, 1, pairs * kernels::kVectorBytes);
    choice_bytes = bytes;
    logits = take(BITMILL_F32, routed_tokens, options.computes_logits() ? options.router->known : 0);
    normalized = take(options.dtype, options.norm ? batch : 0, experts.up.weight.k());
    inners = take(options.dtype, pairs, inner);
    partials = take(BITMILL_F32, pairs, n);
    if (options.up.a8 == plan::A8::none) return;
    quantized_x = take_quantized(options.dtype, batch, experts.up.weight.k());
    quantized_inners = take_quantized(options.dtype, pairs, inner);
  }

  int64_t batch;
  plan::Staged ids, weights, sorted_pairs, rows, up_tiles, down_tiles;
  size_t choice_bytes;  // of those, which are complete before the up product starts
  plan::Staged logits, normalized, inners, partials;
  Quantized quantized_x{}, quantized_inners{};
  size_t bytes = 0;  // the rest is for the router's product

 private:
  static int64_t pitch(int64_t cols) { return round_up(cols, 16); }

  // Each batch reads all the experts again, so it must be long enough for the arithmetic to outlast that.
  static int64_t longest_batch(int64_t per_token, int64_t pair_bytes) {
    constexpr int64_t kMostBytes = int64_t{1} << 30, kMostPairs = 1 << 18, kMostTokens = 1 << 15;
    return std::clamp<int64_t>(std::min(kMostBytes / pair_bytes, kMostPairs) / per_token, 1, kMostTokens);
  }

  plan::Staged take(bitmill_dtype dtype, int64_t count, int64_t cols) {
    const size_t offset = bytes;
    bytes += round_up(count * pitch(cols) * dtype_bytes(dtype), kernels::kSharedLine);
    return {offset, dtype, count, cols, pitch(cols)};
  }

  Quantized take_quantized(bitmill_dtype dtype, int64_t count, int64_t cols) {
    return {take(dtype, count, cols), take(BITMILL_F32, count, cdiv(cols, kBlockSide))};
  }
};

}  // namespace bitmill::ops
