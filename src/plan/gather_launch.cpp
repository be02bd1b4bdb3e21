#include "plan/gather_launch.hpp"

#include <algorithm>

#include "families/table.hpp"
#include "plan/views.hpp"

namespace bitmill::plan {

static_assert(kMapUnit == kernels::kVectorCols);

namespace {

// Small blocks can wait beside the previous product.
int64_t block_threads(int64_t tokens, int64_t cols) {
  constexpr int64_t kTinyBlock = 128, kSmallBlock = 256, kLargeBlock = 512;
  if (tokens == 1) return kTinyBlock;  // spreads the token over more SMs
  // A batch has few blocks for each token, and they should still read all of the map ahead.
  const bool is_long = cols > kSmallBlock * kMapUnit * kernels::kPassesAhead;
  return is_long && tokens > kernels::kNarrowTokens ? kLargeBlock : kSmallBlock;
}

}  // namespace

kernels::Launch gather_launch(const Storage& storage, const std::byte* packed, const bitmill_matrix& x, void* memory,
                              const Device& device) {
  const bool is_decoding = x.rows <= kernels::kNarrowTokens;
  const int64_t threads = block_threads(x.rows, storage.map_cols());
  const kernels::Rows<const uint16_t> rows = rows_along_k<const uint16_t>(x);
  const int64_t token_bytes = x.cols * int64_t{sizeof(uint16_t)} + kernels::kVectorBytes;
  const bool staged = rows.aligned_cols == x.cols && token_bytes <= device.shared_per_block;
  // Every block that shares a token stages all of it, so more than two do that only until half the SMs have a block.
  const int64_t passes = cdiv(storage.map_cols(), threads * kMapUnit), sms_each = device.sm_count / x.rows;
  const int64_t most_staging = std::max(std::clamp<int64_t>(sms_each, 1, 2), sms_each / 2);
  const int64_t shares = staged ? std::min(most_staging, passes) : passes;
  // A tile kernel that starts beside long or many tokens finds some SMs full, and crowds its clusters onto the others.
  constexpr int64_t kMostBytesBeside = 20 << 10, kMostTokensBeside = 128;
  const bool starts_next_early = is_decoding || (token_bytes <= kMostBytesBeside && x.rows <= kMostTokensBeside);

  kernels::Launch launch;
  launch.kernel = kernels::kGatherKernel;
  launch.grid[0] = x.rows;
  launch.grid[1] = shares;
  launch.block[0] = threads;
  launch.shared_bytes = staged ? token_bytes : 0;
  launch.weight = packed;
  launch.weight_bytes = storage.size();
  launch.params = kernels::GatherParams{.x = strided<const uint16_t>(x),
                                        .map = storage.map(packed).data(),
                                        .out = static_cast<uint16_t*>(memory),
                                        .inputs = static_cast<uint32_t>(x.cols),
                                        .pitch = static_cast<uint32_t>(storage.map_cols()),
                                        .staged_cols = staged ? rows.aligned_cols : 0,
                                        .starts_next_early = starts_next_early,
                                        .threads = launch.block[0],
                                        .pass_cols = launch.grid[1] * launch.block[0] * kMapUnit};
  return launch;
}

}  // namespace bitmill::plan
